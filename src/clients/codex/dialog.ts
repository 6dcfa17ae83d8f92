import type { DialogContent } from '../../../schemas/dialog';
import { mappingIn, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs/run';
import type { ClientDialog, Payload } from '../client';
import { changeOf, detailsOf, type FileChange, fileWith, presentText, questionsIn } from '../common/dialog-content';
import { MCP_FORM } from '../common/hook-protocol';
import { hasDaemon } from './home';
import { requestKindOf } from './requests';
import { planOf } from './transcript';

const FILE_HEADING = /^\*\*\* (?:Add|Update|Delete) File: (.*)$/m;

/** A file's text after the hunks of Codex's patch, which have no line numbers; nothing where one has no exact place. */
function patched(before: string, hunks: string): string | undefined {
  const lines = before.split('\n');
  const parts: string[][] = [];
  let done = 0;
  for (const hunk of hunks.replace(/\n$/, '').split(/\n(?=@@)/)) {
    const [first = '', ...rest] = hunk.split('\n');
    const rows = first.startsWith('@@') ? rest : [first, ...rest];
    const side = (other: string): string[] => rows.filter((row) => row[0] !== other).map((row) => row.slice(1));
    const [old, anchor] = [side('+'), /^@@ (.+)/.exec(first)?.[1]];
    const from = anchor === undefined ? done : lines.indexOf(anchor, done) + 1;
    if (old.length === 0 || (anchor && from === 0) || rows.some((row) => !/^(?:[ +-]|$)/.test(row))) return undefined;
    const at = lines.findIndex((_, start) => start >= from && old.every((line, row) => lines[start + row] === line));
    if (at < 0) return undefined;
    parts.push(lines.slice(done, at), side('-'));
    done = at + old.length;
  }
  return [...parts.flat(), ...lines.slice(done)].join('\n');
}

/** An update with the file's true lines, where they can be found. All else is shown as Codex wrote it. */
function fileInPatch(cwd: string, path: string, part: string): FileChange {
  const before = part.startsWith('*** Update') ? presentText(cwd, path) : undefined;
  const after = before && patched(before, part.slice(part.indexOf('\n') + 1));
  return before && after ? changeOf(cwd, path, before, after) : fileWith(cwd, path, part);
}

/** Codex's own patch format, file by file. Its lines are marked as a diff's are. */
function filesInPatch(patch: string, cwd: string): FileChange[] {
  const body = patch.replace(/\*\*\* End Patch\s*$/, '');
  return body.split(/^(?=\*\*\* \w+ File: )/m).flatMap((diff) => {
    const path = FILE_HEADING.exec(diff)?.[1];
    return path ? [fileInPatch(cwd, path, diff)] : [];
  });
}

/** What the hook's event tells. The daemon's request tells more, such as the lasting permission. */
function contentOf(payload: Payload): DialogContent {
  const input = mappingIn(payload.tool_input);
  const about = { tool: textIn(payload.tool_name), cwd: textIn(payload.cwd) };
  if (payload.hook_event_name === 'Stop') {
    // What the agent wrote around its plan may warn of something.
    const message = textIn(payload.last_assistant_message);
    const details = message ? detailsOf({ message }) : [];
    return { type: 'plan', ...about, tool: 'plan', plan: planOf(payload) ?? '', details };
  }
  if (about.tool === 'request_user_input' || about.tool === MCP_FORM)
    return { type: 'form', ...about, questions: questionsIn(input.questions) };
  if (typeof input.command !== 'string') return { type: 'permission', ...about, details: detailsOf(input) };
  const files = about.tool === 'apply_patch' ? filesInPatch(input.command, about.cwd) : [];
  const asked = files.length > 0 ? { files } : { command: input.command };
  return { type: 'permission', ...about, ...asked, details: detailsOf(input, ['command']) };
}

/** Codex hides a dialog while a hook waits, so the hook ends at once, and the answer goes through the daemon. */
export function codexDialog(payload: Payload, env: Environment, mayRunInDaemon: boolean): ClientDialog {
  const content = contentOf(payload);
  if (!mayRunInDaemon || !hasDaemon(env))
    return { content, whyNot: "its session runs without Codex's daemon, which is the only way to answer from outside" };
  if (content.type !== 'plan' && !requestKindOf(content.tool))
    return {
      content,
      whyNot: 'only commands, edits, MCP calls, forms and plans of Codex can be answered from outside',
    };
  return { content, link: () => (require('./link') as typeof import('./link')).linkDialog(content, payload, env) };
}
