import { setTimeout as sleep } from 'node:timers/promises';
import { broken, type CheckResult, messageOf, ok, skipped, warning } from '../../domain/errors';
import { type Message, messageFor } from '../../domain/notices/message';
import { BURST_WINDOW } from '../../domain/notices/pace';
import { type Notice, noticesOf, senderOf, type Timing } from '../../domain/notices/plan';
import { tookTheirDefault } from '../../domain/rulings/defaults';
import { parseDuration } from '../../domain/text/duration';
import { iso, MINUTE, millis } from '../../domain/time';
import { HOSTS } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { type Notifier, notifiersOf } from '../../system/network/notifiers';
import { logError } from '../../system/state/logs';
import type { Context } from '../context/context';
import { noteFirstShown } from '../needs/shown';
import { phoneBase } from '../serve/access';
import { indexedStatus, publishHealth, topicNameOf } from '../status/status';
import { Channel } from './channel';

const SET_UP = 'Run `needs setup phone`, or set notify.ntfy.url or notify.desktop in the config.';
const MORE = 'For more, use a paid plan or your own server, and raise notify.ntfy.dailyLimit.';
const TEST: Message = {
  key: 'needs-test',
  title: 'A test from needs',
  message: 'Notices reach you.',
  path: '/',
  urgency: 'usual',
};

function channelResult(channel: Channel): CheckResult {
  if (!channel.limit) return ok('The desktop gets notices. `needs doctor --notify` sends a test.');
  const limit = `${Math.floor(channel.limit)} messages a day from this host, clears included`;
  const { refusals, pausedUntil } = channel.pace();
  if (refusals > 0) {
    const kept = `Notices are kept, and go as one from ${iso(pausedUntil)}.`;
    return warning(`ntfy answered 429, too many messages; ntfy.sh allows 250 a day. ${kept}`, MORE);
  }
  if (!channel.isScarce()) return ok(`ntfy gets at most ${limit}. \`needs doctor --notify\` sends a test.`);
  return warning(`To stay within ${limit}, ntfy's notices are batched, may come late, and are not cleared.`, MORE);
}

export function noticeResults(context: Context): CheckResult[] {
  const { config, env } = context;
  const noLink = warning(
    "Notices to your phone have no link: the page's address is one that only this machine can open.",
    'Run `needs setup phone`, or set serve.url to where your phone reaches the page.',
  );
  return notifiersOf(config, env).flatMap((notifier) => {
    const result = channelResult(new Channel(context, notifier));
    if (notifier.name !== 'ntfy' || phoneBase(config)) return result;
    return result.status === 'ok' ? noLink : [result, noLink];
  });
}

