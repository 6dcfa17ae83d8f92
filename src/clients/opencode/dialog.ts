import { writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { DialogAnswer, DialogContent } from '../../../schemas/dialog';
import { hasOnly, mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import { type ClientDialog, DialogEnded, type Payload } from '../client';
import { changeOf, detailsOf, type FileChange, fileWith, presentText, questionsIn } from '../common/dialog-content';
import { CHANNEL, FORM_TOOL } from './names';

// Only the plugin can call OpenCode's server.

/** A POST to the server of OpenCode 1. For OpenCode 2 the plugin makes the call that does the same. */
export interface Call {
  url: string;
  body?: object;
}

const ANSWER_WITHIN_MS = 10_000;

/** Has the plugin make the call, and throws unless OpenCode took it. The hook has nothing to print then. */
async function callOpencode(call: Call): Promise<string> {
  const socket = new Socket({ fd: CHANNEL });
  socket.setTimeout(ANSWER_WITHIN_MS, () => socket.destroy(new Error('OpenCode did not say that it took the answer')));
  socket.write(`${JSON.stringify(call)}\n`);
  const status = (await text(socket)).trim();
  if (status === '404') throw new DialogEnded();
  if (status !== '200') throw new Error(`OpenCode did not take the answer (${status || 'it has gone'})`);
  return '';
}

function isForm({ type }: Payload): boolean {
  return type === 'question.asked';
}

function textsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.map(textIn) : [];
}

/** OpenCode takes off the indentation that all lines of a diff share. The file tells what it was. */
function reindented(hunks: string, before: string): string {
  const rows = hunks.split('\n');
  const old = rows.filter((row) => /^[ -]/.test(row));
  const inked = old.findIndex((row) => row.slice(1).trim() !== '');
  const start = Number(/^@@ -(\d+)/.exec(hunks)?.[1]) - 1;
  const [given, line] = [old[inked]?.slice(1).trimEnd(), before.split('\n')[start + inked]?.trimEnd()];
  const indent = given && line?.endsWith(given) ? line.slice(0, -given.length) : '';
  if (!/^[ \t]+$/.test(indent)) return hunks;
  return rows.map((row) => (/^[ +-]./.test(row) ? row.charAt(0) + indent + row.slice(1) : row)).join('\n');
}

function fileOf(cwd: string, path: string, diff: unknown): FileChange | undefined {
  const firstHunk = textIn(diff).search(/^@@ /m);
  if (path === '' || firstHunk < 0) return undefined;
  return fileWith(cwd, path, reindented(textIn(diff).slice(firstHunk), presentText(cwd, path) ?? ''));
}

/** One file of a patch. It comes with all of its old text, which must not reach the store. */
function patchedFile(cwd: string, { filePath, before, after, diff, patch, type, movePath }: Payload): FileChange {
  const path = textIn(filePath);
  const hasTexts = typeof before === 'string' && typeof after === 'string';
  const file = hasTexts
    ? changeOf(cwd, path, before, after)
    : (fileOf(cwd, path, diff ?? patch) ?? fileWith(cwd, path, ''));
  const heading = type === 'delete' ? 'deleted file\n' : movePath ? `rename to ${JSON.stringify(movePath)}\n` : '';
  return { ...file, diff: heading + file.diff };
}

/** A file as OpenCode 2 gives it, in the terms of OpenCode 1. Only the head of its patch names where it moves from. */
function asInVersion1(cwd: string, given: Payload): Payload {
  const { file, patch, status } = given;
  if (typeof file !== 'string') return given;
  const filePath = /^Index: (\/.*)\n/.exec(textIn(patch))?.[1] ?? file;
  const movePath = resolve(cwd, file) === resolve(cwd, filePath) ? undefined : resolve(cwd, file);
  return { filePath, patch, movePath, type: status === 'deleted' ? 'delete' : status };
}

/** An edit has one file with its `diff`, and a patch has several `files`. */
function askedOf(metadata: Payload, cwd: string): Partial<DialogContent> {
  const { command, filepath, diff, files } = metadata;
  if (typeof command === 'string') return { command, details: detailsOf(metadata, ['command']) };
  const patched = mappingsIn(files).map((file) => asInVersion1(cwd, file));
  const rest = (...shown: string[]): DialogContent['details'] => detailsOf(metadata, ['filepath', 'diff', ...shown]);
  if (patched.length > 0 && patched.every(({ filePath }) => typeof filePath === 'string'))
    return { files: patched.map((file) => patchedFile(cwd, file)), details: rest('files') };
  const file = files ? undefined : fileOf(cwd, textIn(filepath), diff);
  return file ? { files: [file], details: rest() } : { details: detailsOf(metadata) };
}

/** A permission for an MCP tool is named `SERVER_TOOL`. A few of OpenCode's own look the same. */
const MCP_TOOL = /^(?!(external_directory|doom_loop|plan_\w+|apply_patch|workflow_tool_approval)$)[\w-]+_[\w-]+$/;

function permissionOf(request: Payload, cwd: string): DialogContent {
  const { action, resources, save, input, message } = request;
  const { permission = action, patterns = resources, always = save } = request;
  const tool = textIn(permission);
  const metadata = mappingIn(request.metadata);
  // OpenCode 2 names only the programs of a command. The call's input has all of it.
  const call = metadata.files || metadata.input ? {} : mappingIn(input);
  const asked = askedOf({ ...call, ...metadata, ...(message ? { message } : {}) }, cwd);
  const covered = textsIn(patterns).join('\n');
  const isShown = asked.files !== undefined || covered === asked.command;
  const details = [...(isShown ? [] : [{ name: 'applies to', value: covered }]), ...(asked.details ?? [])];
  const granted = textsIn(always).map((pattern) => (pattern === '*' ? `every use of ${tool}` : `${tool}(${pattern})`));
  const scope = action ? 'in this project from now on' : "in this folder's sessions until OpenCode restarts";
  const lasting = granted.map((what) => `Allow ${what}, ${scope}`);
  const { workdir, ...given } = { ...call, ...metadata };
  const isPlainCommand = /^(bash|shell)$/.test(tool) && hasOnly(given, 'command description timeout background');
  const rulesApply = isPlainCommand ? 'command' : MCP_TOOL.test(tool) ? 'tool' : undefined;
  const folder = isPlainCommand ? resolve(cwd, textIn(workdir)) : cwd;
  return { type: 'permission', tool, cwd: folder, ...asked, details, rulesApply, always: lasting };
}

/** A field of a form of OpenCode 2, as a question. */
function questionOf({ key, title = key, description = title, url, type, options, custom }: Payload): Payload {
  const question = url ? `${description}\n${url}` : description;
  return { question, header: title, multiple: type === 'multiselect', options, custom: custom ?? !options };
}

function formOf({ questions, fields, title, metadata }: Payload, cwd: string): DialogContent {
  const { kind, message } = mappingIn(metadata);
  const all = fields ? mappingsIn(fields).map(questionOf) : mappingsIn(questions);
  const given = all.map((question): Payload => ({ ...question, multiSelect: question.multiple }));
  const about = fields && kind !== 'question' ? { details: detailsOf({ title, message: textIn(message) }) } : {};
  const asked = questionsIn(given).map((each, at) =>
    given[at]?.custom === false ? { ...each, onlyOptions: true } : each,
  );
  return { type: 'form', tool: FORM_TOOL, cwd, questions: asked, ...about };
}

function callFor(payload: Payload, { decision, note, always, picks, stop }: DialogAnswer): Call {
  const id = encodeURIComponent(textIn(mappingIn(payload.properties).id));
  if (isForm(payload) && decision !== 'allow') return { url: `/question/${id}/reject` };
  if (isForm(payload)) return { url: `/question/${id}/reply`, body: { answers: picks } };
  const url = `/permission/${id}/reply`;
  if (decision === 'allow') return { url, body: { reply: always ? 'always' : 'once' } };
  // A rejection with no message ends the turn.
  return { url, body: { reply: 'reject', message: stop ? undefined : note || 'The person said no.' } };
}

/** The dialog stays usable in the pane while its hook waits. */
export function opencodeDialog(payload: Payload): ClientDialog {
  const content = (isForm(payload) ? formOf : permissionOf)(mappingIn(payload.properties), textIn(payload.cwd));
  if (payload.has_channel !== true) return { content, whyNot: 'it was not reported by our plugin' };
  // Other forms than the agent's questions have fields of any type, which picks cannot fill.
  if (content.type === 'form' && content.details) return { content, whyNot: 'only its pane can fill in this form' };
  return {
    content,
    dropsNoteOfAllow: true,
    endsTurn: !payload.child_id,
    dropsNoteOfDenial: isForm(payload),
    // The plugin keeps back later events until it hears this, so that none overtakes the dialog.
    onWaiting: () => writeSync(CHANNEL, '{}\n'),
    respond: (answer) => callOpencode(callFor(payload, answer)),
  };
}
