import { SERVE_PORT } from '../../../schemas/config';
import { fingerprint } from '../../domain/hash';
import type { Message } from '../../domain/notices/batch';
import { afterMessage, afterRefusal, isScarce, nextNoticeAt } from '../../domain/notices/pace';
import { DAY, millis } from '../../domain/time';
import { HOSTS } from '../../store/kinds/fleet';
import { Collection } from '../../store/records/collection';
import { HttpRefusal } from '../../system/http';
import { NoticeLedger } from '../../system/notice-ledger';
import type { Notifier } from '../../system/notifiers';
import type { Context } from '../context/context';
import { topicNameOf } from '../status/publish';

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
  readonly ledger: NoticeLedger;
  /** Messages a day. The desktop has no limit. */
  readonly limit: number | undefined;

  constructor(
    private readonly context: Context,
    readonly notifier: Notifier,
  ) {
    this.ledger = new NoticeLedger(context.env, `${notifier.name}-${fingerprint(context.store.root)}`);
    this.limit = notifier.name === 'ntfy' ? dailyShare(context) : undefined;
  }

  /** How long until the next notice may go. */
  delay(): number {
    const now = this.context.now();
    return this.limit ? nextNoticeAt(this.ledger.pace(), this.limit, now) - now : 0;
  }

  isPaused(): boolean {
    return this.ledger.pace().pausedUntil > this.context.now();
  }

  isScarce(): boolean {
    return this.limit !== undefined && isScarce(this.ledger.pace(), this.limit, this.context.now());
  }

  send(message: Message): Promise<string> {
    const base = this.context.config.serve.url.replace(/\/$/, '') || `http://127.0.0.1:${SERVE_PORT}`;
    return this.counted('notice', () => this.notifier.send(message, base + message.path));
  }

  clear(key: string, handle: string): Promise<void> {
    return this.counted('clear', () => this.notifier.clear(key, handle));
  }

  private async counted<T>(type: 'notice' | 'clear', request: () => Promise<T>): Promise<T> {
    const { ledger, limit, context } = this;
    try {
      const result = await request();
      if (limit) ledger.keepPace(afterMessage(ledger.pace(), type, limit, context.now()));
      return result;
    } catch (error) {
      if (error instanceof HttpRefusal && error.status === 429)
        ledger.keepPace(afterRefusal(ledger.pace(), error.retryAfter, context.now()));
      throw error;
    }
  }
}
