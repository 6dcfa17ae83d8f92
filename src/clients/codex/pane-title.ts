import type { Session } from '../../../schemas/session';
import { reportedAt } from '../../domain/sessions/transitions';
import { millis } from '../../domain/time';
import type { Environment } from '../../system/programs/run';
import { tmux } from '../../system/programs/tmux';
import type { LiveStatus } from '../client';

const WAITS = /^\[ [!.] \] Action Required/;
/** One answer serves all the sessions of one look at the fleet, so a tmux that hangs is waited for once. */
const REUSE_MS = 200;

let last: { socket: string; until: number; panes: string[] } | undefined;

/**
 * Without the daemon, only the terminal's title tells of a wait that fires no hook, such as an MCP server's form. The
 * person can switch that title off, so any other proves nothing.
 */
export function statusFromTitle(session: Session, env: Environment): LiveStatus | undefined {
  const { socket, paneId } = session.pane ?? {};
  if (!socket || session.dialog) return undefined;
  if (last?.socket !== socket || Date.now() > last.until) {
    const { stdout } = tmux(socket, ['list-panes', '-a', '-F', '#{pane_id} #{pane_title}'], env);
    last = { socket, until: Date.now() + REUSE_MS, panes: (stdout ?? '').split('\n') };
  }
  const title = last.panes.find((line) => line.startsWith(`${paneId} `))?.replace(/^\S+ /, '') ?? '';
  if (!WAITS.test(title)) return undefined;
  return { sessionId: session.id, status: 'waiting', waitingFor: 'an answer', at: millis(reportedAt(session)) };
}
