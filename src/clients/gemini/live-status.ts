import type { Session } from '../../../schemas/session';
import { reportedAt } from '../../domain/sessions/transitions';
import { millis, SECOND } from '../../domain/time';
import type { Environment } from '../../system/programs';
import { tmux } from '../../system/tmux';
import type { LiveStatus } from '../client';
import { endingOf } from './transcript';

// An approval, a No and Esc fire no hook. Gemini CLI shows its state in the terminal's title, though, and
// notes in its transcript that a turn was cut short.

const TITLES: [RegExp, LiveStatus['status']][] = [
  [/^✋ +Action Required/, 'waiting'],
  [/^◇ +Ready/, 'idle'],
  [/^[✦⏲] /, 'busy'],
];
/** A dialog is drawn only after its hooks have ended, so for this long the title may not show it yet. */
const DRAWN_WITHIN = 5 * SECOND;

function statusInTitle({ pane }: Session, env: Environment): LiveStatus['status'] {
  if (!pane?.socket) return undefined;
  const { stdout } = tmux(pane.socket, ['display-message', '-p', '-t', pane.paneId, '#{pane_title}'], env);
  return TITLES.find(([pattern]) => pattern.test(stdout ?? ''))?.[1];
}

/** Nothing where neither tells, so that what the hooks reported stands. */
export function geminiStatus(session: Session, env: Environment): LiveStatus | undefined {
  // Between turns nothing happens without a hook.
  if (session.state !== 'running' && !session.dialog) return undefined;
  // A title has no time. That of the last report stays the same from one look to the next.
  const about = { sessionId: session.id, waitingFor: '', at: millis(reportedAt(session)) };
  const status = statusInTitle(session, env);
  if (status === 'waiting') return { ...about, status, waitingFor: 'input needed' };
  if (status === 'busy')
    return session.dialog && Date.now() - about.at < DRAWN_WITHIN ? undefined : { ...about, status };
  const { type, at = 0 } = endingOf(session.statusFile ?? '') ?? {};
  if ((type === 'cancelled' || type === 'failed') && at >= about.at)
    return { ...about, status: 'idle', at, hasFailed: type === 'failed' };
  return status && Date.now() - about.at >= DRAWN_WITHIN ? { ...about, status } : undefined;
}
