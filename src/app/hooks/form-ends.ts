import type { Wait } from '../../../schemas/session';
import type { Client, Payload } from '../../clients/client';
import { MCP_FORM } from '../../clients/common/hook-protocol';
import { orNothing } from '../../domain/errors';
import { dialogsOf, type ToolCall } from '../../domain/sessions/transitions';
import { mappingIn } from '../../domain/shape/values';
import { pause } from '../../system/sleep';
import type { Context } from '../context/context';
import { Handoff } from '../dialogs/handoff';
import { findDialog } from '../dialogs/records';
import { readSession } from '../sessions/records';
import { recordAndFollow } from './take-event';

// How an MCP server's form ends, where the inbox did not answer it.

/** Long enough for an ended hook to let go of its form, and for the pane to show one that is still open. */
const SETTLES_IN_MS = 1000;

function openForms(context: Context): Wait[] {
  return dialogsOf(readSession(context, context.caller.sessionId) ?? {}).filter(({ tool }) => tool === MCP_FORM);
}

function endForm(context: Context, client: Client, form: Wait): void {
  recordAndFollow(context, client, form.id ? { type: 'dialog-closed', id: form.id } : { type: 'tool-end', call: form });
}

/** The person has asked for the session's forms in its pane. */
export function leaveFormsToPane(context: Context): void {
  for (const { id } of openForms(context)) if (id) new Handoff(context.env, id).endWaiter();
}

/** A result may name only its server. It then belongs to the oldest form in the pane that has the fields which it fills. */
export function takeFormResult(context: Context, client: Client, { subagent }: ToolCall, { content }: Payload): void {
  const hasFields = ({ id = '' }: Wait): boolean => {
    const questions = orNothing(() => findDialog(context, id).content.questions);
    const isAsked = (name: string): boolean => questions?.some(({ field }) => field?.name === name) ?? true;
    return Object.keys(mappingIn(content)).every(isAsked);
  };
  const forms = openForms(context).filter((each) => each.subagent === subagent && hasFields(each));
  const form = forms.find(({ isHeld }) => !isHeld) ?? forms[0];
  if (form) endForm(context, client, form);
}

/** A form has no result where Esc or its server's time limit withdraws it while our hook waits. Only a notice comes. */
export function endWithdrawnForms(context: Context, client: Client): void {
  const earlier = openForms(context).map(({ since }) => since);
  if (earlier.length === 0) return;
  pause(SETTLES_IN_MS);
  const session = readSession(context, context.caller.sessionId);
  const status = session && client.liveStatus?.read(session, context.env)?.status;
  if (!status || status === 'waiting') return;
  for (const form of openForms(context))
    if (!form.isHeld && earlier.includes(form.since)) endForm(context, client, form);
}
