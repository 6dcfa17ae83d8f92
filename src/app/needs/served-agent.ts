import { reportedAt } from '../../domain/attention/transitions';
import { same } from '../../domain/hash';
import { type Identity, identityOf } from '../../domain/needs/ids';
import { by } from '../../domain/order';
import { ownSessions, readSession } from '../attention/sessions';
import type { Context } from '../context';
import { findCase } from './find';

/** After `/clear`, the id in a server's environment names a session that its process has left. */
function presentSession(context: Context, id: string): string {
  const named = id === '' ? undefined : readSession(context, id);
  if (!named?.isReplaced || !named.process) return id;
  const heirs = ownSessions(context).filter(({ process, isReplaced }) => !isReplaced && same(process, named.process));
  return heirs.sort(by(reportedAt)).at(-1)?.id ?? id;
}

/** The agent that a long-running server acts for. Its caller is never the person, whatever the environment says. */
export class ServedAgent {
  private readonly asked = new Set<string>();

  /** The context in which it acts. */
  acting(context: Context): Context {
    return {
      ...context,
      caller: { ...context.caller, role: 'agent', sessionId: presentSession(context, context.caller.sessionId) },
    };
  }

  noteAsked(need: Identity): void {
    this.asked.add(identityOf(need));
  }

  /** As the asker, for a need that it filed itself: a hook may have stamped a session on it that the server cannot know. */
  actingOn(context: Context, id: string): Context {
    const { need } = findCase(context, id);
    if (!this.asked.has(identityOf(need))) return context;
    return { ...context, caller: { ...context.caller, sessionId: need.pane.sessionId } };
  }
}
