import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context as Exchange } from 'hono';
import { NeedsError } from '../../domain/errors';
import type { Deciding } from './info';

/** A write that ends within this time gets its outcome at once, and no 202. */
const FIRST_WAIT_MS = 300;
/** How long a later request waits for the outcome. It is well within the page's time limit. */
const LATER_WAIT_MS = 2000;
/** A phone may sleep before it fetches an outcome. */
const KEPT_MS = 10 * 60_000;

/** Answers writes. With `Prefer: respond-async`, one that waits for a hook gets a 202, and its outcome is kept. */
export class Writes {
  private readonly outcomes = new Map<string, Promise<object>>();

  async answer(exchange: Exchange, outcome: object | Promise<object>): Promise<Response> {
    if (!(outcome instanceof Promise) || !/\brespond-async\b/.test(exchange.req.header('prefer') ?? ''))
      return exchange.json(await outcome);
    const id = randomUUID();
    const forget = (): unknown => setTimeout(() => this.outcomes.delete(id), KEPT_MS).unref();
    this.outcomes.set(id, outcome);
    outcome.then(forget, forget);
    return this.outcome(exchange, id, FIRST_WAIT_MS);
  }

  async outcome(exchange: Exchange, id: string, waitMs = LATER_WAIT_MS): Promise<Response> {
    const outcome = this.outcomes.get(id);
    if (!outcome) {
      const hint = 'Look again before you repeat it: it may have got through.';
      throw new NeedsError('not-found', 'The server no longer knows how that change ended.', hint);
    }
    const done = await Promise.race([outcome, sleep(waitMs)]);
    return done ? exchange.json(done) : exchange.json({ deciding: id } satisfies Deciding, 202);
  }
}
