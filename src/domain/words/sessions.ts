import type { Changes, Exchange } from '../../../schemas/session';
import type { Mark } from '../sessions/mark';
import { questionIn } from '../sessions/message';
import { isGone, type ReplyRow } from '../sessions/replies';
import type { SessionRow } from '../sessions/rows';
import type { Quota } from '../sessions/usage';
import { formatDuration } from '../text/duration';
import { cut, rowOf, trimmed, visible } from '../text/visible';
import { plural } from '../text/words';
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

function agoWords(time: string, now: number): string {
  return formatDuration(now - millis(time));
}

function callWords({ activity }: SessionRow): string {
  return activity ? `${activity.tool}${activity.summary && `: ${activity.summary}`}` : '';
}

/** Its latest tool call, or nothing. */
export function activityWords(session: SessionRow, now: number): string {
  const { activity } = session;
  if (!activity) return '';
  const age = agoWords(activity.since, now);
  return `${callWords(session)} (${activity.isRunning && !isGone(session) ? `running for ${age}` : `${age} ago`})`;
}

/** How it has failed or stalled, as a clause after its name. Empty where it has not. */
export function troubleOf(session: SessionRow, now: number): string {
  const { stalled, failure, mark, agentState } = session;
  const call = callWords(session);
  if (stalled?.cause === 'looping')
    return `has repeated one call for ${agoWords(stalled.since, now)}, with nothing changed: ${call}`;
  if (stalled) {
    const last = mark === 'on-its-work' ? ', waiting on its own background work' : call && `, since ${call}`;
    return `has been silent for ${agoWords(stalled.since, now)}${last}`;
  }
  if (!failure) return '';
  const { cause, error, waitedOn, resetsAt, goesOn } = failure;
  if (cause === 'crash') {
    const during = agentState === 'running' ? ` in a turn${call && `, after ${call}`}` : ' between turns';
    return `has crashed${waitedOn ? ` while it waited on you: ${rowOf(questionIn(waitedOn) ?? waitedOn)}` : during}`;
  }
  if (cause === 'error') return `has failed${error && `: ${rowOf(error)}`}`;
  if (!resetsAt)
    return `has met a rate limit, and its client does not say when that resets${error && `: ${rowOf(error)}`}`;
  if (millis(resetsAt) <= now) return 'met a rate limit, which has reset';
  return `has met a rate limit, which resets in ${formatDuration(millis(resetsAt) - now)}${goesOn ? ', when it goes on by itself' : ''}`;
}

/** The command that best gets a stuck session on. `named` is quoted for a shell already. */
export function waysOn({ failure, turn, noStop, noResume, noReply }: SessionRow, named: string): string {
  if (failure?.cause === 'crash') return `needs ${noResume ? 'dismiss' : 'resume'} ${named}`;
  if (failure?.goesOn) return `needs dismiss ${named}`;
  if (turn) return `needs ${noStop ? 'jump' : 'stop'} ${named}`;
  if (noReply) return `needs dismiss ${named}`;
  return `needs reply ${named} 'Go on.'${failure?.resetsAt ? ' --at-reset' : ''}`;
}

export function changesWords({ commits, files, added, removed, names }: Changes): string {
  const counts = `${commits > 0 ? `${plural(commits, 'commit')}, ` : ''}${plural(files, 'file')}`;
  if (files === 0) return commits > 0 ? counts : 'no file changed';
  const named = names.length > 0 ? `: ${names.join(', ')}${files > names.length ? ', …' : ''}` : '';
  return `${counts} +${added} −${removed}${named}`;
}

/** What a mark means for this session, where the mark alone does not say. */
export function explain(session: SessionRow, now: number): string {
  const { mark, agentState, dismissed, unread } = session;
  if (session.failure || session.stalled) return troubleOf(session, now).replace(/^has (been )?/, '');
  if (unread) return rowOf(unread.message);
  if (dismissed) return 'dismissed';
  if (session.wasStopped && mark === 'idle') return 'you stopped its turn';
  if (mark === 'working' && session.activity) return activityWords(session, now);
  if (mark === 'on-its-work') return 'waits on its own background work, not on you';
  if (mark === 'parked') return 'comes back later by itself';
  if (mark === 'stopped') return 'its workspace was stopped on purpose';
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

/** The exchanges that a session's detail does not show in another place, newest first. */
export function earlierExchanges(
  { exchanges = [], task, message, unread }: SessionRow & { exchanges?: Exchange[] },
  now: number,
): { label: string; text: string }[] {
  const shown = [task, message];
  const isShown = ({ by, text }: Exchange): boolean =>
    shown.includes(text) || (by === 'agent' && unread?.message.includes(text) === true);
  return exchanges
    .filter((each) => !isShown(each))
    .map(({ by, at, text }) => ({ label: `${by === 'person' ? 'You' : 'It'} said, ${agoWords(at, now)} ago`, text }))
    .reverse();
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
export function fateOfReply({ status, why, heldBack, host, order, when, notBefore }: ReplyRow): string {
  if (status === 'clearing') return `Taken back, unless ${host} has delivered it already.`;
  if (why) return `${heldBack ? 'Held back' : status === 'delivered' ? 'Delivered' : 'Undelivered'}: ${why}.`;
  if (order === 'stop') return 'The stop has not taken effect yet. It does by the next tool result at the latest.';
  if (order) return `It is listed until ${host} has started the session.`;
  if (when === 'next-turn') return 'Your note starts no turn. The session is told it in its next one.';
  const moment = notBefore
    ? 'once its limit has reset'
    : when
      ? 'with its next tool result'
      : 'once no turn is running';
  return `Your reply is on its way. Its session takes it ${moment}.`;
}

/** What a reply, a stop or a resume is called, after "your". */
export function replyName({ order }: Pick<ReplyRow, 'order'>, recipient: string): string {
  return `${order ? `${order} of` : 'reply to'} ${recipient}`;
}

/** What a list shows of a reply, a stop or a resume. */
export function textOfReply({ order, text }: ReplyRow): string {
  return order ? `${order === 'stop' ? 'Stop' : 'Resume'}${text && `: ${text}`}` : text;
}

/** What came of telling one session among several. Where it was refused, there is no `reply`. */
export interface Told extends Pick<SessionRow, 'id' | 'host' | 'task'> {
  name: string;
  reply: ReplyRow | null;
  refusal: string | null;
}

export function isTold({ reply }: Told): boolean {
  return reply !== null && reply.status !== 'undelivered';
}

/** What has become of a reply, a stop or a resume, whether or not it is still listed. */
export function outcomeOfReply(reply: ReplyRow): string {
  const { status, order } = reply;
  if (status === 'cleared') return order === 'stop' ? 'Its turn had ended by itself.' : 'It was taken back.';
  if (status !== 'delivered') return fateOfReply(reply);
  return order === 'stop'
    ? 'Its turn has stopped.'
    : order
      ? 'It was started again, in a new tmux window.'
      : 'Delivered.';
}

export function toldWords({ name, task, reply, refusal }: Told): string {
  return `T${name.slice(1)}${task && `, at “${cut(rowOf(task), 40)}”`}: ${reply ? outcomeOfReply(reply) : refusal}`;
}
