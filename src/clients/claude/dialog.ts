import type { DialogAnswer, DialogContent } from '../../../schemas/dialog';
import { isToolRule } from '../../domain/allow/rule';
import { hasOnly, mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs/run';
import type { ClientDialog, Payload } from '../client';
import { changeOf, detailsOf, editOf, presentText, questionsIn, type Replacement } from '../common/dialog-content';
import { planModes } from './modes';

const NOT_WAITING = 'no hook waits for its answer yet; if that lasts, run `needs setup claude` on its host';
const later = () => require('./elicitation') as typeof import('./elicitation');
const PLACES: Record<string, string> = {
  session: 'for this session',
  localSettings: "in this project's local settings",
  projectSettings: "in this project's shared settings",
  userSettings: 'in your settings, for every project',
};

/** Words for a lasting permission. An unknown form is shown as JSON, as it may grant more than the pane offers. */
function describeGrant(suggestion: Payload): string {
  const { type, rules, behavior, directories, mode, destination } = suggestion;
  const place = PLACES[textIn(destination)];
  const named = mappingsIn(rules).map(({ toolName, ruleContent }) =>
    ruleContent ? `${toolName}(${ruleContent})` : `every use of ${toolName}`,
  );
  if (place && type === 'addRules' && behavior === 'allow') return `Allow ${named.join(', ')}, ${place}`;
  if (place && type === 'addDirectories') return `Give access to ${[directories].flat().join(', ')}, ${place}`;
  if (place && type === 'setMode') return `Switch to the permission mode ${mode}, ${place}`;
  return JSON.stringify(suggestion);
}

/** Nothing for an edit with a key that we do not know, which must not be allowed unseen. */
function replacementIn(edit: Payload): Replacement | undefined {
  const { old_string: old, new_string: replacement, replace_all, ...rest } = edit;
  if (typeof old !== 'string' || typeof replacement !== 'string' || Object.keys(rest).length > 0) return undefined;
  return { old, replacement, isEverywhere: replace_all === true || replace_all === 'true' };
}

function askedOf(tool: string, input: Payload, cwd: string): Partial<DialogContent> {
  const { command, file_path: path, old_string, new_string, replace_all, edits, content } = input;
  if (typeof command === 'string') return { command, details: detailsOf(input, ['command']) };
  if (typeof path !== 'string') return { details: detailsOf(input) };
  const given =
    tool === 'Edit' ? [{ old_string, new_string, replace_all }] : tool === 'MultiEdit' ? mappingsIn(edits) : [];
  const replacements = given.flatMap((each) => replacementIn(each) ?? []);
  if (given.length > 0 && replacements.length === given.length) {
    const shown = tool === 'Edit' ? ['old_string', 'new_string', ...(replace_all ? [] : ['replace_all'])] : ['edits'];
    return { files: [editOf(cwd, path, replacements)], details: detailsOf(input, ['file_path', ...shown]) };
  }
  const before = tool === 'Write' && typeof content === 'string' ? presentText(cwd, path) : undefined;
  if (before === undefined) return { details: detailsOf(input) };
  return { files: [changeOf(cwd, path, before, textIn(content))], details: detailsOf(input, ['file_path', 'content']) };
}

function contentOf(payload: Payload, env: Environment): DialogContent {
  const input = mappingIn(payload.tool_input);
  const about = { tool: textIn(payload.tool_name), cwd: textIn(payload.cwd) };
  if (about.tool === 'AskUserQuestion') return { type: 'form', ...about, questions: questionsIn(input.questions) };
  if (about.tool === 'ExitPlanMode') {
    const plan = textIn(input.plan);
    const details = detailsOf(input, ['plan', ...(plan.trim() ? ['planFilePath'] : [])]);
    return { type: 'plan', ...about, plan, details, modes: planModes(payload, env) };
  }
  const always = mappingsIn(payload.permission_suggestions).map(describeGrant);
  const isPlainCommand = about.tool === 'Bash' && hasOnly(input, 'command description timeout run_in_background');
  const rulesApply = isToolRule([about.tool]) ? 'tool' : isPlainCommand ? 'command' : undefined;
  return { type: 'permission', ...about, ...askedOf(about.tool, input, about.cwd), rulesApply, always };
}

/** The answers are filed under the client's own questions, as our copy of a question may have a mask in it. */
function formAnswers(input: Payload, { picks = [], note }: DialogAnswer): object {
  const questions = questionsIn(input.questions);
  const answers = Object.fromEntries(questions.map(({ question }, at) => [question, picks[at]?.join(', ')]));
  const annotations = note ? { [questions[0]?.question ?? '']: { notes: note } } : undefined;
  return { ...input, answers, annotations };
}

function decisionOf(payload: Payload, type: DialogContent['type'], answer: DialogAnswer): object {
  if (answer.decision === 'deny')
    return { behavior: 'deny', message: answer.note || 'The person said no.', interrupt: answer.stop };
  if (type === 'form') return { behavior: 'allow', updatedInput: formAnswers(mappingIn(payload.tool_input), answer) };
  // With no mode, an approved plan would go on in acceptEdits.
  const setMode = { type: 'setMode', mode: answer.mode ?? 'default', destination: 'session' };
  if (type === 'plan') return { behavior: 'allow', updatedInput: {}, updatedPermissions: [setMode] };
  return { behavior: 'allow', ...(answer.always && { updatedPermissions: payload.permission_suggestions }) };
}

/** The dialog stays usable in the pane while its PermissionRequest hook waits, and the hook's output answers it. */
export function claudeDialog(payload: Payload, env: Environment, isPrintMode: boolean): ClientDialog | undefined {
  if (payload.hook_event_name === 'Notification') return undefined;
  const form = payload.hook_event_name === 'Elicitation' ? later().claudeForm(payload) : undefined;
  const content = form?.content ?? contentOf(payload, env);
  // A form is announced a moment before its PermissionRequest.
  if (payload.hook_event_name === 'PreToolUse') return { content, whyNot: NOT_WAITING };
  if (isPrintMode) return { content, whyNot: 'it is in print mode, where waiting would stall the run' };
  if (form) return form;
  return {
    content,
    // Subagents run in the background unless that is switched off, and the event does not say which kind it is.
    isHiddenWhileHookWaits: Boolean(payload.agent_id) && env.CLAUDE_CODE_DISABLE_BACKGROUND_TASKS !== '1',
    dropsNoteOfAllow: content.type !== 'form',
    endsTurn: !payload.agent_id,
    respond(answer) {
      const decision = decisionOf(payload, content.type, answer);
      return JSON.stringify({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } });
    },
  };
}
