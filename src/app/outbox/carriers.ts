import { setTimeout } from 'node:timers/promises';
import type { Session } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import { messageOf } from '../../domain/errors';
import { reportOf } from '../../domain/sessions/mark';
import { isGone, isInTurn, SESSION_IS_GONE } from '../../domain/sessions/replies';
import type { SessionRow } from '../../domain/sessions/rows';
import { isDialog, reportedAt } from '../../domain/sessions/transitions';
import { millis } from '../../domain/time';
import { needIdsOfSession } from '../../store/index/session-needs';
import { NEEDS, RULINGS } from '../../store/kinds/all';
import { sessionName } from '../../store/kinds/sessions';
import { readCache, writeCache } from '../../system/files/cache-file';
import { waitFor } from '../../system/files/poll';
import { isGone as hasExited } from '../../system/programs/processes';
import { logError } from '../../system/state/logs';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';
import { ownSessions } from '../sessions/indexed';
import { probe } from '../sessions/probe';
import { canBeWoken, canPluginSpeak, changeSession, peekSession } from '../sessions/records';
import { gatherRows } from '../status/status';
import { carryFirst, MESSAGE_KINDS, pendingFor, pendingStops } from './kinds';
import { isPending, needsOfSession } from './news';
import { carryOutOrders, carryStop } from './orders';
import {
  type Batch,
  claimFrom,
  type Message,
  type MessageKind,
  type Steps,
  stillDue,
  WHILE_IDLE,
  wakeOnce,
} from './outbox';

// The ways to a session that is idle, and so fires no hook. A client or its plugin speaks the person's words to it.
// For anything else, a job or a waiting hook wakes it, and the hook of the turn that this starts tells the message.

function spokenKinds(): MessageKind[] {
  return MESSAGE_KINDS.filter(({ isPersonsWords }) => isPersonsWords);
}

/** The kinds to wake a session for: all, or only those that nothing can speak. */
function wakingKinds(withPersonsWords: boolean): MessageKind[] {
  return MESSAGE_KINDS.filter(({ isPersonsWords }) => withPersonsWords || !isPersonsWords);
}

function rowsHere(context: Context): SessionRow[] {
  return gatherRows(context).filter(({ host }) => host === context.store.host);
}

interface Speech {
  steps: Steps;
  messages: Message[];
  text: string;
}

/** A batch goes as one text, since its first message would start a turn that the rest must wait for. */
function claimSpeech(context: Context, batches: Iterable<Batch>): Speech | undefined {
  for (const batch of batches) {
    const [steps, messages] = [batch.kind.steps(), claimFrom(context, batch)];
    if (messages.length > 0) return { steps, messages, text: messages.map(steps.wordsOf ?? steps.textOf).join('\n\n') };
  }
  return undefined;
}

async function speakTo(context: Context, session: SessionRow): Promise<void> {
  const client = clientNamed(session.agent);
  // A form that has outlasted its turn stops nothing, and a message answers it.
  const stored = peekSession(context, session.id);
  const hasOnlyForms = stored?.dialog && canBeWoken(stored) && !stored.sideTurn?.isRunning;
  if (!client?.speak || (isInTurn(session) && !hasOnlyForms)) return;
  const speech = claimSpeech(context, pendingFor(context, session.id, spokenKinds(), 'quick', WHILE_IDLE));
  if (!speech) return;
  try {
    await client.speak(session.id, speech.text, context.env);
  } catch (error) {
    for (const message of speech.messages) speech.steps.putBack?.(context, message, messageOf(error));
    return;
  }
  for (const message of speech.messages) speech.steps.confirm(context, message);
}

/** Rechecks what was written for a session's turn. If the session is gone, it is given up, and no successor gets it. */
function recheck(context: Context, sessionId: string, hasGone: boolean): Batch[] {
  const tied = MESSAGE_KINDS.filter(({ isTiedToTurn }) => isTiedToTurn);
  return [...pendingFor(context, sessionId, tied, 'quick')].filter((batch) => {
    if (hasGone) for (const message of batch.messages) batch.kind.steps().giveUp?.(context, message, SESSION_IS_GONE);
    return !hasGone && stillDue(context, batch).length > 0;
  });
}

/** After a session's record has changed. Where it has become idle, a job speaks what is left. */
export function followSession(context: Context, { id, agent, state }: Session): void {
  const hasWords = recheck(context, id, state === 'ended').some(({ kind }) => kind.isPersonsWords);
  const hasWork = (hasWords && clientNamed(agent)?.speak) || pendingStops(context, id).length > 0;
  if (hasWork && state !== 'running') startJob(context, { type: 'wake' });
}

function wakeFromOutside(context: Context): void {
  const { env } = context;
  const batchesFor = ({ id, agent }: Session): Batch[] => [
    ...pendingFor(context, id, wakingKinds(!clientNamed(agent)?.speak), 'full', WHILE_IDLE),
  ];
  const due = ownSessions(context).filter((session) => canBeWoken(session) && batchesFor(session).length > 0);
  const probed = probe(context, due);
  for (const session of due.filter(({ id }) => probed.get(id)?.health !== 'dead')) {
    const send = (notice: string): void => clientNamed(session.agent)?.wake?.(session.id, notice, env);
    try {
      // Found afresh, as waking the others takes time.
      carryFirst(batchesFor(session), (batch) => wakeOnce(context, batch, send));
    } catch (error) {
      logError(env, 'wake', messageOf(error));
    }
  }
}

