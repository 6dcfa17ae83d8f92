import { tookTheirDefault } from '../../domain/history/new-defaults';
import { CAUSES } from '../../domain/sessions/fleet';
import type { Mark } from '../../domain/sessions/mark';
import { questionIn } from '../../domain/sessions/question';
import type { Status } from '../../domain/sessions/roll-up';
import { isUnchecked, type SessionRow } from '../../domain/sessions/rows';
import type { Quota } from '../../domain/sessions/usage';
import { formatDuration } from '../../domain/text/duration';
import { plural } from '../../domain/text/words';
import { millis } from '../../domain/time';

// Words that every face uses for the roll-up.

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

/** The end of a message is where its point is; a dialog says it first. */
export function gistOf({ message, wait }: SessionRow): string {
  const lines = message.split('\n').filter((line) => line.trim() !== '');
  const isDialog = wait?.type === 'dialog' || wait?.type === 'form';
  const text = ((isDialog ? lines[0] : (wait && questionIn(message)) || lines.at(-1)) ?? '').trim();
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

/** The causes that the headline names, as no count of sessions or records covers them. */
const UNCOUNTED = [
  'hooks-cannot-run',
  'peer-never-synced',
  'peer-stale',
  'host-silent',
  'host-blind',
  'record-in-transit',
];

/** Why "all clear" cannot be said, apart from what needs the person. */
function doubtsOf({ sessions, unreadable, blindSpots }: Status): string[] {
  const errored = sessions.filter(({ mark }) => mark === 'errored').length;
  const unchecked = sessions.filter(isUnchecked).length;
  const dismissed = sessions.filter(({ hidesDialog }) => hidesDialog).length;
  // A peer that is away is listed among the unreadable too.
  const peersAway = blindSpots.filter(({ cause }) => cause === 'peer-unreachable').length;
  const unread = unreadable.length - peersAway;
  const others = blindSpots.filter(({ cause }) => UNCOUNTED.includes(cause));
  return [
    errored > 0 && `${plural(errored, 'session')} errored`,
    unchecked > 0 && `${plural(unchecked, 'session')} could not be checked`,
    peersAway > 0 && `${plural(peersAway, 'peer')} out of reach`,
    unread > 0 && `${plural(unread, 'record')} could not be read`,
    dismissed > 0 && `${plural(dismissed, 'open dialog')} dismissed`,
    others.length > 0 && `we cannot see all: ${[...new Set(others.map(({ cause }) => CAUSES[cause]))].join(', ')}`,
  ].filter((doubt) => doubt !== false);
}

/** Never "all clear": that is said of the whole fleet alone. */
function projectHeadline(
  { needsYou, blindSpots, snoozed }: Status,
  { project, elsewhere }: NonNullable<Status['filter']>,
): string {
  const here = needsYou === 0 ? 'No asks' : `${needsYou === 1 ? '1 thing needs' : `${needsYou} things need`} you`;
  const others = elsewhere.needsYou > 0 ? `; ${elsewhere.needsYou} in other projects` : '';
  const unseen = blindSpots.length > 0 ? `; ${plural(blindSpots.length, 'blind spot')}` : '';
  return `${here} in ${project}${snoozed.length > 0 ? `; ${snoozed.length} snoozed` : ''}${others}${unseen}.`;
}

function answerOf(status: Status): string {
  const { needsYou, allClear, storeMissing } = status;
  if (storeMissing) return 'Cannot tell: the store is missing. The first ask or hook creates it.';
  if (status.filter) return projectHeadline(status, status.filter);
  if (allClear) return 'All clear: nothing needs you.';
  const doubts = doubtsOf(status).join(', ');
  const snoozed = status.snoozed.length > 0 ? `; ${status.snoozed.length} snoozed` : '';
  if (needsYou === 0 && snoozed) return `No asks for now${snoozed}${doubts && `; ${doubts}`}.`;
  if (needsYou === 0) return `No asks, but ${doubts}.`;
  return `${needsYou === 1 ? '1 thing needs' : `${needsYou} things need`} you${snoozed}${doubts && `; ${doubts}`}.`;
}

/** The answer, in one line. */
export function headlineOf(status: Status): string {
  const { length } = status.defaulted;
  return length > 0 ? `${answerOf(status)} ${tookTheirDefault(length)}.` : answerOf(status);
}

export function describeQuota({ window, usedPercent, resetsAt }: Quota, now: number): string {
  const used = usedPercent === null ? 'unknown' : `${Math.round(usedPercent)}% used`;
  const resets = resetsAt === null ? '' : `, resets in ${formatDuration(Math.max(0, millis(resetsAt) - now))}`;
  return `${window.replace('five_hour', '5-hour').replace('seven_day', '7-day')} ${used}${resets}`;
}
