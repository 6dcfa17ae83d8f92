import type { Pane } from '../../../schemas/need';
import { currentPane } from '../../system/tmux';
import type { Context } from '../context/context';

/** Where the caller is, as a need records it. */
export function paneOf({ caller, env }: Context, stampedAt: string): Pane {
  const { paneId, loc, socket } = currentPane(env);
  const { host, sessionId, cwd } = caller;
  return { host, paneId, loc, sessionId, cwd, stampedAt, ...(socket && { socket }) };
}
