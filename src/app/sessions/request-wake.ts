import type { Session } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';
import { peekSession } from './records';

/** The session is idle, so no hook will fire in it, and its client can start a turn from outside. */
export function canBeWoken(session: Session | undefined): boolean {
  if (!session || session.dialog || session.state === 'running' || session.state === 'ended') return false;
  return clientNamed(session.agent)?.wake !== undefined;
}

/** These sessions have a new message. A busy one finds it at its next hook; a job wakes the idle ones. */
export function requestWake(context: Context, sessionIds: readonly string[]): void {
  if (sessionIds.some((id) => id !== '' && canBeWoken(peekSession(context, id)))) startJob(context, { type: 'wake' });
}
