import type { AskChange, Need } from '../../../schemas/need';
import type { Ruler } from '../../../schemas/ruling';
import { choseStaleDiff, overruledWarning } from '../evidence/overruled';
import type { Risk } from '../needs/risk';
import type { Earlier, EvidenceState, NeedRow, NeedView } from '../needs/view';
import { projectOf } from '../projects';
import { describeUnverified } from '../proof';
import { offeredOptions } from '../rulings/offers';
import { describeRuling } from '../rulings/wording';
import type { SessionRow } from '../sessions/rows';
import { formatDuration } from '../text/duration';
import { cut, visible } from '../text/visible';
import { sentence } from '../text/words';
import { MINUTE, millis } from '../time';

/** How a word is to stand out. Each screen has its own colours for these. */
export type Tone = 'plain' | 'calm' | 'waiting' | 'asking' | 'due' | 'urgent' | 'news' | 'doubt' | 'danger';

export const PUT_OFF = 'snoozed';

/** Drops the places whose condition did not hold. */
export function compact<T>(...values: (T | false | '' | null | undefined)[]): T[] {
  return values.filter((value): value is T => Boolean(value));
}

export function ageOf(time: string, now: number): string {
  return formatDuration(Math.max(0, now - millis(time))).split(' ')[0] as string;
}

/** What a message calls a need. */
export function askName(need: NeedRow): string {
  return `“${need.title}” in ${projectOf(need)}`;
}

/** Where a need stands, in a word or two. A table names the chosen option by its key, and a screen by its label. */
export function stateOf(row: NeedRow, now: number, reader?: Ruler): string {
  const label = reader === 'person' && offeredOptions(row).find(({ key }) => key === row.ruling?.key)?.label;
  if (row.status === 'ruled' && label) return `${row.ruling?.only ? 'in part' : 'chosen'}: ${visible(label)}`;
  if (row.status === 'ruled' && row.ruling?.only) return `part of ${visible(row.ruling.key)}`;
  if (row.status === 'ruled') return `ruled ${visible(row.ruling?.key ?? '')}`.trim();
  if (row.status !== 'open') return row.status;
  if (row.snoozedUntil) return PUT_OFF;
  if (row.unverified) return 'unverified';
  if (row.awaitsReply) return 'asked';
  if (row.repliedAt) return 'replied';
  if (row.held) return 'held';
  if (row.disputed) return 'disputed';
  if (row.askedBack) return 'changed';
  if (row.level !== 'optional' || row.decideBy === '') return row.level;
  return row.overdue ? 'overdue' : `${formatDuration(Math.max(0, millis(row.defaultAt) - now))} left`;
}

export function toneOfNeed({ status, snoozedUntil, awaitsReply, repliedAt, held, overdue, level }: NeedRow): Tone {
  if (status !== 'open' || snoozedUntil || awaitsReply) return 'calm';
  if (repliedAt) return 'news';
  if (held) return 'doubt';
  if (overdue) return 'due';
  return level === 'blocking' ? 'urgent' : 'waiting';
}

export function toneOfImpact({ impact }: NeedRow): Tone {
  return impact === 'low' ? 'calm' : impact === 'medium' ? 'waiting' : 'danger';
}

export function withBranch(project: string, branch: string | null | undefined): string {
  return visible(branch ? `${project} (${branch})` : project);
}

export function paneOf({ pane }: NeedRow): string {
  return visible(pane.loc === 'no-tmux' || pane.loc === 'unknown' ? pane.host : `${pane.host} ${pane.loc}`);
}

export function originOf(need: NeedRow): string {
  return `${withBranch(projectOf(need), need.branch)} on ${paneOf(need)}`;
}

export function commentedWords({ id }: NeedRow, by: 'person' | 'agent'): string {
  return by === 'person'
    ? `Asked back on ${id}. It stays open until you rule, and takes no default.`
    : `Your comment is on ${id}, which is still open. \`needs wait ${id} --comments\` waits for the person.`;
}

