import type { Mark } from '../sessions/mark';
import { questionIn } from '../sessions/message';
import type { ReplyRow } from '../sessions/replies';
import type { SessionRow } from '../sessions/rows';
import type { Quota } from '../sessions/usage';
import { formatDuration } from '../text/duration';
import { rowOf, trimmed, visible } from '../text/visible';
import { millis } from '../time';

// Words that every face uses for sessions.

export function markWords(mark: Mark): string {
  return mark.replaceAll('-', ' ');
}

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

/** What a session's detail adds below its message, each under its label. */
export function notesOn({ sideTurn, refused = [] }: SessionRow): { label: string; text: string }[] {
  const refusals = refused.map(({ tool, text, reason }) => `${tool}: ${rowOf(text)}${reason && ` (${rowOf(reason)})`}`);
  return [
    {
      label: 'Since then, in a turn that you did not start',
      text: sideTurn?.isRunning ? 'It is at work.' : (sideTurn?.message ?? ''),
    },
    { label: 'Refused by auto mode, without asking you', text: refusals.join('\n') },
  ].filter(({ text }) => text !== '');
}

export function describeQuota({ window, usedPercent, resetsAt }: Quota, now: number): string {
  const used = usedPercent === null ? 'unknown' : `${Math.round(usedPercent)}% used`;
  const resets = resetsAt === null ? '' : `, resets in ${formatDuration(Math.max(0, millis(resetsAt) - now))}`;
  return `${window.replace('five_hour', '5-hour').replace('seven_day', '7-day')} ${used}${resets}`;
}

type Usage = { contextUsedPercent?: number | null | undefined; cost?: number | null | undefined };

export function hasUsage({ contextUsedPercent, cost }: SessionRow): boolean {
  return contextUsedPercent !== null || cost !== null;
}

/** What a session has used. A figure that was never reported is unknown, not zero. */
export function usageFigures({ contextUsedPercent: used, cost }: Usage): [context: string, cost: string] {
  return [used == null ? 'unknown' : `${Math.round(used)}%`, cost == null ? 'unknown' : `$${cost.toFixed(2)}`];
}

export function usageParts(session: Usage): string[] {
  const [context, cost] = usageFigures(session);
  return [`context ${context}`, `cost ${cost}`];
}

/** For a screen, which leaves out what was never reported. */
export function knownUsageParts(session: Usage): string[] {
  return usageParts(session).filter((part) => !part.endsWith('unknown'));
}

export function whereOf({ host, loc, project }: SessionRow): string {
  return visible(`${host} ${loc ?? project}`);
}

/** What a message calls a session. */
export function sessionName({ agent, project, host, loc }: SessionRow): string {
  return `the ${agent === 'other' ? '' : `${agent} `}session in ${project} on ${host}${loc ? ` (${loc})` : ''}`;
}

/** A reply may outlast its session. */
export function recipientName({ host }: ReplyRow, recipient: SessionRow | undefined): string {
  return recipient ? sessionName(recipient) : `a session on ${host}`;
}

export function clearedWords({ status, host }: ReplyRow, to = ''): string {
  if (status === 'delivered') return `Too late: the reply${to} was delivered. Send another to correct it.`;
  return status === 'cleared'
    ? `The reply${to} is cleared.`
    : `The reply${to} is taken back, unless ${host} has delivered it already.`;
}

/** What has become of a reply that is still listed. */
export function fateOfReply({ status, why, heldBack, host }: ReplyRow): string {
  if (status === 'clearing') return `Taken back, unless ${host} has delivered it already.`;
  if (!why) return 'Your reply is on its way. Its session takes it once no turn is running.';
  return `${heldBack ? 'Held back' : status === 'delivered' ? 'Delivered' : 'Undelivered'}: ${why}.`;
}
