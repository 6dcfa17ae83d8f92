import { broken, type CheckResult, ok, skipped, warning } from '../../domain/check-result';
import { messageOf } from '../../domain/errors';
import { iso } from '../../domain/time';
import { notifiersOf } from '../../system/notifiers';
import type { Context } from '../context/context';
import { Channel } from './channel';

const SET_UP = 'Set notify.ntfy.url or notify.desktop in the config.';
const MORE = 'For more, use a paid plan or your own server, and raise notify.ntfy.dailyLimit.';
const TEST = {
  key: 'needs-test',
  title: 'A test from needs',
  message: 'Notices reach you.',
  path: '/',
  isUrgent: false,
};

function channelResult(channel: Channel): CheckResult {
  if (!channel.limit) return ok('The desktop gets notices. `needs doctor --notify` sends a test.');
  const limit = `${Math.floor(channel.limit)} messages a day from this host, clears included`;
  const { refusals, pausedUntil } = channel.ledger.pace();
  if (refusals > 0) {
    const kept = `Notices are kept, and go as one from ${iso(pausedUntil)}.`;
    return warning(`ntfy answered 429, too many messages; ntfy.sh allows 250 a day. ${kept}`, MORE);
  }
  if (!channel.isScarce()) return ok(`ntfy gets at most ${limit}. \`needs doctor --notify\` sends a test.`);
  return warning(`To stay within ${limit}, ntfy's notices are batched, may come late, and are not cleared.`, MORE);
}

export function noticeResults(context: Context): CheckResult[] {
  return notifiersOf(context.config, context.env).map((notifier) => channelResult(new Channel(context, notifier)));
}

/** Sends a test through each notifier, even one that is paused: the person asked, and a success ends the pause. */
export async function testNotices(context: Context | undefined): Promise<CheckResult[]> {
  if (!context) return [skipped('No test was sent: the config or the store is broken.')];
  const results: CheckResult[] = [];
  for (const notifier of notifiersOf(context.config, context.env)) {
    try {
      await new Channel(context, notifier).send(TEST);
      results.push(ok(`A test went to ${notifier.name}. If you do not see it, ${notifier.ifUnseen}.`));
    } catch (error) {
      const mend = `Check notify.${notifier.name} in the config, and ${notifier.ifUnseen}.`;
      results.push(broken(`The test did not reach ${notifier.name}: ${messageOf(error)}.`, mend));
    }
  }
  return results.length > 0 ? results : [broken('No test was sent: notices are off.', SET_UP)];
}
