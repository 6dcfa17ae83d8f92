import { resolve } from 'node:path';
import type { DialogAnswer, DialogContent } from '../../../schemas/dialog';
import type { Dialog } from '../../domain/sessions/event';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import type { ClientDialog, Payload } from '../client';
import { detailsOf, questionsIn } from '../common/dialog-content';
import { dialogOf } from '../common/hook-protocol';
import { type Call, callOpencode, sayRecorded } from './channel';

const FORM_TOOL = 'question';

function isForm({ type }: Payload): boolean {
  return type === 'question.asked';
}

function textsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.map(textIn) : [];
}

export function announcedDialog(payload: Payload): Dialog {
  const { permission, patterns, metadata, questions } = mappingIn(payload.properties);
  if (isForm(payload)) return dialogOf({ tool_name: FORM_TOOL, tool_input: { questions } }, FORM_TOOL);
  const command = textIn(mappingIn(metadata).command) || textsIn(patterns).join(', ');
  return dialogOf({ tool_name: textIn(permission) || 'a tool', tool_input: { command } }, '');
}

/** An edit has one file with its `diff`. A patch has several `files`, which are shown as they come. */
function askedOf(metadata: Payload, cwd: string): Partial<DialogContent> {
  const { command, filepath, diff, files } = metadata;
  if (typeof command === 'string') return { command, details: detailsOf(metadata, ['command']) };
  const firstHunk = textIn(diff).search(/^@@ /m);
  if (typeof filepath !== 'string' || firstHunk < 0 || files) return { details: detailsOf(metadata) };
  return {
    files: [{ path: resolve(cwd, filepath), diff: textIn(diff).slice(firstHunk) }],
    details: detailsOf(metadata, ['filepath', 'diff']),
  };
}

function permissionOf({ permission, patterns, metadata, always }: Payload, cwd: string): DialogContent {
  const tool = textIn(permission);
  const asked = askedOf(mappingIn(metadata), cwd);
  const covered = textsIn(patterns).join('\n');
  const isShown = asked.files !== undefined || covered === asked.command;
  return {
    type: 'permission',
    tool,
    cwd,
    ...asked,
    details: [...(isShown ? [] : [{ name: 'applies to', value: covered }]), ...(asked.details ?? [])],
    always: textsIn(always).map(
      (pattern) =>
        `Allow ${pattern === '*' ? `every use of ${tool}` : `${tool}(${pattern})`}, in this folder's sessions until OpenCode restarts`,
    ),
  };
}

function formOf({ questions }: Payload, cwd: string): DialogContent {
  const asked = mappingsIn(questions).flatMap((question) =>
    questionsIn([{ ...question, multiSelect: question.multiple }]).map((each) =>
      question.custom === false ? { ...each, onlyOptions: true } : each,
    ),
  );
  return { type: 'form', tool: FORM_TOOL, cwd, questions: asked };
}

function callFor(payload: Payload, { decision, note, always, picks }: DialogAnswer): Call {
  const id = encodeURIComponent(textIn(mappingIn(payload.properties).id));
  if (isForm(payload))
    return decision === 'allow'
      ? { url: `/question/${id}/reply`, body: { answers: picks } }
      : { url: `/question/${id}/reject` };
  // A rejection with no message would end the turn.
  const denial = { reply: 'reject', message: note || 'The person said no.' };
  return {
    url: `/permission/${id}/reply`,
    body: decision === 'allow' ? { reply: always ? 'always' : 'once' } : denial,
  };
}

/** The dialog stays usable in the pane while its hook waits. */
export function opencodeDialog(payload: Payload): ClientDialog {
  const content = (isForm(payload) ? formOf : permissionOf)(mappingIn(payload.properties), textIn(payload.cwd));
  if (payload.has_channel !== true) return { content, whyNot: 'it was not reported by our plugin' };
  return {
    content,
    dropsNoteOfAllow: true,
    dropsNoteOfDenial: isForm(payload),
    onHeld: sayRecorded,
    async respond(answer) {
      await callOpencode(callFor(payload, answer));
      return '';
    },
  };
}
