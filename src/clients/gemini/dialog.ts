import { basename } from 'node:path';
import type { DialogContent } from '../../../schemas/dialog';
import type { Dialog } from '../../domain/sessions/event';
import { redactedStart } from '../../domain/sessions/excerpt';
import { mappingIn, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs';
import type { ClientDialog, Payload } from '../client';
import { changeOf, detailsOf, presentText, questionsIn } from '../common/dialog-content';
import { dialogOf } from '../common/hook-protocol';
import { callOfPermission, FORM_TOOL, PLAN_TOOL } from './call';

/** The event names only the plan's file. */
function planOf({ tool_input }: Payload, { GEMINI_PLANS_DIR: folder }: Environment): string {
  const name = basename(textIn(mappingIn(tool_input).plan_filename));
  return (folder && presentText(folder, name)) || `It is in ${name}, which could not be read.`;
}

export function announcedDialog(payload: Payload, env: Environment): Dialog {
  if (payload.tool_name === FORM_TOOL) return dialogOf(payload, FORM_TOOL);
  if (payload.tool_name === PLAN_TOOL)
    return dialogOf({ tool_name: PLAN_TOOL, tool_input: { plan: planOf(payload, env) } }, FORM_TOOL);
  const details = mappingIn(payload.details);
  const call = callOfPermission(details);
  const target = textIn(details.command) || textIn(details.filePath) || textIn(details.prompt);
  const question = call.tool ? `Allow ${call.tool}?` : textIn(details.title) || textIn(payload.message);
  return { type: 'dialog', text: redactedStart(`${question} ${target}`.trim(), 2000), options: [], ...call };
}

function permissionContent(details: Payload, cwd: string): DialogContent {
  const about = { type: 'permission', tool: callOfPermission(details).tool ?? textIn(details.title), cwd } as const;
  if (details.type === 'exec') return { ...about, command: textIn(details.command) };
  if (details.type !== 'edit') return { ...about, details: detailsOf(details, ['type', 'title']) };
  const { filePath, originalContent, newContent } = details;
  return { ...about, files: [changeOf(cwd, textIn(filePath), textIn(originalContent), textIn(newContent))] };
}

export function geminiDialog(payload: Payload, env: Environment): ClientDialog | undefined {
  const [tool, cwd, details] = [textIn(payload.tool_name), textIn(payload.cwd), mappingIn(payload.details)];
  if (tool === PLAN_TOOL) return { content: { type: 'plan', tool, cwd, plan: planOf(payload, env) } };
  if (tool === FORM_TOOL)
    return { content: { type: 'form', tool, cwd, questions: questionsIn(mappingIn(payload.tool_input).questions) } };
  // A form or a plan is announced a second time, with none of its content.
  if (details.type === FORM_TOOL || details.type === PLAN_TOOL) return undefined;
  return { content: permissionContent(details, cwd) };
}
