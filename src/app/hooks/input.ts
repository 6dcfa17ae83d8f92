import { isAbsolute } from 'node:path';
import { LIMITS } from '../../../schemas/limits';
import type { Client, HookEvent, Payload } from '../../clients/client';
import { messageOf, NeedsError, orNothing } from '../../domain/errors';
import { isMapping } from '../../domain/shape/values';
import { decodeOutput, readAtMost } from '../../system/files/read';
import type { Environment } from '../../system/programs/run';
import { logError } from '../../system/state/logs';
import { forgetMissedEvents, noteMissedEvent } from '../../system/state/session-notes';
import { loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { openContextByEnvironment, storeDirOf } from '../startup/open-context';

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
  // The parser's own message is left out, as it quotes the input, which may hold a secret.
  throw new NeedsError('usage', 'The event is not a JSON object.', 'A client runs this command; see `needs setup`.');
}

/** The path of the store, for a hook that could not open it; nothing where a broken config hides the path. */
function storeMeant(contextOptions: ContextOptions): string | undefined {
  const config = orNothing(() => loadConfig(contextOptions.env, contextOptions.cwd).config);
  const dir = orNothing(() => storeDirOf(contextOptions, config ?? {}));
  return config || dir?.source !== 'default' ? dir?.value : undefined;
}

/** With a broken config or a store out of reach the event is lost, and `status` must know that it was. */
function openOrNoteLoss(contextOptions: ContextOptions, { sessionId, change: { type } }: HookEvent): Context {
  const { env } = contextOptions;
  try {
    return openContextByEnvironment({ ...contextOptions, warn: (message) => logError(env, 'hook', message) });
  } catch (error) {
    if (type === 'end') forgetMissedEvents(env, storeMeant(contextOptions), sessionId);
    else if (type !== 'none') noteMissedEvent(env, storeMeant(contextOptions), sessionId);
    throw error;
  }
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
    // With the session's id, its next report clears the note.
    const sessionId = /"session_?id"\s*:\s*"([^"]{1,200})"/i.exec(String(chunks[0]))?.[1] ?? '';
    noteMissedEvent(options.env, storeMeant(options), sessionId);
    throw error;
  }
}

function assertNamesSession({ sessionId }: HookEvent): void {
  if (sessionId.trim() !== '' && sessionId.length <= MOST_ID_CHARACTERS) return;
  throw new NeedsError('usage', 'The event has no usable session_id.', 'It was left out.');
}

/** The event names the caller, as a hook's environment may have no session id, or another's. */
export function hookContext(contextOptions: ContextOptions, event: HookEvent): Context {
  const { sessionId } = event;
  assertNamesSession(event);
  const context = openOrNoteLoss(contextOptions, event);
  const cwd = isAbsolute(event.cwd) ? event.cwd : context.caller.cwd;
  return { ...context, caller: { ...context.caller, role: 'agent', sessionId, cwd } };
}

export function logHookFailure(env: Environment, which: string, error: unknown): void {
  logError(env, 'hook', `needs hook ${which}: ${messageOf(error)}`);
}
