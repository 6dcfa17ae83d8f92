import type { Session } from '../../../schemas/session';
import { type Usage, withUsage } from '../../domain/sessions/usage';
import { runProgram } from '../../system/programs';
import type { Context, ContextOptions } from '../context/context';
import { changeSession, newSession } from '../sessions/records';

const WRAPPED_TIMEOUT_MS = 30_000;

/** Records what a client's status line says of context, cost and quota. */
export function recordUsage(context: Context, agent: string, usage: Usage): Session {
  const { sessionId } = context.caller;
  const fresh = newSession(context, sessionId, agent);
  const change = changeSession(context, sessionId, (session) => withUsage(session ?? fresh, usage, context.now()));
  return change?.after ?? withUsage(fresh, usage, context.now());
}

/** What the user's own status line command prints for the same input. */
export function runOwnStatusLine({ env }: Pick<ContextOptions, 'env'>, command: string, input: string): string {
  return runProgram('/bin/sh', ['-c', command], { env, input, timeoutMs: WRAPPED_TIMEOUT_MS }).stdout ?? '';
}