const DISPUTED = 'You answered differently on two machines, so neither answer counts. Rule again to settle it.';

const EVIDENCE_WORDS: Record<EvidenceState, string> = {
  none: '',
  fresh: 'The diff still applies.',
  'partly-applied': 'The diff is partly applied. `needs apply` finishes it, and `needs revert` takes it out.',
  applied: 'The diff has been applied.',
  stale: 'The diff is stale: the files have changed, and it no longer applies.',
  unverifiable: "The diff cannot be checked here: its files are on the asker's host.",
};

/** How the diff stands. A diff that was overruled and is in the files comes before all else. */
export function evidenceWords(need: NeedView): string {
  const isAppliedThere = need.evidenceState === 'unverifiable' && need.appliedAt !== null;
  const there = isAppliedThere ? ` It was applied there at ${need.appliedAt}.` : '';
  const words = EVIDENCE_WORDS[need.evidenceState] + there;
  return overruledWarning(need) ?? (need.ruling?.only ? words.replace('The diff', 'The part that was taken') : words);
}

/** What the person must be told of the diff, once they have ruled. */
export function warningAfterRuling(need: NeedView): string | undefined {
  return choseStaleDiff(need) ? EVIDENCE_WORDS.stale : overruledWarning(need);
}

/** What keeps the person's word on a need from counting, here or on the asker's host. */
export function proofWarnings({ unverified = [], notSent, notTrusted }: NeedView): string[] {
  return compact(...new Set(unverified.map(describeUnverified)), notSent, notTrusted);
}

export function rulingWarnings(need: NeedView): string[] {
  return [...(need.status === 'open' && need.disputed ? [DISPUTED] : []), ...proofWarnings(need)];
}

/** All that makes an ask less sure than it looks. */
export function dangersOf(ask: NeedView): string[] {
  return compact(
    overruledWarning(ask),
    choseStaleDiff(ask) && EVIDENCE_WORDS.stale,
    ask.unreadableRulings.length > 0 && 'One of its rulings cannot be read, so what is shown here is not final.',
    ...rulingWarnings(ask),
  );
}

export function optionTags(need: NeedRow, key: string): string[] {
  const chosen = need.ruling?.only ? 'chosen in part' : 'chosen';
  return compact(
    need.ruling?.key === key && (need.ruling.by === 'default' ? 'taken by default' : chosen),
    need.recommendation === key && 'recommended',
    need.default === key && 'default',
    need.applyOn === key && 'applies the diff',
  );
}

/** A sentence for each closed ask that a need repeats. The options may differ now, so a label is the earlier ask's. */
export function earlierSentences({ earlier = [] }: { earlier?: Earlier[] }, reader?: Ruler): string[] {
  return earlier.map(({ id, status, ruling, label }) => {
    const options = reader === 'person' && ruling && label ? [{ key: ruling.key, label, consequence: '' }] : [];
    const said = describeRuling({ options }, ruling, reader);
    const outcome = status !== 'withdrawn' ? said : `it was withdrawn${ruling ? `, and ${said}` : ''}`;
    return sentence(`Asked before${reader === 'person' ? '' : ` as ${id}`}: ${outcome}`);
  });
}

/** Rounded up to the minute, so that a snooze of 2h reads as 2h. */
export function timeLeft(until: string, now: number): string {
  return formatDuration(Math.max(1, Math.ceil((millis(until) - now) / MINUTE)) * MINUTE);
}

function defaultWords(row: NeedRow | SessionRow, now: number): string {
  if (!('defaultAt' in row) || row.status !== 'open' || row.held || row.defaultAt === '') return '';
  if (row.askedBack) return ' It takes no default, as you have asked back.';
  if (millis(row.defaultAt) <= now) return '';
  return ` It takes no default for ${timeLeft(row.defaultAt, now)}.`;
}

export function deferralWords(row: NeedRow | SessionRow, now: number): string {
  const { snoozedUntil } = row;
  const state = snoozedUntil
    ? `Snoozed: it returns in ${timeLeft(snoozedUntil, now)}, or when it changes.`
    : 'It is not snoozed now.';
  return state + defaultWords(row, now);
}

