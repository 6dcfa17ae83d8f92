import { orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { by } from '../../domain/order';
import { reportedAt } from '../../domain/sessions/transitions';
import { agentProcessOf, ancestors } from '../../system/programs/processes';
import type { Context } from '../context/context';
import { ownSessions } from '../sessions/indexed';

/**
 * For a client that gives its commands no id, where its process has no note: the session whose record names our nearest
 * ancestor. A process that is marked as shared matches none. Empty where there is no such session.
 */
export function sessionByProcess(context: Context, client: string): string {
  const all = orNothing(() => ownSessions(context)) ?? [];
  const open = all.filter(({ agent, state }) => agent === client && state !== 'ended').sort(by(reportedAt));
  for (const { pid } of open.length > 0 ? ancestors(context.env) : []) {
    const session = open.findLast(
      ({ process }) => process?.pid === pid && same(process, agentProcessOf(pid, context.env)),
    );
    if (session) return session.id;
  }
  return '';
}