/** The job: it starts a turn in each idle session that has a message, where its client lets us do so from outside. */
export async function wakeIdleSessions(context: Context): Promise<void> {
  const due = new Set(MESSAGE_KINDS.flatMap((kind) => kind.steps().sweep?.(context) ?? []));
  await carryOutOrders(context);
  for (const session of due.size > 0 ? rowsHere(context).filter(({ id }) => due.has(id)) : []) {
    if (isGone(session)) recheck(context, session.id, true);
    else await speakTo(context, session);
  }
  wakeFromOutside(context);
}

interface PluginOffer {
  ids: string[];
  text: string;
  /** A message waits for the end of the turn, so the plugin should ask again. */
  isWaiting: boolean;
  /** The person has stopped the running turn, which the plugin is to end. */
  stops: boolean;
}

/** A plugin runs inside its client, and can speak there as the user. It asks for the text, and later reports on it. */
export function claimForPlugin(context: Context, sessionId: string, isBusy: boolean): PluginOffer {
  const kinds = peekSession(context, sessionId)?.wasInterrupted ? [] : spokenKinds();
  const batches = [...pendingFor(context, sessionId, kinds, 'full', WHILE_IDLE)];
  const stops = carryStop(context, sessionId, true);
  const isWaiting =
    batches.length > 0 && (isBusy || rowsHere(context).some((row) => row.id === sessionId && isInTurn(row)));
  const { messages = [], text = '' } = claimSpeech(context, isWaiting ? [] : batches) ?? {};
  return { ids: messages.map(({ id }) => id), text, isWaiting, stops };
}

/** `failure` is empty where the client took the text. What it refused is given up, as the plugin would retry at once. */
export function takePluginReport(context: Context, ids: string[], failure: string): void {
  // The client can refuse before its hook has told us of the interrupt. The wake hook then takes over.
  const wasInterrupted = failure.includes('the session was stopped');
  if (wasInterrupted) changeSession(context, context.caller.sessionId, (own) => own && { ...own, wasInterrupted });
  for (const steps of spokenKinds().map((kind) => kind.steps())) {
    for (const message of ids.flatMap((id) => steps.claimed?.(context, id) ?? [])) {
      if (wasInterrupted) steps.putBack?.(context, message);
      else if (failure) steps.giveUp?.(context, message, failure);
      else steps.confirm(context, message);
    }
  }
}

/** The ordinary Stop hook runs beside this one, and may itself deliver and go on with the turn. */
const HEAD_START_MS = 400;

/** A `busy` session has started a new turn, whose own hooks will deliver its messages. */
function presenceOf(context: Context, sessionId: string, stoppedAt: number): 'idle' | 'busy' | 'gone' {
  const session = peekSession(context, sessionId);
  if (!session) return 'idle';
  const observation = probe(context, [session]).get(sessionId);
  if (session.state === 'ended' || observation?.health === 'dead') return 'gone';
  const { agentState, wait } = reportOf(session, observation?.live);
  return (agentState === 'running' || isDialog(wait)) && millis(reportedAt(session)) > stoppedAt ? 'busy' : 'idle';
}

interface WakeWait {
  /** How long to pause before the first look. */
  delay: number;
  /** It may stay for the person's words too. */
  mayWait: boolean;
  /** It starts with a turn, in case that is interrupted and so has no end that would start it. */
  isInTurn: boolean;
  /** The client's process. Two may have one session id, and each needs a hook of its own. */
  pid: number | undefined;
}

/**
 * The wake hook: it waits in the background until there is a message to wake the agent for. Any need may bring one, as
 * the person can change a ruling. It ends with the session, or once a later one has started. It leaves the person's
 * words to a plugin that can speak them.
 */
export async function waitToWake(context: Context, send: (notice: string) => void, options: WakeWait): Promise<void> {
  const { delay, mayWait, isInTurn, pid } = options;
  const { store } = context;
  const { sessionId } = context.caller;
  const [parent, startedAt] = [process.ppid, context.now() - process.uptime() * 1000];
  const newestFile = `${store.cache}/wake/${sessionName(store.host, sessionId)}-${pid}`;
  const isSuperseded = (): boolean => {
    const newest = Number(readCache(newestFile));
    return newest > startedAt && newest <= context.now();
  };
  if (isSuperseded()) return;
  writeCache(newestFile, () => Buffer.from(String(startedAt)));
  const awaitsWords = (): boolean =>
    mayWait && !canPluginSpeak(context, sessionId) && peekSession(context, sessionId)?.process !== undefined;
  await setTimeout(delay);
  if (!isInTurn && !awaitsWords() && needIdsOfSession(store, sessionId).length === 0) return;
  const isOver = (): boolean => {
    const presence = presenceOf(context, sessionId, isInTurn ? 0 : startedAt);
    // With its shell or its client gone nobody reads the output, and the one wake would be used up.
    if (isSuperseded() || presence === 'gone' || process.ppid !== parent || (pid && hasExited(pid))) return true;
    if (presence === 'busy') return !isInTurn && !awaitsWords() && !needsOfSession(context, sessionId).some(isPending);
    const batches = pendingFor(context, sessionId, wakingKinds(awaitsWords()), 'repeated', WHILE_IDLE);
    return carryFirst(batches, (batch) => wakeOnce(context, batch, send));
  };
  await setTimeout(HEAD_START_MS);
  await waitFor(store, [NEEDS.folder, RULINGS.folder], () => isOver() || undefined, {});
}
