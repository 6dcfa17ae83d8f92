import { parseArgs } from 'node:util';
import type { ContextOptions } from '../../app/context/context';
import {
  hookContext,
  isStopped,
  logHookFailure,
  payloadIn,
  readClientEvent,
  readHookInput,
  recordAndFollow,
  recordStep,
  recordUsage,
  runOwnStatusLine,
  takeHookEvent,
} from '../../app/hooks/take-event';
import { STDERR, STDOUT, writeAll } from '../../app/io/streams';
import { CLIENTS, hookNames } from '../../clients/all';
import type { Client } from '../../clients/client';
import { MCP_FORM } from '../../clients/common/hook-protocol';
import { orNothing } from '../../domain/errors';
import { textIn } from '../../domain/shape/values';
import { usageParts } from '../../domain/words/sessions';

// The clients take an exit status of 2 as an order to block, and show any other but 0 as an error. So this face
// never fails on its arguments, and whatever goes wrong goes to the log that `needs doctor` reads.

const later = {
  carriers: () => require('../../app/outbox/carriers') as typeof import('../../app/outbox/carriers'),
  dialog: () => require('../../app/hooks/take-dialog') as typeof import('../../app/hooks/take-dialog'),
  forms: () => require('../../app/hooks/form-ends') as typeof import('../../app/hooks/form-ends'),
};

const OPTIONS = {
  dir: { type: 'string' },
  event: { type: 'string' },
  wrap: { type: 'string' },
  'wake-status': { type: 'string' },
  wait: { type: 'boolean' },
  hints: { type: 'boolean' },
} as const;

interface Call extends ContextOptions {
  eventName: string | undefined;
  wrapped: string | undefined;
  withHints: boolean;
  mayWait: boolean;
  wakeStatus: number;
  /** Tells the launcher that this run took a rare path, whose code is worth caching too. */
  cacheAlso(path: string): void;
}

function print(text: string): void {
  if (text !== '') writeAll(STDOUT, `${text}\n`);
}

function takeEvent(client: Client, call: Call): Promise<void> | void {
  const { payload, event } = readClientEvent(client, call, call.eventName);
  const context = hookContext(call, event);
  for (const change of event.unreported ?? []) recordAndFollow(context, client, change);
  const { change } = event;
  recordStep(context, event);
  if (change.type === 'tool-end' && change.call.tool === MCP_FORM)
    return later.forms().takeFormResult(context, client, change.call, payload);
  if (change.type === 'notice-answered') later.forms().endWithdrawnForms(context, client);
  const asked = change.type === 'dialog' && orNothing(() => client.readDialog?.(payload, call.env));
  if (asked)
    return later.dialog().takeDialog(context, client, change.dialog, asked, payload, call.mayWait ? print : undefined);
  const endsTurn = client.stopping?.output?.(payload);
  // A message would be lost with the turn, or would keep it going.
  const isOver =
    (endsTurn !== undefined || event.carriesMessages) &&
    change.type !== 'prompt' &&
    isStopped(context, event, endsTurn);
  if (isOver) print(endsTurn ?? '');
  takeHookEvent(context, client, isOver ? { ...event, carriesMessages: false } : event, (messages) => {
    call.cacheAlso('delivery');
    print(client.formatMessages(payload, messages));
  });
}

function drawStatusLine(client: Client, hook: NonNullable<Client['statusLineHook']>, call: Call): void {
  const { env, wrapped } = call;
  const parts = call.withHints ? [...(hook.hints ?? [])] : [];
  const input = readHookInput();
  try {
    const payload = payloadIn(input);
    const context = hookContext(call, client.readEvent(payload, env));
    parts.push(...usageParts(recordUsage(context, client.name, hook.readUsage(payload))));
  } finally {
    if (wrapped === undefined) print(parts.join(' · '));
    else writeAll(STDOUT, runOwnStatusLine(call, wrapped, input));
  }
}

async function wake(client: Client, wakeHook: NonNullable<Client['wakeHook']>, call: Call): Promise<void> {
  const payload = payloadIn(readHookInput());
  const delay = wakeHook.delayFor(payload, call.env);
  if (delay === undefined) return;
  const event = client.readEvent(payload, call.env);
  const context = hookContext(call, event);
  const send = (notice: string): void => {
    writeAll(STDERR, `${notice}\n`);
    process.exitCode = call.wakeStatus || wakeHook.exitCode;
  };
  const pid = client.locate?.(call.env, undefined, undefined, event.sessionId).process?.pid;
  const isInTurn = event.change.type === 'prompt';
  await later.carriers().waitToWake(context, send, { delay, mayWait: call.mayWait, isInTurn, pid });
}

/** Our plugins call this, not a client. With `ids` they report on replies that an earlier call gave them. */
function servePlugin(options: ContextOptions): void {
  const { session_id, ids, failure, opensForms, isBusy } = payloadIn(readHookInput());
  const sessionId = textIn(session_id);
  const context = hookContext(options, { sessionId, cwd: '', change: { type: 'none' }, carriesMessages: false });
  const { claimForPlugin, takePluginReport } = later.carriers();
  if (opensForms) later.forms().leaveFormsToPane(context);
  else if (Array.isArray(ids)) takePluginReport(context, ids.map(textIn), textIn(failure));
  else print(JSON.stringify(claimForPlugin(context, sessionId, isBusy === true)));
}

function runHook(name: string, call: Call): Promise<void> | void {
  if (name === 'reply') return servePlugin(call);
  for (const client of CLIENTS) {
    if (client.name === name) return takeEvent(client, call);
    if (client.statusLineHook?.name === name) return drawStatusLine(client, client.statusLineHook, call);
    if (client.wakeHook?.name === name) return wake(client, client.wakeHook, call);
  }
  const names = hookNames();
  const choices = `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`;
  writeAll(STDERR, `needs: the hook must be ${choices}. See \`needs hook --help\`.\n`);
  throw new Error('there is no such hook');
}

export async function main(args: string[], cacheAlso: Call['cacheAlso']): Promise<void> {
  const { env } = process;
  const { values, positionals } = parseArgs({ args, options: OPTIONS, strict: false });
  const [, name = '', ...extra] = positionals;
  // A flag that lacks its value is read as `true`.
  const [dir, wrapped, eventName] = [values.dir, values.wrap, values.event].map((value) =>
    typeof value === 'boolean' ? '' : value,
  );
  const [withHints, mayWait] = [values.hints === true, values.wait === true];
  const wakeStatus = Number(String(values['wake-status']));
  const unknown = [...Object.keys(values).flatMap((flag) => (flag in OPTIONS ? [] : `--${flag}`)), ...extra];
  // The event is still taken: a dropped one could hide a wait.
  if (unknown.length > 0) logHookFailure(env, name, `ignored ${unknown.join(' ')}`);
  const cwd = orNothing(() => process.cwd()) ?? '/';
  try {
    await runHook(name, { env, cwd, dir, eventName, wrapped, withHints, mayWait, wakeStatus, cacheAlso });
  } catch (error) {
    logHookFailure(env, name, error);
  }
}
