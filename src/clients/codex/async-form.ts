import { setTimeout as sleep } from 'node:timers/promises';
import type { DialogAnswer, DialogContent } from '../../../schemas/dialog';
import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import type { SessionEvent } from '../../domain/sessions/transitions';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs/run';
import { claimOnce } from '../../system/state/folder';
import type { ClientDialog, LinkedDialog, Payload } from '../client';
import { dialogAbout, toolCall } from '../common/hook-protocol';
import { speak } from './speak';

// `request_user_input_async` returns at once, and the daemon keeps no request for it. An answer is a message of the
// user's, in a tag that names its question.

const TAG = 'send_user_message_question_reply';
const RECORDED_WITHIN_MS = 2000;

function questionsOf({ tool_input }: Payload): Payload[] {
  return mappingsIn(mappingIn(tool_input).questions);
}

function questionId({ tool_name, tool_use_id }: Payload, at: number): string {
  return JSON.stringify([tool_name, tool_use_id, at]);
}

function isWellFormed({ title, options, ...rest }: Payload): boolean {
  const hasOptions = options == null || (Array.isArray(options) && options.length > 0);
  return hasOptions && Object.keys(rest).length === 0 && [title, options ?? []].flat().every((it) => textIn(it).trim());
}

/** Both of the call's events announce it, in case one is lost. Codex refuses a malformed call, after its first event. */
export function announcementOf(event: Payload): SessionEvent | undefined {
  if (event.hook_event_name === 'PreToolUse' && !questionsOf(event).every(isWellFormed)) return undefined;
  const unanswered = questionsOf(event).map((_, at) => questionId(event, at));
  const call = toolCall(event.tool_name, JSON.stringify([event.tool_use_id, event.tool_input]), event.agent_id);
  return unanswered.length > 0 ? { type: 'dialog', dialog: { ...dialogAbout(call, 'form'), unanswered } } : undefined;
}

/** Nothing for an ordinary prompt. Codex joins the messages that Esc sends at once, so there may be several tags. */
export function answersIn(prompt: string): SessionEvent | undefined {
  const lists = [...prompt.matchAll(new RegExp(`<${TAG}>\\s*(\\[.*?\\])\\s*</${TAG}>`, 'gs'))];
  const answers = lists.flatMap(([, list = '']) => mappingsIn(orNothing(() => JSON.parse(list))));
  const questions = answers.map(({ questionItemId }) => textIn(questionItemId));
  return prompt.includes(`<${TAG}>`) ? { type: 'answers', questions } : undefined;
}

function messageFor(event: Payload, { picks, note }: DialogAnswer): string {
  const answers = questionsOf(event).map(({ title }, at) => {
    const parts = [picks?.[at]?.join(', ') ?? 'I decline to answer.', at === 0 && note && `user_note: ${note}`];
    return { answer: parts.filter(Boolean).join('\n'), question: title, questionItemId: questionId(event, at) };
  });
  return `<${TAG}>\n${JSON.stringify(answers)}\n</${TAG}>`;
}

export function asyncForm(event: Payload, env: Environment): ClientDialog {
  const questions = questionsOf(event).map(({ title, options }) => ({
    question: textIn(title),
    header: '',
    multiSelect: false,
    options: [options ?? []].flat().map((label) => ({ label: textIn(label), description: '' })),
  }));
  const content: DialogContent = { type: 'form', tool: textIn(event.tool_name), cwd: textIn(event.cwd), questions };
  const link = async (): Promise<LinkedDialog> => {
    const call = [event.session_id, event.turn_id, event.tool_use_id, event.tool_input];
    if (!claimOnce(env, 'requests', fingerprint(call))) {
      // The job of the call's other event has it. If that one records it in time, this reason is never shown.
      await sleep(RECORDED_WITHIN_MS);
      throw new Error('nothing waits for an answer to it');
    }
    const respond = async (answer: DialogAnswer): Promise<string> => {
      await speak(textIn(event.agent_id) || textIn(event.session_id), messageFor(event, answer), env);
      return '';
    };
    // There is no connection to lose, and a hook tells of an answer in the pane.
    const never = new Promise<void>(() => {});
    return { content, respond, ended: never, lost: never, close() {} };
  };
  return { content, link };
}
