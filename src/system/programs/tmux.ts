import { type Environment, type RunResult, runProgram, whyFailed } from './run';

/** A stopped tmux server hangs its clients. */
const TIMEOUT_MS = 1500;

interface PanePlace {
  paneId: string;
  loc: string;
  socket?: string;
}

export function tmux(socket: string | undefined, args: string[], env: Environment): RunResult {
  // Without -u, tmux turns tabs and non-ASCII text into "_" under LANG=C.
  return runProgram('tmux', ['-u', ...(socket ? ['-S', socket] : []), ...args], { env, timeoutMs: TIMEOUT_MS });
}

/** `session:window` of each pane; nothing where tmux cannot be asked. `display-message` would not tell a missing pane. */
export function listPanes(socket: string | undefined, env: Environment): Map<string, string> | undefined {
  const format = '#{pane_id} #{session_name}:#{window_index}';
  const { status, stdout } = tmux(socket, ['list-panes', '-a', '-F', format], env);
  if (status !== 0) return undefined;
  const lines = stdout.split('\n').filter(Boolean);
  return new Map(lines.map((line) => [line.slice(0, line.indexOf(' ')), line.slice(line.indexOf(' ') + 1)]));
}

/** The panes that are on the screen of an attached terminal. */
export function panesInView(socket: string, env: Environment): string[] {
  const isShown = '#{&&:#{session_attached},#{&&:#{window_active},#{?window_zoomed_flag,#{pane_active},1}}}';
  return (tmux(socket, ['list-panes', '-a', '-F', `#{?${isShown},#{pane_id},}`], env).stdout ?? '').split('\n');
}

/** Runs a command in a new window of the tmux session `name`, which is made if it is gone. It throws where that failed. */
export function openWindow(socket: string | undefined, name: string, command: string[], env: Environment): PanePlace {
  const format = ['-d', '-P', '-F', '#{pane_id}\t#{session_name}:#{window_index}\t#{socket_path}'];
  const isThere = tmux(socket, ['has-session', '-t', `=${name}:`], env).status === 0;
  const where = isThere ? ['new-window', '-t', `=${name}:`] : ['new-session', '-s', name];
  const result = tmux(socket, [...where, ...format, '--', ...command], env);
  const [paneId, loc, path] = (result.stdout ?? '').trimEnd().split('\t');
  if (result.status !== 0 || !paneId || !loc) throw new Error(`tmux opened no window: ${whyFailed(result)}`);
  return { paneId, loc, socket: path };
}

/** The arguments that attach a terminal to a pane, with that pane in front. */
export function attachArguments({ socket, paneId }: Pick<PanePlace, 'socket' | 'paneId'>): string[] {
  const select = ['select-window', '-t', paneId, ';', 'select-pane', '-t', paneId, ';', 'attach-session', '-t', paneId];
  return [...(socket ? ['-S', socket] : []), ...select];
}

export function socketOf(env: Environment): string | undefined {
  return env.TMUX?.replace(/,\d+,-?\d+$/, '') || undefined;
}

export function paneIdOf(env: Environment): string | undefined {
  return /^%\d+$/.test(env.TMUX_PANE ?? '') ? env.TMUX_PANE : undefined;
}

export function currentPane(env: Environment): PanePlace {
  const socket = socketOf(env);
  const paneId = paneIdOf(env);
  if (!socket || !paneId) return { paneId: paneId ?? '%0', loc: socket || paneId ? 'unknown' : 'no-tmux' };
  return { paneId, loc: listPanes(socket, env)?.get(paneId) ?? 'unknown', socket };
}

export type PaneCheck = (pane: Pick<PanePlace, 'paneId'> & { socket?: string | undefined }) => boolean;

/**
 * Tells whether a pane is known to be gone. A sandbox, a deleted socket and a stopped server all prove nothing.
 * It asks each server once, and none after calls have taken `TIMEOUT_MS`, so servers that hang cost one wait in all.
 */
export function goneCheck(env: Environment): PaneCheck {
  const servers = new Map<string, (paneId: string) => boolean>();
  let waited = 0;
  const ask = (socket: string): ((paneId: string) => boolean) => {
    if (waited >= TIMEOUT_MS) return () => false;
    const start = process.uptime();
    const { status, stdout, stderr } = tmux(socket, ['list-panes', '-a', '-F', '#{pane_id} #{pane_dead}'], env);
    waited += (process.uptime() - start) * 1000;
    if (status !== 0) return () => /^no server running/.test(stderr ?? '');
    const panes = new Set(stdout.split('\n'));
    return (paneId) => !panes.has(`${paneId} 0`);
  };
  return ({ socket, paneId }) => {
    if (!socket) return false;
    const isGone = servers.get(socket) ?? ask(socket);
    servers.set(socket, isGone);
    return isGone(paneId);
  };
}
