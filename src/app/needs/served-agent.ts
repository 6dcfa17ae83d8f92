import { same } from '../../domain/hash';
import type { Identity } from '../../domain/needs/ids';
import type { NeedRow } from '../../domain/needs/view';
import { by } from '../../domain/order';
import { reportedAt } from '../../domain/sessions/transitions';
import type { Context } from '../context/context';
import { ownSessions } from '../sessions/indexed';
import { readSession } from '../sessions/records';

/** After `/clear`, the id in a server's environment names a session that its process has left. */
function presentSession(context: Context, id: string): string {
  const named = id === '' ? undefined : readSession(context, id);
  if (!named?.isReplaced || !named.process) return id;
  const heirs = ownSessions(context).filter(({ process, isReplaced }) => !isReplaced && same(process, named.process));
  return heirs.sort(by(reportedAt)).at(-1)?.id ?? id;
}

/** The agent that a long-running server acts for. Its caller is never the person, whatever the environment says. */
export class ServedAgent {
  private readonly filed: (Identity & { digest: string })[] = [];

  acting(context: Context): Context {
    const sessionId = presentSession(context, context.caller.sessionId);
    return { ...context, caller: { ...context.caller, role: 'agent', sessionId, filed: this.filed } };
  }

  noteFiled({ id, firstId, createdAt, digest }: NeedRow): void {
    this.filed.push({ id, firstId, createdAt, digest });
  }
}
