import type { Session } from '../../../schemas/session';
import { orNothing } from '../../domain/errors';
import { reportedAt, type SessionEvent } from '../../domain/sessions/transitions';
import { mappingIn, textIn } from '../../domain/shape/values';
import { millis, SECOND } from '../../domain/time';
import { endOfFile } from '../../system/files/end-of-file';
import type { Environment } from '../../system/programs/run';
import { tmux } from '../../system/programs/tmux';
import type { LiveStatus, Payload } from '../client';
import { lastEntries, lastSaid, textOfContent } from '../common/transcript';

// The transcript is undocumented. It is lines of JSON, of which messages and the screen's notices have a `type`.

const MOST_BYTES = 512 * 1024;
const NO_TEXT = '[no response text]';

interface Ending {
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

function lastLines(path: string): string[] {
  return orNothing(() => endOfFile(path, MOST_BYTES)?.toString().split('\n')) ?? [];
}

/** A hook that continues a turn has its reason sent as a prompt, just after a warning with the same words. */
export function isFromHook(prompt: string, path: string): boolean {
  const warning = `"content":${JSON.stringify(`Agent execution blocked: ${prompt}`)}`;
  const lines = lastLines(path);
  return lines.slice(lines.findLastIndex(endingIn) + 1).some((line) => line.includes(warning));
}

/** A message is written again whenever one of its calls moves on, and a tool's result is the user's. */
export function saidBefore(path: string): string | undefined {
  const seen = new Set<unknown>();
  return lastSaid(lastEntries(path), ({ id, type, content }) => {
    const text = textOfContent(content);
    if (text.trim() === '' || seen.has(id)) return undefined;
    seen.add(id);
    return type === 'gemini' ? { by: 'agent', text } : type === 'user' ? { by: 'person', text } : undefined;
  });
}

/** The last message of a transcript, or the notice after it that cut the turn short. */
export function endingOf(path: string): Ending | undefined {
  return endingIn(lastLines(path).findLast(endingIn) ?? '');
}

/**
 * `AfterAgent` also fires for a turn that failed, so the transcript decides. The event's text is all that the turn
 * said, including questions that have been answered since.
 */
export function turnEndOf({ prompt_response, transcript_path }: Payload): SessionEvent {
  const whole = textIn(prompt_response).trim().replace(NO_TEXT, '');
  const ending = endingOf(textIn(transcript_path));
  if (ending?.type === 'failed') return { type: 'report', state: 'failed', text: ending.text };
  const text = (ending?.type === 'gemini' && whole.endsWith(ending.text) && ending.text) || whole;
  const isTextMissing = text === '' && ending?.type !== 'gemini';
  return { type: 'turn-end', turn: { text, isTextMissing, tasks: undefined, hasCrons: false } };
}

// An approval, a No and Esc fire no hook. Gemini CLI shows its state in the terminal's title, though, and
// notes in its transcript that a turn was cut short.

const TITLES: [RegExp, LiveStatus['status']][] = [
  [/^✋ +Action Required/, 'waiting'],
  [/^◇ +Ready/, 'idle'],
  [/^[✦⏲] /, 'busy'],
];
/** A dialog is drawn only after its hooks have ended, so for this long the title may not show it yet. */
const DRAWN_WITHIN = 5 * SECOND;

function statusInTitle({ pane }: Session, env: Environment): LiveStatus['status'] {
  if (!pane?.socket) return undefined;
  const { stdout } = tmux(pane.socket, ['display-message', '-p', '-t', pane.paneId, '#{pane_title}'], env);
  return TITLES.find(([pattern]) => pattern.test(stdout ?? ''))?.[1];
}

/** Nothing where neither tells, so that what the hooks reported stands. */
export function geminiStatus(session: Session, env: Environment): LiveStatus | undefined {
  // Between turns nothing happens without a hook.
  if (session.state !== 'running' && !session.dialog) return undefined;
  // A title does not say when it changed. The time of the last report stands in, as it is the same at every look.
  const about = { sessionId: session.id, waitingFor: '', at: millis(reportedAt(session)) };
  const status = statusInTitle(session, env);
  if (status === 'waiting') return { ...about, status, waitingFor: 'input needed' };
  if (status === 'busy')
    return session.dialog && Date.now() - about.at < DRAWN_WITHIN ? undefined : { ...about, status };
  const { type, at = 0, text } = endingOf(session.statusFile ?? '') ?? {};
  if ((type === 'cancelled' || type === 'failed') && at >= about.at)
    return { ...about, status: 'idle', at, hasFailed: type === 'failed', error: text };
  return status && Date.now() - about.at >= DRAWN_WITHIN ? { ...about, status } : undefined;
}
