import { orNothing } from '../../domain/errors';
import type { SessionEvent } from '../../domain/sessions/event';
import { mappingIn, textIn } from '../../domain/shape/values';
import type { Payload } from '../client';
import { endOfFile } from '../common/end-of-file';

// The transcript is undocumented. It is lines of JSON, of which messages and the screen's notices have a `type`.

const MOST_BYTES = 512 * 1024;
const NO_TEXT = '[no response text]';

export interface Ending {
  type: 'user' | 'gemini' | 'cancelled' | 'failed';
  text: string;
  at: number;
}

function endingIn(line: string): Ending | undefined {
  const { type, content, timestamp } = mappingIn(orNothing(() => JSON.parse(line)));
  const said = { text: textIn(content).trim(), at: Date.parse(textIn(timestamp)) };
  if (type === 'user' || type === 'gemini') return { type, ...said };
  if (type === 'info' && said.text === 'Request cancelled.') return { type: 'cancelled', ...said };
  return type === 'error' && said.text.startsWith('[API Error') ? { type: 'failed', ...said } : undefined;
}

/** The last message of a transcript, or the notice after it that cut the turn short. */
export function endingOf(path: string): Ending | undefined {
  const lines = orNothing(() => endOfFile(path, MOST_BYTES)?.toString().split('\n'));
  return endingIn(lines?.findLast(endingIn) ?? '');
}

/** The event is the same for a turn that failed. It joins all that was said, with questions that are settled by now. */
export function turnEndOf({ prompt_response, transcript_path }: Payload): SessionEvent {
  const whole = textIn(prompt_response).trim().replace(NO_TEXT, '');
  const ending = endingOf(textIn(transcript_path));
  if (ending?.type === 'failed') return { type: 'report', state: 'failed', text: ending.text };
  const text = (ending?.type === 'gemini' && whole.endsWith(ending.text) && ending.text) || whole;
  const isTextMissing = text === '' && ending?.type !== 'gemini';
  return { type: 'turn-end', turn: { text, isTextMissing, tasks: undefined, hasCrons: false } };
}
