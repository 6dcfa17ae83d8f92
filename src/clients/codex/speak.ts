import type { Environment } from '../../system/programs';
import { Daemon, DaemonRefusal } from './daemon';
import { daemonSocket } from './home';
import { loadedThreadIds, say } from './threads';

/** False where the text was surely not delivered, so that another way cannot say it a second time. */
export async function speakByDaemon(sessionId: string, text: string, env: Environment): Promise<boolean> {
  const daemon = await Daemon.open(daemonSocket(env)).catch(() => undefined);
  if (!daemon) return false;
  try {
    if (!(await loadedThreadIds(daemon).catch((): string[] => [])).includes(sessionId)) return false;
    await say(daemon, sessionId, text);
    return true;
  } catch (error) {
    if (error instanceof DaemonRefusal) return false;
    throw error;
  } finally {
    daemon.close();
  }
}
