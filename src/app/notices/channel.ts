import { readFileSync, statSync } from 'node:fs';
import { SERVE_PORT } from '../../../schemas/config';
import { fingerprint } from '../../domain/hash';
import type { Message } from '../../domain/notices/message';
import {
  afterMessage,
  afterRefusal,
  hasRoomForClear,
  isScarce,
  nextNoticeAt,
  type Pace,
  UNUSED,
} from '../../domain/notices/pace';
import type { Notice } from '../../domain/notices/plan';
import { isAtAnInbox, isQuietTime } from '../../domain/notices/quiet';
import { DAY, MINUTE, millis, WEEK } from '../../domain/time';
import { HOSTS } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { HttpRefusal } from '../../system/network/http';
import type { Notifier } from '../../system/network/notifiers';
import { claim, type Release, StateFolder } from '../../system/state/folder';
import type { Context } from '../context/context';
import { pageBase, phoneBase } from '../serve/access';
import { readLooks } from '../sessions/hosts';
import { topicNameOf } from '../status/status';

/** The least time between two batches of finished work. */
const WORK_EVERY = 15 * MINUTE;
/** Longer than any request may take. */
const ABANDONED_AFTER = MINUTE;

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
  /** Which notices it has sent from this machine: a file for each, named for its key and its stage. */
  private readonly folder: StateFolder<Partial<Pace>>;
  /** Messages a day. The desktop has no limit. */
  readonly limit: number | undefined;

  constructor(
    private readonly context: Context,
    readonly notifier: Notifier,
  ) {
    const name = `${notifier.name}-${fingerprint(context.store.root)}`;
    this.folder = new StateFolder(context.env, `notices/${name}`);
    this.limit = notifier.name === 'ntfy' ? dailyShare(context) : undefined;
  }

  sentKeys(): string[] {
    return this.folder.names().flatMap((name) => /^(.*)\.sent$/s.exec(name)?.[1] ?? []);
  }

  isSent(key: string): boolean {
    return this.folder.has(`${key}.sent`);
  }

  isNew(key: string): boolean {
    return !this.isSent(key) && !this.folder.has(`${key}.done`);
  }

  handleOf(key: string): string {
    return readFileSync(this.folder.fileOf(`${key}.sent`), 'utf8');
  }

  markSent(key: string, handle: string): void {
    this.folder.writeText(`${key}.sent`, handle);
  }

  /** Nothing is left to clear: it is cleared, or it was another host's to send. */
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

  /** Gives nothing while another process is sending. A killed process's claim lapses. */
  claimSending(): Release | undefined {
    const isAbandoned = (token: string): boolean =>
      (statSync(token, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - ABANDONED_AFTER;
    return claim(this.folder.fileOf('sender'), isAbandoned);
  }

  /** How long until the next notice may go. */
  delay(): number {
    const now = this.context.now();
    return this.limit ? nextNoticeAt(this.pace(), this.limit, now) - now : 0;
  }

  isPaused(): boolean {
    return this.pace().pausedUntil > this.context.now();
  }

  isScarce(): boolean {
    return this.limit !== undefined && isScarce(this.pace(), this.limit, this.context.now());
  }

  hasRoomForClear(): boolean {
    return this.limit === undefined || hasRoomForClear(this.pace(), this.limit, this.context.now());
  }

  /** What is due stays so, and goes later if it is still open. */
  isHushed(): boolean {
    const { config, now } = this.context;
    if (isQuietTime(config.notify.quietHours, now())) return true;
    return this.notifier.name === 'ntfy' && isAtAnInbox(readLooks(this.context).looks, now());
  }

  noteHush(): void {
    this.folder.write('hush.json', { at: this.context.now() });
  }

  hushedAt(): number {
    return this.folder.read('hush.json')?.at ?? 0;
  }

  maySendWork(): boolean {
    const since = this.context.now() - (this.folder.read('work.json')?.at ?? 0);
    return !this.isScarce() && Math.abs(since) >= WORK_EVERY;
  }

  /** A batch of finished work is never cleared. */
  markWorkSent(keys: readonly string[]): void {
    this.folder.write('work.json', { at: this.context.now() });
    for (const key of keys) this.markDone(key);
  }

  /** A notice with no more of its detail than this notifier may be told. */
  told(notice: Notice): Notice {
    const mayTell = this.context.config.notify.details || (notice.isOfNeed && this.notifier.name === 'desktop');
    return mayTell ? notice : { ...notice, detail: '' };
  }

  send(message: Message): Promise<string> {
    const { config } = this.context;
    const onDesktop = pageBase(config) || `http://127.0.0.1:${SERVE_PORT}`;
    const base = this.notifier.name === 'ntfy' ? phoneBase(config) : onDesktop;
    return this.counted('notice', () => this.notifier.send(message, base && base + message.path));
  }

  clear(key: string, handle: string): Promise<void> {
    return this.counted('clear', () => this.notifier.clear(key, handle));
  }

  private async counted<T>(type: 'notice' | 'clear', request: () => Promise<T>): Promise<T> {
    const { folder, limit, context } = this;
    try {
      const result = await request();
      if (limit) folder.write('pace.json', afterMessage(this.pace(), type, limit, context.now()));
      return result;
    } catch (error) {
      if (error instanceof HttpRefusal && error.status === 429)
        folder.write('pace.json', afterRefusal(this.pace(), error.retryAfter, context.now()));
      throw error;
    }
  }
}
