import { isAbsolute } from 'node:path';
import { LIMITS } from '../../../schemas/limits';
import type { Session } from '../../../schemas/session';
import type { Client, HookEvent, Payload } from '../../clients/client';
import { messageOf, NeedsError, orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import type { SessionEvent } from '../../domain/sessions/transitions';
import { type Usage, withUsage } from '../../domain/sessions/usage';
import { isMapping, mappingIn, textIn } from '../../domain/shape/values';
import { decodeOutput, readAtMost } from '../../system/files/read';
import { type Environment, runProgram } from '../../system/programs/run';
import { logError } from '../../system/state/logs';
import { isSpokenReply } from '../../system/state/reply-queue';
import { noteStep } from '../../system/state/session-folder';
import { loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { carryFirst, MESSAGE_KINDS, pendingFor, pendingStops } from '../outbox/kinds';
import type { Batch, Moment, Tell } from '../outbox/outbox';
import { canPluginSpeak, changeSession, newSession, peekSession } from '../sessions/records';
import { openContextByEnvironment, storeDirOf } from '../startup/open-context';
import { noteLost, noteUnread } from './missed-events';
import { recordEvent } from './record-event';

/** Most events come between two tool calls and change nothing, so the rest is loaded only when it is needed. */
const later = {
  changes: () => require('../sessions/changes') as typeof import('../sessions/changes'),
  orders: () => require('../outbox/orders') as typeof import('../outbox/orders'),
  followUp: () => require('./follow-up') as typeof import('./follow-up'),
  outbox: () => require('../outbox/outbox') as typeof import('../outbox/outbox'),
  place: () => require('../substates/place') as typeof import('../substates/place'),
  verdict: () => require('../turn-check/verdict') as typeof import('../turn-check/verdict'),
};

/** Larger than the limit for commands: a client sends a tool's whole output, and a dropped event could leave a wait open. */
const MOST_EVENT_BYTES = 8 * LIMITS.inputBytes;
const MOST_ID_CHARACTERS = 200;

export function readHookInput(chunks?: Buffer[]): string {
  const bytes = readAtMost('-', MOST_EVENT_BYTES, chunks);
  if (!bytes) throw new NeedsError('usage', 'The event is over the limit of 32 MiB.', 'It was left out.');
  return decodeOutput(bytes);
}

export function payloadIn(input: string): Payload {
  try {
    const payload: unknown = JSON.parse(input);
    if (isMapping(payload)) return payload;
  } catch {}
  // The parser's own message is left out, as it quotes the input, which may contain a secret.
  throw new NeedsError('usage', 'The event is not a JSON object.', 'A client runs this command; see `needs setup`.');
}

/** The path of the store, for a hook that could not open it; nothing where a broken config hides the path. */
function storeMeant(contextOptions: ContextOptions): string | undefined {
  const config = orNothing(() => loadConfig(contextOptions.env, contextOptions.cwd).config);
  const dir = orNothing(() => storeDirOf(contextOptions, config ?? {}));
  return config || dir?.source !== 'default' ? dir?.value : undefined;
}

/** Reads a client's event. One that is cut off, too large or nameless may have been a wait, so `status` is told. */
export function readClientEvent(
  client: Client,
  options: ContextOptions,
  eventName?: string,
): { payload: Payload; event: HookEvent } {
  const chunks: Buffer[] = [];
  try {
    const payload = payloadIn(readHookInput(chunks));
    if (eventName) payload.hook_event_name = eventName;
    const event = client.readEvent(payload, options.env);
    assertNamesSession(event);
    return { payload, event };
  } catch (error) {
    noteUnread(options.env, storeMeant(options), String(chunks[0]));
    throw error;
  }
}

function assertNamesSession({ sessionId }: HookEvent): void {
  if (sessionId.trim() !== '' && sessionId.length <= MOST_ID_CHARACTERS) return;
  throw new NeedsError('usage', 'The event has no usable session_id.', 'It was left out.');
}

/** The event names the caller, as a hook's environment may have no session id, or another's. */
export function hookContext(options: ContextOptions, event: HookEvent): Context {
  const { env } = options;
  const { sessionId, change } = event;
  assertNamesSession(event);
  try {
    const context = openContextByEnvironment({ ...options, warn: (message) => logError(env, 'hook', message) });
    const cwd = isAbsolute(event.cwd) ? event.cwd : context.caller.cwd;
    return { ...context, caller: { ...context.caller, role: 'agent', sessionId, cwd } };
  } catch (error) {
    // With a broken config or a store out of reach the event is lost, and `status` must know that it was.
    noteLost(env, storeMeant(options), sessionId, change);
    throw error;
  }
}

export function logHookFailure(env: Environment, which: string, error: unknown): void {
  logError(env, 'hook', `needs hook ${which}: ${messageOf(error)}`);
}

const TURN_GOES_ON = { type: 'prompt', text: '', isFromPerson: false } as const;

export function recordAndFollow(context: Context, client: Client, event: SessionEvent): void {
  const sender = { sessionId: context.caller.sessionId, agent: client.name };
  const plan = event.type === 'turn-end' ? later.verdict().planTurnCheck(context, event.turn) : undefined;
  const placed = (session: Session): Session => later.place().placedIfQuick(context, session);
  // It runs git, so it comes before the lock.
  const changes = plan && later.changes().changesOf(context, sender.sessionId);
  const change = recordEvent(context, sender, event, plan ? (session) => plan.finish({ ...session, changes }) : placed);
  if (!change) return;
  plan?.follow(change.after);
  later.followUp().followUp(context, event, change);
}

/** What this event's output may carry, of the kinds that are tied to a turn or of the others. */
function* batchesFor(context: Context, client: Client, event: HookEvent, isTiedToTurn: boolean): Generator<Batch> {
  const { sessionId, change, carriesMessages, speaksAsUser } = event;
  const kinds = MESSAGE_KINDS.filter((kind) => carriesMessages && kind.isTiedToTurn === isTiedToTurn);
  const isBetweenTurns = change.type === 'turn-end' || (change.type === 'prompt' && !change.isFromPerson);
  const canSpeak = (): boolean => client.speak !== undefined || canPluginSpeak(context, sessionId);
  // After the turn, the person's words are left to whatever can speak them as the user.
  const moment: Moment = {
    mayStartTurn: () => isBetweenTurns && !canSpeak(),
    isInTurn: () => change.type === 'prompt' || ('call' in change && !peekSession(context, sessionId)?.wasStopped),
  };
  yield* pendingFor(context, sessionId, kinds, speaksAsUser ? 'repeated' : 'quick', moment);
}

/** The keys of a tool's input that say best what it works on, best first. */
const TELLING_KEYS = [
  'command',
  'cmd',
  'file_path',
  'filePath',
  'pattern',
  'path',
  'url',
  'query',
  'description',
  'code',
];
const MOST_IN_TARGET = 1000;

/** Masking would slow every tool call, so that is left to whoever reads the step. */
export function recordStep({ env, now }: Context, { sessionId, step }: HookEvent): void {
  if (!step) return;
  const { description: _description, ...input } = mappingIn(step.input);
  const [tool, given] = [textIn(step.tool).slice(0, MOST_ID_CHARACTERS), mappingIn(step.input)];
  const target = TELLING_KEYS.map((key) => textIn(given[key]))
    .find(Boolean)
    ?.slice(0, MOST_IN_TARGET);
  noteStep(env, sessionId, { at: now(), tool, target, call: fingerprint([tool, input], 8), hasEnded: step.hasEnded });
}

/** Whether the person has stopped the turn of this event. `output` is what its hook can print to end the turn. */
export function isStopped(context: Context, { sessionId }: HookEvent, output: string | undefined): boolean {
  return (
    pendingStops(context, sessionId).length > 0 && later.orders().carryStop(context, sessionId, output !== undefined)
  );
}

/** Records one event of a client, and carries the session's messages. `tell` is called once at most. */
export function takeHookEvent(context: Context, client: Client, event: HookEvent, tell: Tell): void {
  const { sessionId, change, addResult, speaksAsUser } = event;
  const tied = [...batchesFor(context, client, event, true)];
  const others = batchesFor(context, client, event, false);
  // Output that the model takes for the user's message may only point to what is not the person's own words.
  let reply: string | undefined;
  const carry = (batch: Batch): boolean => {
    if (speaksAsUser && !batch.kind.isPersonsWords)
      return later.outbox().wakeOnce(context, batch, (notice) => tell([notice]));
    const told = later.outbox().tellInHook(context, batch, tell);
    const words = told.flatMap((message) => batch.kind.steps().promptOf?.(message) ?? []);
    if (words.length > 0) reply = words.join('\n\n');
    return told.length > 0;
  };
  let hasTold = false;
  if (change.type === 'turn-end') {
    let isRecorded = false;
    try {
      const news = [...others];
      const changesWaits = (): unknown =>
        peekSession(context, sessionId)?.dialog ?? later.verdict().seemsToWait(change.turn);
      // A reply must know first whether the turn ended on a question. Other news must not hide that, or a dialog's end.
      if (tied.length > 0 || (news.length > 0 && changesWaits())) {
        recordAndFollow(context, client, change);
        isRecorded = true;
      }
      hasTold = carryFirst(tied, carry) || carryFirst(news, carry);
    } finally {
      // A message that is told at a turn's end continues that turn.
      if (hasTold || !isRecorded) recordAndFollow(context, client, hasTold ? { ...TURN_GOES_ON, reply } : change);
    }
    return;
  }
  try {
    // Before the record moves on, as the turn that a wake starts ends the very wait that a reply answers.
    hasTold = carryFirst(tied, carry);
  } finally {
    try {
      const isSpoken = change.type === 'prompt' && isSpokenReply(context.env, sessionId, change.text);
      recordAndFollow(context, client, change.type === 'prompt' ? { ...change, reply, isSpoken } : change);
      if (reply !== undefined && change.type !== 'prompt') later.followUp().noteInterjection(context, reply);
      if (addResult) later.followUp().adoptAddedNeed(context, addResult);
    } finally {
      // After the record has moved on, as that may hand this session the needs of the one before it.
      if (!hasTold) carryFirst(others, carry);
    }
  }
}

/** Records what a client's status line says of context, cost and quota. */
export function recordUsage(context: Context, agent: string, usage: Usage): Session {
  const { sessionId } = context.caller;
  const fresh = newSession(context, sessionId, agent);
  const change = changeSession(context, sessionId, (session) => withUsage(session ?? fresh, usage, context.now()));
  return change?.after ?? withUsage(fresh, usage, context.now());
}

const WRAPPED_TIMEOUT_MS = 30_000;

/** What the user's own status line command prints for the same input. */
export function runOwnStatusLine({ env }: ContextOptions, command: string, input: string): string {
  return runProgram('/bin/sh', ['-c', command], { env, input, timeoutMs: WRAPPED_TIMEOUT_MS }).stdout ?? '';
}
