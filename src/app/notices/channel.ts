import { readFileSync, statSync } from 'node:fs';
import { SERVE_PORT } from '../../../schemas/config';
import { broken, type CheckResult, messageOf, ok, skipped, warning } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { afterMessage, afterRefusal, isScarce, nextNoticeAt, type Pace, UNUSED } from '../../domain/notices/pace';
import type { Message } from '../../domain/notices/plan';
import { DAY, iso, MINUTE, millis, WEEK } from '../../domain/time';
import { HOSTS } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { HttpRefusal } from '../../system/network/http';
import { type Notifier, notifiersOf } from '../../system/network/notifiers';
import { claim, type Release, StateFolder } from '../../system/state/folder';
import type { Context } from '../context/context';
import { topicNameOf } from '../status/status';

/** `done` has nothing left to clear: it is cleared, or it was another host's to send. */
type Stage = 'sent' | 'done';

/** Longer than any request may take. */
const ABANDONED_AFTER = MINUTE;

/** Which notices one notifier has sent from this machine: a file for each, named for its key and its stage. */
class SentLog {
  constructor(private readonly folder: StateFolder<Partial<Pace>>) {}

  keysAt(stage: Stage): string[] {
    return this.folder.names().flatMap((name) => (name.endsWith(`.${stage}`) ? name.slice(0, -stage.length - 1) : []));
  }

  isAt(key: string, stage: Stage): boolean {
    return this.folder.has(`${key}.${stage}`);
  }

  isNew(key: string): boolean {
    return !this.isAt(key, 'sent') && !this.isAt(key, 'done');
  }

  handleOf(key: string): string {
    return readFileSync(this.folder.fileOf(`${key}.sent`), 'utf8');
  }

  markSent(key: string, handle: string): void {
    this.folder.writeText(`${key}.sent`, handle);
  }

  markDone(key: string): void {
    this.folder.writeText(`${key}.done`, '');
    this.folder.remove(`${key}.sent`);
  }

  /** An ask can be reopened by an undo, so its notice is remembered for a while after its answer. */
  forgetAllBut(unanswered: ReadonlySet<string>): void {
    const isAnswered = (name: string): boolean => name.endsWith('.done') && !unanswered.has(name.replace('.done', ''));
    this.folder.expire(({ mtimeMs }, name) => mtimeMs < Date.now() - 4 * WEEK && isAnswered(name));
  }

  pace(): Pace {
    return { ...UNUSED, ...this.folder.read('pace.json') };
  }

  keepPace(pace: Pace): void {
    this.folder.write('pace.json', pace);
  }

  /** Gives nothing while another process is sending. A killed process's claim lapses. */
  claimSending(): Release | undefined {
    const isAbandoned = (token: string): boolean =>
      (statSync(token, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - ABANDONED_AFTER;
    return claim(this.folder.fileOf('sender'), isAbandoned);
  }
}

/** Hosts on one topic may be behind one address or account, so each takes an equal part of the daily limit. */
function dailyShare({ store, config, now }: Context): number {
  const topic = topicNameOf(config);
  const others = new Collection(store, HOSTS)
    .records()
    .filter(
      ({ host, ntfy, publishedAt }) => host !== store.host && ntfy === topic && millis(publishedAt) > now() - DAY,
    );
  return config.notify.ntfy.dailyLimit / (others.length + 1);
}

/** A notifier, with what it has sent and how much more it may send. */
export class Channel {
  readonly sentLog: SentLog;
  /** Messages a day. The desktop has no limit. */
  readonly limit: number | undefined;

  constructor(
    private readonly context: Context,
    readonly notifier: Notifier,
  ) {
    const name = `${notifier.name}-${fingerprint(context.store.root)}`;
    this.sentLog = new SentLog(new StateFolder(context.env, `notices/${name}`));
    this.limit = notifier.name === 'ntfy' ? dailyShare(context) : undefined;
  }

  /** How long until the next notice may go. */
  delay(): number {
    const now = this.context.now();
    return this.limit ? nextNoticeAt(this.sentLog.pace(), this.limit, now) - now : 0;
  }

  isPaused(): boolean {
    return this.sentLog.pace().pausedUntil > this.context.now();
  }

  isScarce(): boolean {
    return this.limit !== undefined && isScarce(this.sentLog.pace(), this.limit, this.context.now());
  }

  send(message: Message): Promise<string> {
    const base = this.context.config.serve.url.replace(/\/$/, '') || `http://127.0.0.1:${SERVE_PORT}`;
    return this.counted('notice', () => this.notifier.send(message, base + message.path));
  }

  clear(key: string, handle: string): Promise<void> {
    return this.counted('clear', () => this.notifier.clear(key, handle));
  }

  private async counted<T>(type: 'notice' | 'clear', request: () => Promise<T>): Promise<T> {
    const { sentLog, limit, context } = this;
    try {
      const result = await request();
      if (limit) sentLog.keepPace(afterMessage(sentLog.pace(), type, limit, context.now()));
      return result;
    } catch (error) {
      if (error instanceof HttpRefusal && error.status === 429)
        sentLog.keepPace(afterRefusal(sentLog.pace(), error.retryAfter, context.now()));
      throw error;
    }
  }
}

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
  const { refusals, pausedUntil } = channel.sentLog.pace();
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
