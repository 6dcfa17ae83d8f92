import { mappingIn, textIn } from '../../domain/shape/values';
import type { Payload } from '../client';
import type { Daemon } from './daemon';

/** One conversation in the daemon. A session's main thread has the session's id, and a subagent's has its `agent_id`. */
export interface Thread {
  id: string;
  sessionId: string;
  model: string;
  /** `idle`, `active`, `systemError` or `notLoaded`. */
  status: string;
  /** Why an active thread waits, if it does. */
  flags: string[];
  updatedAt: number;
}

export async function readThread(daemon: Daemon, id: string): Promise<Thread> {
  const { sessionId, model, status, updatedAt } = mappingIn(
    (await daemon.call('thread/read', { threadId: id })).thread,
  );
  const { type, activeFlags } = mappingIn(status);
  return {
    id,
    sessionId: textIn(sessionId) || id,
    model: textIn(model),
    status: textIn(type),
    flags: Array.isArray(activeFlags) ? activeFlags.map(textIn) : [],
    updatedAt: Number(updatedAt) * 1000 || 0,
  };
}

export async function loadedThreadIds(daemon: Daemon): Promise<string[]> {
  const { data, nextCursor } = await daemon.call('thread/loaded/list', {});
  if (!Array.isArray(data) || nextCursor) throw new Error("Codex's daemon did not list all its threads");
  return data.map(textIn);
}

/** Speaks as the user. In an idle thread that starts a turn; in a running turn the model reads it at its next step. */
export function say(daemon: Daemon, threadId: string, text: string, more: object = {}): Promise<Payload> {
  return daemon.call('turn/start', { threadId, input: [{ type: 'text', text }], ...more });
}
