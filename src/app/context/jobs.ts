import type { Facts } from '../../domain/turn-check/outcome';
import type { Exchange } from '../../domain/turn-check/placement';
import { startDetached } from '../../system/programs/self';
import type { Context } from './context';

/** Work that waits on the network or on another program, and so must never delay a hook or a command. */
export type Job =
  | { type: 'verdict'; sessionId: string; since: string; exchange: Exchange; facts: Facts }
  | { type: 'place'; sessionId: string }
  | { type: 'dialog'; agent: string; payload: Record<string, unknown>; isUnannounced?: true }
  | { type: 'review'; sessionId: string; request: string; key: string }
  | { type: 'sort' }
  | { type: 'notify' }
  | { type: 'tick' }
  | { type: 'wake' };

/** Runs a job in a process of its own, which outlives this one. */
export function startJob({ store, env }: Context, job: Job): void {
  startDetached(['job', '--dir', store.root], JSON.stringify(job), env);
}

/** Something was asked or answered. A job sends the notices, so that a slow server delays no command. */
export function promptNotices(context: Context): void {
  const { desktop, ntfy } = context.config.notify;
  if (desktop || ntfy.url !== '') startJob(context, { type: 'notify' });
}
