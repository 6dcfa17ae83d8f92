import { basename } from 'node:path';
import type { DialogContent } from '../../../schemas/dialog';
import type { Dialog } from '../../domain/sessions/transitions';
import { mappingIn, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs/run';
import type { ClientDialog, Payload } from '../client';
import { changeOf, detailsOf, presentText, questionsIn } from '../common/dialog-content';
import { callOf, dialogAbout, noticeDialog, toolCall } from '../common/hook-protocol';
import { callOfPermission, FORM_TOOL, PLAN_TOOL } from './call';

/** The event names only the plan's file. */
function planOf({ tool_input }: Payload, { GEMINI_PLANS_DIR: folder }: Environment): Partial<DialogContent> {
  const file = basename(textIn(mappingIn(tool_input).plan_filename));
  const plan = (folder && presentText(folder, file)) || '';
  return { plan, details: plan.trim() ? [] : detailsOf({ file }) };
}

/**
 * One agent runs no call while it has a dialog open. Beside a subagent, though, another call of the same tool may end.
 * So a dialog that tells no command then gets an input that no call has.
 */
export function announcedDialog(payload: Payload, hasSubagent: boolean): Dialog {
  if (payload.tool_name === FORM_TOOL) return dialogAbout(callOf(payload), 'form');
  if (payload.tool_name === PLAN_TOOL) return dialogAbout({ tool: PLAN_TOOL });
  const details = mappingIn(payload.details);
  const call = callOfPermission(details);
  if (hasSubagent && details.type !== 'exec') return dialogAbout(toolCall(call.tool ?? details.title, '', '', details));
  return call.tool ? dialogAbout(call) : noticeDialog(textIn(details.title) || textIn(payload.message));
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
  if (tool === PLAN_TOOL) return { content: { type: 'plan', tool, cwd, ...planOf(payload, env) } };
  if (tool === FORM_TOOL)
    return { content: { type: 'form', tool, cwd, questions: questionsIn(mappingIn(payload.tool_input).questions) } };
  // A form or a plan is announced a second time, with none of its content.
  if (details.type === FORM_TOOL || details.type === PLAN_TOOL) return undefined;
  return { content: permissionContent(details, cwd) };
}
