import { resolve } from 'node:path';
import type { DialogContent } from '../../../schemas/dialog';
import { mappingIn, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs';
import type { ClientDialog, Payload } from '../client';
import { detailsOf, type FileChange, questionsIn } from '../common/dialog-content';
import { hasDaemon } from './home';
import { REQUEST_KINDS } from './requests';
import { planOf } from './transcript';

const FILE_HEADING = /^\*\*\* (?:Add|Update|Delete) File: (.*)$/m;

/** Codex's own patch format, file by file. Its lines are marked as a diff's are. */
function filesInPatch(patch: string, cwd: string): FileChange[] {
  const body = patch.replace(/\*\*\* End Patch\s*$/, '');
  return body.split(/^(?=\*\*\* \w+ File: )/m).flatMap((diff) => {
    const path = FILE_HEADING.exec(diff)?.[1];
    return path ? [{ path: resolve(cwd, path), diff }] : [];
  });
}

/** What the hook's event tells. The daemon's request tells more, such as the lasting permission. */
function contentOf(payload: Payload): DialogContent {
  const input = mappingIn(payload.tool_input);
  const about = { tool: textIn(payload.tool_name), cwd: textIn(payload.cwd) };
  if (payload.hook_event_name === 'Stop') return { type: 'plan', ...about, tool: 'plan', plan: planOf(payload) };
  if (about.tool === 'request_user_input') return { type: 'form', ...about, questions: questionsIn(input.questions) };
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
  if (content.type !== 'plan' && !REQUEST_KINDS.has(content.tool))
    return { content, whyNot: 'only commands, edits, forms and plans of Codex can be answered from outside' };
  return { content, link: () => (require('./link') as typeof import('./link')).linkDialog(content, payload, env) };
}
