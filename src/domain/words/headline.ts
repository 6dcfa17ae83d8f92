import { unpairedSentence, unverifiedSentence } from '../proof';
import { tookTheirDefault } from '../rulings/defaults';
import { type Status, totalOf } from '../sessions/roll-up';
import { CAUSES, isUnchecked } from '../sessions/rows';
import { plural } from '../text/words';

/** The causes that the headline names, as no count of sessions or records covers them. */
const UNCOUNTED = [
  'hooks-cannot-run',
  'peer-never-synced',
  'peer-stale',
  'host-silent',
  'host-blind',
  'host-version',
  'record-in-transit',
  'scan-overdue',
  'reply-undelivered',
  'reply-held-back',
  'clear-too-late',
  'ruling-unverified',
  'host-unpaired',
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

function thingsNeedYou(count: number): string {
  return count === 1 ? '1 thing needs you' : `${count} things need you`;
}

/** Never "all clear": that is said of the whole fleet alone. */
function projectHeadline(
  { needsYou, blindSpots, snoozed }: Status,
  { project, elsewhere }: NonNullable<Status['filter']>,
): string {
  const here = needsYou === 0 ? 'No asks' : thingsNeedYou(needsYou);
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
  return `${thingsNeedYou(needsYou)}${snoozed}${doubts && `; ${doubts}`}.`;
}

/** The answer, in one line. */
export function headlineOf(status: Status): string {
  const length = totalOf(status, 'defaulted');
  return length > 0 ? `${answerOf(status)} ${tookTheirDefault(length)}.` : answerOf(status);
}

/** Where trust is missing, apart from what a blind spot says already. */
export function trustNotes({ unverified, unpaired, blindSpots }: Status): { message: string; mend: string }[] {
  const notes = [
    ...unverified.map((each) => ({ message: `${unverifiedSentence(each)} If it is yours:`, mend: each.mend })),
    ...unpaired.map(({ host, mend }) => ({ message: `${unpairedSentence(host)} Run this on ${host}:`, mend })),
  ];
  return notes.filter(({ mend }) => !blindSpots.some((spot) => spot.mend === mend));
}
