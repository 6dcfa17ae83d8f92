import { isAbsolute } from 'node:path';
import { LIMITS } from '../../../schemas/limits';
import type { HookEvent, Payload } from '../../clients/client';
import { messageOf, NeedsError, orNothing } from '../../domain/errors';
import { isMapping } from '../../domain/shape/values';
import { decodeOutput } from '../../system/decode-text';
import { logError } from '../../system/error-log';
import { readAtMost } from '../../system/input';
import { forgetMissedEvents, noteMissedEvent } from '../../system/missed-events';
import type { Environment } from '../../system/programs';
import { loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { openContext, storeDirOf } from '../startup/open-context';

/** Larger than the limit for commands: a client sends a tool's whole output, and a dropped event could leave a wait open. */
const MOST_EVENT_BYTES = 8 * LIMITS.inputBytes;
const MOST_ID_CHARACTERS = 200;

export function readHookInput(): string {
  const bytes = readAtMost('-', MOST_EVENT_BYTES);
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

/** The store that a context would have opened, as far as that can be told. */
function storeMeant(contextOptions: ContextOptions): string | undefined {
  const config = orNothing(() => loadConfig(contextOptions.env, contextOptions.cwd).config);
  const dir = orNothing(() => storeDirOf(contextOptions, config ?? {}));
  return config || dir?.source !== 'default' ? dir?.value : undefined;
}

/** With a broken config or a store out of reach the event is lost, and `status` must know that it was. */
function openOrNoteLoss(contextOptions: ContextOptions, { sessionId, change: { type } }: HookEvent): Context {
  const { env } = contextOptions;
  try {
    return openContext({ ...contextOptions, warn: (message) => logError(env, 'hook', message) });
  } catch (error) {
    if (type === 'end') forgetMissedEvents(env, storeMeant(contextOptions), sessionId);
    else if (type !== 'none') noteMissedEvent(env, storeMeant(contextOptions), sessionId);
    throw error;
  }
}

/** The event names the caller, as a hook's environment may have no session id, or another's. */
export function hookContext(contextOptions: ContextOptions, event: HookEvent): Context {
  const { sessionId } = event;
  if (sessionId.trim() === '' || sessionId.length > MOST_ID_CHARACTERS) {
    throw new NeedsError('usage', 'The event has no usable session_id.', 'It was left out.');
  }
  const context = openOrNoteLoss(contextOptions, event);
  const cwd = isAbsolute(event.cwd) ? event.cwd : context.caller.cwd;
  return { ...context, caller: { ...context.caller, role: 'agent', sessionId, cwd } };
}

export function logHookFailure(env: Environment, which: string, error: unknown): void {
  logError(env, 'hook', `needs hook ${which}: ${messageOf(error)}`);
}
