import { reportOf } from '../../domain/sessions/mark';
import { reportedAt } from '../../domain/sessions/transitions';
import { millis } from '../../domain/time';
import { readCache, writeCache } from '../../store/cache/cache-file';
import { waitFor } from '../../store/files/watch';
import { needIdsOfSession } from '../../store/index/session-needs';
import { NEEDS, RULINGS } from '../../store/kinds/needs';
import { sessionName } from '../../store/kinds/sessions';
import { uniqueWord } from '../../system/atomic-write';
import { claimOnce } from '../../system/once';
import { hasReplyPlugin } from '../../system/reply-queue';
import type { Context } from '../context/context';
import { acceptSignedReplies } from '../replies/arrivals';
import { deliverableReplies } from '../replies/carry';
import { probe } from '../sessions/probe';
import { peekSession, readSession } from '../sessions/records';
import { type Delivery, openMailbox } from './mailbox';
import { isPending, isUnsure, messagesAbout, needsOfSession } from './messages';
import { wakeOnce } from './wake-notice';

/** The ordinary Stop hook runs beside this one, and may itself deliver and go on with the turn. */
const HEAD_START_MS = 400;

/** A `busy` session has started a new turn, whose own hooks will deliver its messages. */
function presenceOf(context: Context, sessionId: string, stoppedAt: number): 'idle' | 'busy' | 'gone' {
  const session = peekSession(context, sessionId);
  if (!session) return 'idle';
  const observation = probe(context, [session]).get(sessionId);
  if (session.state === 'ended' || observation?.health === 'dead') return 'gone';
  const { agentState, wait } = reportOf(session, observation?.live);
  const isInTurn = agentState === 'running' || wait?.type === 'dialog' || wait?.type === 'form';
  return isInTurn && millis(reportedAt(session)) > stoppedAt ? 'busy' : 'idle';
}

type Send = (notice: string) => void;

function wakeForNeeds(context: Context, sessionId: string, send: Send): Delivery {
  const needs = needsOfSession(context, sessionId);
  const messages = messagesAbout(context, needs);
  if (messages.length === 0) return needs.some(isUnsure) ? 'not-yet' : 'nothing';
  return wakeOnce(context, sessionId, messages, send) ? 'told' : 'not-yet';
}

/** The hook of the turn that this starts carries the reply itself. */
function wakeForReply(context: Context, sessionId: string, send: Send): boolean {
  acceptSignedReplies(context, sessionId);
  const reply = deliverableReplies(context, sessionId).find(({ id }) => claimOnce(context.env, 'woken', id));
  if (reply) send(`needs: the person has replied to you. Run \`needs wait ${reply.id}\` to read it.`);
  return reply !== undefined;
}

/**
 * Waits in the background after a turn's end, until there is a message to wake the agent with. Any need may bring one,
 * as the person can change a ruling. It gives false once the session ends, or a later turn has started another wait.
 * With `mayWait` it stays for a reply too, unless a plugin carries those.
 */
export async function waitToWake(context: Context, sessionId: string, send: Send, mayWait: boolean): Promise<boolean> {
  const { store } = context;
  const awaitsReply = mayWait && !hasReplyPlugin(context.env) && readSession(context, sessionId)?.process !== undefined;
  const stoppedAt = context.now() - process.uptime() * 1000;
  if (!awaitsReply && needIdsOfSession(store, sessionId).length === 0) return false;
  const token = uniqueWord();
  const tokenFile = `${store.cache}/wake/${sessionName(store.host, sessionId)}`;
  writeCache(tokenFile, () => Buffer.from(token));
  const parent = process.ppid;
  const attempt = (): boolean | undefined => {
    const isSuperseded = (readCache(tokenFile)?.toString() ?? token) !== token;
    const presence = presenceOf(context, sessionId, stoppedAt);
    // With its parent gone nobody reads the output, and the one wake would be used up.
    if (isSuperseded || presence === 'gone' || process.ppid !== parent) return false;
    // A turn that is interrupted has no end that would start another wait, so this one stays while a need is pending.
    if (presence === 'busy')
      return awaitsReply || needsOfSession(context, sessionId).some(isPending) ? undefined : false;
    if (awaitsReply && wakeForReply(context, sessionId, send)) return true;
    const closeMailbox = openMailbox(context, sessionId);
    return closeMailbox?.(wakeForNeeds(context, sessionId, send)) || undefined;
  };
  await new Promise((resolve) => setTimeout(resolve, HEAD_START_MS));
  return (await waitFor(store, [NEEDS.folder, RULINGS.folder], attempt, {})) === true;
}
