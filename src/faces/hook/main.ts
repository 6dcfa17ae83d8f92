import { parseArgs } from 'node:util';
import type { ContextOptions } from '../../app/context/context';
import {
  hookContext,
  logHookFailure,
  payloadIn,
  readClientEvent,
  readHookInput,
  recordAndFollow,
  recordUsage,
  runOwnStatusLine,
  takeHookEvent,
} from '../../app/hooks/take-event';
import { STDERR, STDOUT, writeAll } from '../../app/io/streams';
import { CLIENTS, hookNames } from '../../clients/all';
import type { Client } from '../../clients/client';
import { orNothing } from '../../domain/errors';
import { textIn } from '../../domain/shape/values';
import { usageParts } from '../../domain/words/sessions';

// The clients take an exit status of 2 as an order to block, and show any other but 0 as an error. So this face
// never fails on its arguments, and whatever goes wrong goes to the log that `needs doctor` reads.

const later = {
  carriers: () => require('../../app/outbox/carriers') as typeof import('../../app/outbox/carriers'),
  dialog: () => require('../../app/hooks/take-dialog') as typeof import('../../app/hooks/take-dialog'),
};

const OPTIONS = {
  dir: { type: 'string' },
  event: { type: 'string' },
  wrap: { type: 'string' },
  wait: { type: 'boolean' },
  hints: { type: 'boolean' },
} as const;

/** Tells the launcher that this run took a rare path, whose code is worth caching too. */
type CacheAlso = (path: string) => void;

interface HookFlags {
  eventName: string | undefined;
  wrapped: string | undefined;
  withHints: boolean;
  mayWait: boolean;
  cacheAlso: CacheAlso;
}

type ClientWith<Key extends keyof Client> = Client & Required<Pick<Client, Key>>;

async function takeEvent(
  client: Client,
  options: ContextOptions,
  { eventName, mayWait, cacheAlso }: HookFlags,
): Promise<void> {
  const { payload, event } = readClientEvent(client, options, eventName);
  const context = hookContext(options, event);
  for (const change of event.unreported ?? []) recordAndFollow(context, client, change);
  const asked = event.change.type === 'dialog' && orNothing(() => client.readDialog?.(payload, options.env));
  if (asked && event.change.type === 'dialog') {
    const { takeDialog, takeDialogLater } = later.dialog();
    if (asked.link) return takeDialogLater(context, client, event.change.dialog, asked, payload);
    const print = (text: string): void => writeAll(STDOUT, `${text}\n`);
    return takeDialog(context, client, event.change.dialog, asked, mayWait ? print : undefined);
  }
  takeHookEvent(context, client, event, (messages) => {
    cacheAlso('delivery');
    const output = client.formatMessages(payload, messages);
    if (output !== '') writeAll(STDOUT, `${output}\n`);
  });
}

function drawStatusLine(
  client: ClientWith<'statusLineHook'>,
  options: ContextOptions,
  { wrapped, withHints }: HookFlags,
): void {
  const parts = withHints ? [...(client.statusLineHook.hints ?? [])] : [];
  const input = readHookInput();
  try {
    const payload = payloadIn(input);
    const context = hookContext(options, client.readEvent(payload, options.env));
    parts.push(...usageParts(recordUsage(context, client.name, client.statusLineHook.readUsage(payload))));
  } finally {
    if (wrapped !== undefined) writeAll(STDOUT, runOwnStatusLine(options, wrapped, input));
    else if (parts.length > 0) writeAll(STDOUT, `${parts.join(' · ')}\n`);
  }
}

async function wake(
  { wakeHook, readEvent }: ClientWith<'wakeHook'>,
  options: ContextOptions,
  mayWait: boolean,
): Promise<void> {
  const payload = payloadIn(readHookInput());
  const delay = wakeHook.delayFor(payload, options.env);
  if (delay === undefined) return;
  const context = hookContext(options, readEvent(payload, options.env));
  await new Promise((resolve) => setTimeout(resolve, delay));
  const send = (notice: string): void => {
    writeAll(STDERR, `${notice}\n`);
    process.exitCode = wakeHook.exitCode;
  };
  await later.carriers().waitToWake(context, send, mayWait);
}

/** Our plugins call this, not a client. With `ids` they report on replies that an earlier call gave them. */
function servePlugin(options: ContextOptions): void {
  const { session_id, ids, failure } = payloadIn(readHookInput());
  const context = hookContext(options, {
    sessionId: textIn(session_id),
    cwd: '',
    change: { type: 'none' },
    carriesMessages: false,
  });
  const { claimForPlugin, takePluginReport } = later.carriers();
  if (Array.isArray(ids)) takePluginReport(context, ids.map(textIn), textIn(failure));
  else writeAll(STDOUT, `${JSON.stringify(claimForPlugin(context, context.caller.sessionId))}\n`);
}

function runHook(name: string, options: ContextOptions, flags: HookFlags): Promise<void> | void {
  if (name === 'reply') return servePlugin(options);
  for (const client of CLIENTS) {
    const { statusLineHook, wakeHook } = client;
    if (client.name === name) return takeEvent(client, options, flags);
    if (statusLineHook?.name === name) return drawStatusLine({ ...client, statusLineHook }, options, flags);
    if (wakeHook?.name === name) return wake({ ...client, wakeHook }, options, flags.mayWait);
  }
  const names = hookNames();
  writeAll(
    STDERR,
    `needs: the hook must be ${names.slice(0, -1).join(', ')} or ${names.at(-1)}. See \`needs hook --help\`.\n`,
  );
  throw new Error('there is no such hook');
}

export async function main(args: string[], cacheAlso: CacheAlso): Promise<void> {
  const { env } = process;
  const { values, positionals } = parseArgs({ args, options: OPTIONS, strict: false });
  const [, name = '', ...extra] = positionals;
  // A flag that lacks its value is read as `true`.
  const [dir, wrapped, eventName] = [values.dir, values.wrap, values.event].map((value) =>
    typeof value === 'boolean' ? '' : value,
  );
  const unknown = [...Object.keys(values).flatMap((flag) => (flag in OPTIONS ? [] : `--${flag}`)), ...extra];
  // The event is still taken: a dropped one could hide a wait.
  if (unknown.length > 0) logHookFailure(env, name, new Error(`ignored ${unknown.join(' ')}`));
  try {
    await runHook(
      name,
      { env, cwd: orNothing(() => process.cwd()) ?? '/', dir },
      { eventName, wrapped, withHints: values.hints === true, mayWait: values.wait === true, cacheAlso },
    );
  } catch (error) {
    logHookFailure(env, name, error);
  }
}
