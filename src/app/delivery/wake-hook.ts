import { reportOf } from '../../domain/sessions/mark';
import { reportedAt } from '../../domain/sessions/transitions';
import { millis } from '../../domain/time';
import { readCache, writeCache } from '../../store/cache/cache-file';
import { waitFor } from '../../store/files/watch';
import { needIdsOfSession } from '../../store/index/session-needs';
import { NEEDS, RULINGS } from '../../store/kinds/needs';
import { sessionName } from '../../store/kinds/sessions';
import { uniqueWord } from '../../system/atomic-write';
import type { Context } from '../context/context';
import { probe } from '../sessions/probe';
import { readSession } from '../sessions/records';
import { deliverMessages, type Tell } from './deliver';
import { openMailbox } from './mailbox';
import { isPending, needsOfSession } from './messages';

/** The ordinary Stop hook runs beside this one, and may itself deliver and go on with the turn. */
const HEAD_START_MS = 400;

/** A `busy` session has started a new turn, whose own hooks will deliver its messages. */
function presenceOf(context: Context, sessionId: string, stoppedAt: number): 'idle' | 'busy' | 'gone' {
  const session = readSession(context, sessionId);
  if (!session) return 'idle';
  const observation = probe(context, [session]).get(sessionId);
  if (session.state === 'ended' || observation?.health === 'dead') return 'gone';
  const { agentState, wait } = reportOf(session, observation?.live);
  const isInTurn = agentState === 'running' || wait?.type === 'dialog' || wait?.type === 'form';
  return isInTurn && millis(reportedAt(session)) > stoppedAt ? 'busy' : 'idle';
}

/**
 * Waits in the background after a turn's end, until there is a message to wake the agent with. Any need may bring one,
 * as the person can change a ruling. It gives false once the session ends, or a later turn has started another wait.
 */
export async function waitToWake(context: Context, sessionId: string, tell: Tell): Promise<boolean> {
  const { store } = context;
  const stoppedAt = context.now() - process.uptime() * 1000;
  if (needIdsOfSession(store, sessionId).length === 0) return false;
  const token = uniqueWord();
  const tokenFile = `${store.cache}/wake/${sessionName(store.host, sessionId)}`;
  writeCache(tokenFile, () => Buffer.from(token));
  const parent = process.ppid;
  const attempt = (): boolean | undefined => {
    const isSuperseded = (readCache(tokenFile)?.toString() ?? token) !== token;
    const presence = presenceOf(context, sessionId, stoppedAt);
    // With its parent gone nobody reads the output, and the ruling would be marked seen for nothing.
    if (isSuperseded || presence === 'gone' || process.ppid !== parent) return false;
    // A turn that is interrupted has no end that would start another wait, so this one stays while a need is pending.
    if (presence === 'busy') return needsOfSession(context, sessionId).some(isPending) ? undefined : false;
    const closeMailbox = openMailbox(context, sessionId);
    return closeMailbox?.(deliverMessages(context, sessionId, tell)) || undefined;
  };
  await new Promise((resolve) => setTimeout(resolve, HEAD_START_MS));
  return (await waitFor(store, [NEEDS.folder, RULINGS.folder], attempt, {})) === true;
}