/** Sends a test through each notifier, even one that is paused: the person asked, and a success ends the pause. */
export async function testNotices(context: Context | undefined, only?: Notifier['name']): Promise<CheckResult[]> {
  if (!context) return [skipped('No test was sent: the config or the store is broken.')];
  const results: CheckResult[] = [];
  for (const notifier of notifiersOf(context.config, context.env).filter(({ name }) => name === (only ?? name))) {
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

/** A longer backlog goes out over the next ticks. */
const MOST_AT_ONCE = 20;
/** More than these at once go to ntfy as one message. */
const MOST_APART = 2;

/** One request. It looks at the sent log again, which another process may have changed since it was planned. */
type Step = () => Promise<void>;

function timingOf({ config: { notify } }: Context): Timing {
  return { delay: parseDuration(notify.delay) ?? 0, beforeDefault: parseDuration(notify.beforeDefault) ?? 0 };
}

/** Hosts can share an ntfy topic, and then only one sends each notice. This tells which are ours, where that is known. */
function shareOf(context: Context, channel: Channel): (notice: Notice) => boolean | undefined {
  const { store } = context;
  const topic = topicNameOf(context.config);
  if (channel.notifier.name !== 'ntfy' || !topic) return () => true;
  const hosts = new Collection(store, HOSTS).records();
  const own = hosts.find(({ host }) => host === store.host);
  // Without a tick nothing else tells the others that this host sends its own notices.
  if (own?.ntfy !== topic || millis(own.publishedAt) < context.now() - 2 * MINUTE) publishHealth(context);
  const others = hosts.filter((each) => each !== own && each.ntfy === topic);
  const times = { now: context.now(), hushedAt: channel.hushedAt() };
  return (notice) => {
    const sender = senderOf(notice, store.host, others, times);
    return sender === undefined ? undefined : sender === store.host;
  };
}

async function sendNext(channel: Channel, due: readonly Notice[], defaulted: number): Promise<void> {
  const [first, ...rest] = due.filter(({ key }) => channel.isNew(key)).map((notice) => channel.told(notice));
  if (!first || channel.delay() > 0) return;
  const isWork = first.urgency === 'low';
  if (isWork && !channel.maySendWork()) return;
  const isBatch = isWork || (channel.limit !== undefined && rest.length >= (channel.isScarce() ? 1 : MOST_APART));
  const notices: [Notice, ...Notice[]] = isBatch ? [first, ...rest] : [first];
  const notice = messageFor(notices);
  // A default is no reason to disturb the person, so it only rides on a notice that goes anyway.
  const rider = defaulted > 0 ? `\n${tookTheirDefault(defaulted)}.` : '';
  const handle = await channel.send({ ...notice, message: notice.message + rider });
  const keys = notices.map(({ key }) => key);
  if (isWork) channel.markWorkSent(keys);
  else for (const key of keys) channel.markSent(key, handle);
}

async function clearNext(channel: Channel, answered: readonly string[]): Promise<void> {
  for (const key of answered.filter((each) => channel.isSent(each))) {
    if (channel.isPaused()) return;
    const handle = channel.handleOf(key);
    // The notices of a batch share a handle, and the last of them to be answered clears it.
    const isShared =
      handle !== '' && channel.sentKeys().some((other) => other !== key && channel.handleOf(other) === handle);
    const isCleared = !isShared && channel.hasRoomForClear();
    if (isCleared) await channel.clear(key, handle);
    channel.markDone(key);
    if (isCleared) return;
  }
}

/** The next request, notices before clears; or how long until a notice that has to wait may go. */
function nextStep(context: Context, channel: Channel): Step | number {
  // Read the sent log before the status, or a notice that another process sends in between would seem answered.
  const sent = channel.sentKeys();
  const status = indexedStatus(context);
  if (status.storeMissing) return 0;
  const isOurs = shareOf(context, channel);
  const open = noticesOf(status, timingOf(context), context.now());
  const isHushed = channel.isHushed();
  if (isHushed) channel.noteHush();
  const due = open.filter(({ key, dueAt }) => !isHushed && dueAt <= context.now() && channel.isNew(key));
  for (const { key } of due.filter((notice) => isOurs(notice) === false)) channel.markDone(key);
  const pressing = due.filter((notice) => isOurs(notice) && notice.urgency !== 'low');
  const ours = pressing.length > 0 || !channel.maySendWork() ? pressing : due.filter(isOurs);
  const delay = ours.length > 0 ? channel.delay() : 0;
  if (ours.length > 0) noteFirstShown(context, status.needs);
  if (ours.length > 0 && delay === 0) return () => sendNext(channel, ours, status.defaulted.length);
  // A clear may light up a phone too. An ask that cannot be read has not been answered.
  if (isHushed || channel.isPaused() || status.unreadable.some(({ file }) => /^(needs|sessions)\//.test(file)))
    return delay;
  const unanswered = new Set(open.map(({ key }) => key));
  channel.forgetAllBut(unanswered);
  const answered = sent.filter((key) => !unanswered.has(key));
  return answered.length > 0 ? () => clearNext(channel, answered) : delay;
}

/** One process sends at a time. It plans again after each request, so a second process can leave the work to it. */
async function drain(context: Context, channel: Channel): Promise<void> {
  for (let steps = 0; steps < MOST_AT_ONCE; steps++) {
    const step = nextStep(context, channel);
    if (typeof step === 'number') {
      if (step <= 0 || step > BURST_WINDOW) return;
      await sleep(step + 5);
      continue;
    }
    const release = channel.claimSending();
    if (!release) return;
    await step().finally(release);
  }
}

/** A notifier stops at its first failure, and what it has not sent stays due for the next try. */
async function catchUp(context: Context): Promise<void> {
  for (const notifier of notifiersOf(context.config, context.env)) {
    try {
      await drain(context, new Channel(context, notifier));
    } catch (error) {
      logError(context.env, 'notify', `${messageOf(error)}; a later tick tries again.`);
    }
  }
}

/** Sends what is due and clears what is answered; then stays for the asks that are still within their delay. */
export async function sendNotices(context: Context): Promise<void> {
  const timing = timingOf(context);
  const start = context.now();
  const times = noticesOf(indexedStatus(context), timing, start).map(({ dueAt }) => dueAt);
  const soon = times.filter((dueAt) => dueAt > start && dueAt <= start + Math.min(timing.delay, MINUTE));
  await catchUp(context);
  if (soon.length === 0) return;
  // Each ask starts a process of its own, so this one stays for the newest alone.
  await sleep(soon.reduce((a, b) => Math.max(a, b)) - context.now() + 5);
  await catchUp(context);
}
