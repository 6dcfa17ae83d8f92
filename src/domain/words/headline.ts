import { unpairedSentence, unverifiedSentence } from '../proof';
import { tookTheirDefault } from '../rulings/defaults';
import { type BlindSpot, CAUSES } from '../sessions/causes';
import { isCalm, type Status, totalOf } from '../sessions/roll-up';
import { plural } from '../text/words';

/** Why "all clear" cannot be said, apart from what needs the person. It covers every blind spot. */
export function doubtsOf(blindSpots: readonly BlindSpot[]): string {
  const causes = blindSpots.map(({ cause }) => CAUSES[cause]);
  const counted = causes.flatMap(({ counted }) => (counted ? [counted] : []));
  const counts = [...new Set(counted)].map(
    (kind) => `${plural(counted.filter((each) => each === kind).length, kind[0])} ${kind[1]}`,
  );
  const names = [...new Set(causes.flatMap(({ name, counted }) => (counted ? [] : name)))];
  return [...counts, ...(names.length > 0 ? [`we cannot see all: ${names.join(', ')}`] : [])].join(', ');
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
  if (allClear) return isCalm(status) ? 'All clear: nothing needs you.' : 'No asks.';
  const doubts = doubtsOf(status.blindSpots);
  const snoozed = status.snoozed.length > 0 ? `; ${status.snoozed.length} snoozed` : '';
  if (needsYou === 0 && snoozed) return `No asks for now${snoozed}${doubts && `; ${doubts}`}.`;
  if (needsYou === 0) return `No asks, but ${doubts}.`;
  return `${thingsNeedYou(needsYou)}${snoozed}${doubts && `; ${doubts}`}.`;
}

/** The answer, in one line. */
export function headlineOf(status: Status): string {
  const [defaulted, unread] = [totalOf(status, 'defaulted'), status.unread.length];
  const news = [
    unread > 0 && `${plural(unread, 'finished turn')} unread.`,
    defaulted > 0 && `${tookTheirDefault(defaulted)}.`,
    status.answeredByRule > 0 && !status.filter && `Rules answered ${status.answeredByRule} in the last day.`,
  ];
  return [answerOf(status), ...news].filter(Boolean).join(' ');
}

/** Where trust is missing, apart from what a blind spot says already. */
export function trustNotes({ unverified, unpaired, blindSpots }: Status): { message: string; mend: string }[] {
  const notes = [
    ...unverified.map((each) => ({ message: `${unverifiedSentence(each)} If it is yours:`, mend: each.mend })),
    ...unpaired.map(({ host, mend }) => ({ message: `${unpairedSentence(host)} Run this on ${host}:`, mend })),
  ];
  return notes.filter(({ mend }) => !blindSpots.some((spot) => spot.mend === mend));
}
