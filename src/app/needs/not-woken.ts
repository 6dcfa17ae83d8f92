import { clientNamed } from '../../clients/all';
import type { NeedView } from '../../domain/needs/view';
import type { Context } from '../context/context';
import { peekSession } from '../sessions/records';

/** Adds `notWoken` where the asker has news of this need, sits idle, and its client cannot be woken. */
export function withNotWoken(context: Context, view: NeedView): NeedView {
  const { sessionId, host } = view.pane;
  const hasNews = view.awaitsReply || (view.ruling !== null && !view.seen);
  const session = hasNews && sessionId !== '' ? peekSession(context, sessionId, host) : undefined;
  const client = session && session.state !== 'running' && session.state !== 'ended' && clientNamed(session.agent);
  if (!client || client.wake || client.wakeHook) return view;
  const notWoken = `${client.title} cannot be woken, and hears of this at its next prompt: \`needs jump ${view.id}\` goes to its pane.`;
  return { ...view, notWoken };
}
