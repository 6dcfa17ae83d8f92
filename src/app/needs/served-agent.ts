import type { Confinement } from '../../domain/caller';
import { same } from '../../domain/hash';
import type { Identity } from '../../domain/needs/ids';
import type { NeedRow } from '../../domain/needs/view';
import { by } from '../../domain/order';
import { reportedAt } from '../../domain/sessions/transitions';
import { ourFolder } from '../../system/files/places';
import type { Context } from '../context/context';
import { targetOf } from '../evidence/reach';
import { ownSessions } from '../sessions/indexed';
import { readSession } from '../sessions/records';
import { projectAround } from './plain-diff';

/** After `/clear`, the id in a server's environment names a session that its process has left. */
function presentSession(context: Context, id: string): string {
  const named = id === '' ? undefined : readSession(context, id);
  if (!named?.isReplaced || !named.process) return id;
  const heirs = ownSessions(context).filter(({ process, isReplaced }) => !isReplaced && same(process, named.process));
  return heirs.sort(by(reportedAt)).at(-1)?.id ?? id;
}

/** The project is the one that the server was started in: a tool's arguments and the store are the agent's to write. */
function confinementOf({ caller: { cwd }, env }: Context): Confinement {
  // The working directory was a real path when the server started. If it is a link now, it leads to another project.
  const project = targetOf(cwd) === cwd ? projectAround(cwd, env)?.root : undefined;
  return { project, except: [ourFolder(env, 'STATE'), ourFolder(env, 'CONFIG')].map(targetOf) };
}

/** The agent that a long-running server acts for. Its caller is never the person, whatever the environment says. */
export class ServedAgent {
  private readonly filed: (Identity & { digest: string })[] = [];

  acting(context: Context): Context {
    const sessionId = presentSession(context, context.caller.sessionId);
    const served = { role: 'agent', sessionId, filed: this.filed, confinement: confinementOf(context) } as const;
    return { ...context, caller: { ...context.caller, ...served } };
  }

  noteFiled({ id, firstId, createdAt, digest }: NeedRow): void {
    this.filed.push({ id, firstId, createdAt, digest });
  }
}