/** How long it has waited, or when it comes back. */
export function timeWords(since: string, { snoozedUntil }: NeedRow | SessionRow, now: number): string {
  return snoozedUntil ? `back in ${timeLeft(snoozedUntil, now)}` : ageOf(since, now);
}

export function releaseWords(row: NeedRow, now: number): string {
  return `The hold is released.${defaultWords(row, now)}`;
}

const NAMES: Record<string, string> = { decideBy: 'deadline', applyOn: "diff's option" };
const MOST_CHARACTERS = 240;

function quoted(text: string): string {
  return `“${cut(text.replace(/ *\n[ \n]*/g, '; '), MOST_CHARACTERS)}”`;
}

export function fieldName(field: string): string {
  return NAMES[field] ?? field;
}

/** The lines that only one of two texts has. */
export function linesChanged(from: string, to: string): { gone: string[]; come: string[] } {
  const onlyIn = (text: string, other: string): string[] => {
    const others = new Set(other.split('\n'));
    return text === '' ? [] : text.split('\n').filter((line) => !others.has(line));
  };
  return { gone: onlyIn(from, to), come: onlyIn(to, from) };
}

/** The new value is not repeated in full: it is in the ask beside these words. */
function changeWords({ field, from, to }: AskChange): string {
  const name = fieldName(field);
  if (from === to) return `${name}: replaced`;
  if (from === '') return `${name}: added`;
  if (to === '') return `${name}: removed, was ${quoted(from)}`;
  const { gone, come } = linesChanged(from, to);
  if (gone.length === 0) return come.length > 0 ? `${name}: added ${quoted(come.join('\n'))}` : `${name}: reordered`;
  return `${name}: was ${quoted(gone.join('\n'))}${come.length > 0 && to.length <= 32 ? `, now ${quoted(to)}` : ''}`;
}

/** When the ask was amended, and the last change of each field. */
export function amendmentWords(
  amended: NonNullable<Need['amended']>,
  now: number,
): { heading: string; lines: string[] } {
  const { at, count, changes } = amended;
  return {
    heading: `Amended${count > 1 ? ` ${count} times, last` : ''} ${ageOf(at, now)} ago`,
    lines: changes.map((change) => changeWords(change) + (change.at === at ? '' : ` (${ageOf(change.at, now)} ago)`)),
  };
}

export interface Added {
  view: NeedView;
  declaredKind: Need['kind'];
  risk: Risk;
  /** The same session had asked the same, and that need is still open. */
  isRepeat: boolean;
  /** It changed an open ask. */
  isAmendment?: boolean;
}

function levelWords(view: NeedView, now: number): string {
  if (view.level === 'blocking') return 'Blocking: stop until there is a ruling.';
  if (view.held) return 'The person holds it, so it takes no default.';
  if (view.askedBack) return 'Optional, but the person has asked back, so it takes no default.';
  const left = formatDuration(Math.max(0, Math.round((millis(view.defaultAt) - now) / 1000) * 1000));
  return `Optional: takes the default ${view.default} at ${view.defaultAt}, in ${left}.`;
}

/** What was derived from an ask, and why. */
export function derivedLines({ view, risk, declaredKind, isRepeat, isAmendment }: Added, now: number): string[] {
  return compact(
    isRepeat && 'You have asked this already, and it is still open. This is its id.',
    isAmendment && `This amends ${view.id}, and the person is shown what changed.`,
    ...earlierSentences(view),
    risk.raisedBecause && `Kind raised from ${declaredKind} to ${view.kind}: ${risk.raisedBecause}.`,
    view.reversible
      ? 'Reversible: nothing in the evidence destroys or spends.'
      : `Not reversible: ${risk.irreversibleBecause}.`,
    `Impact ${view.impact}: ${risk.impactBecause}.`,
    levelWords(view, now),
  );
}
