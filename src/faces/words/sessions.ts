import type { Mark } from '../../domain/sessions/mark';
import { questionIn } from '../../domain/sessions/question';
import type { SessionRow } from '../../domain/sessions/rows';
import type { Quota } from '../../domain/sessions/usage';
import { formatDuration } from '../../domain/text/duration';
import { rowOf, trimmed } from '../../domain/text/visible';
import { millis } from '../../domain/time';

// Words that every face uses for sessions.

export const MARK_WORDS: Record<Mark, string> = {
  'needs-you': 'needs you',
  working: 'working',
  'on-its-work': 'on its work',
  parked: 'parked',
  done: 'done',
  idle: 'idle',
  errored: 'errored',
  ended: 'ended',
  stopped: 'stopped',
  unknown: 'unknown',
};

const WAIT_WORDS = { dialog: 'permission', form: 'question', turn: 'turn ended', report: 'waiting' } as const;

/** What kind of wait it is. Of several dialogs, the newest speaks for the session. */
export function waitWord({ wait, dialogs }: SessionRow): string | undefined {
  return wait ? (dialogs.at(-1)?.type ?? WAIT_WORDS[wait.type] ?? wait.type) : undefined;
}

/** A row finds a message's point in this much of its end. */
const ENDING = 2000;

/** The end of a message is where its point is. `…` stands for all that is left out around it. */
function pointOf(message: string, mayAsk: boolean): string {
  const whole = trimmed(message);
  const ending = whole.slice(-ENDING);
  const point = trimmed((mayAsk && questionIn(ending)) || ending.slice(ending.lastIndexOf('\n') + 1));
  const unstressed = (text: string): string => text.replaceAll('**', '').replace(/\s/g, '');
  const isStart = whole === ending && unstressed(ending).startsWith(unstressed(point));
  const isEnd = unstressed(ending).endsWith(unstressed(point));
  const row = rowOf(point);
  return `${isStart ? '' : '… '}${row}${isEnd || row.endsWith('…') ? '' : ' …'}`;
}

/** One line on what it waits for, or last said. */
export function gistOf({ message, wait }: SessionRow): string {
  const isDialog = wait?.type === 'dialog' || wait?.type === 'form';
  const text = isDialog ? rowOf(message) : pointOf(message, wait !== null);
  return wait && wait.options.length > 0 ? `${text} (${wait.options.join(' / ')})` : text;
}

/** What a mark means for this session, where the mark alone does not say. */
export function explain(session: SessionRow): string {
  const { mark, health, agentState, dismissed } = session;
  if (dismissed) return 'dismissed';
  if (mark === 'on-its-work') return 'waits on its own background work, not on you';
  if (mark === 'parked') return 'comes back later by itself';
  if (mark === 'stopped') return 'its workspace was stopped on purpose';
  if (mark === 'errored' && health === 'dead') return 'its process is gone, and it never reported an end';
  if (session.turnCheck === 'unread' && !session.message) return 'its last message was not found: look at its pane';
  if (session.turnCheck === 'unread') return 'not in English: set turnCheck.provider to chat, evaluate or off';
  if (mark === 'unknown') return agentState === null ? 'it has not reported' : 'it reported an end, but still runs';
  return gistOf(session);
}

export function describeQuota({ window, usedPercent, resetsAt }: Quota, now: number): string {
  const used = usedPercent === null ? 'unknown' : `${Math.round(usedPercent)}% used`;
  const resets = resetsAt === null ? '' : `, resets in ${formatDuration(Math.max(0, millis(resetsAt) - now))}`;
  return `${window.replace('five_hour', '5-hour').replace('seven_day', '7-day')} ${used}${resets}`;
}
