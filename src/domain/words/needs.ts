import { choseStaleDiff, overruledWarning } from '../evidence/overruled';
import type { Earlier, EvidenceState, NeedRow, NeedView } from '../needs/view';
import { projectOf } from '../projects';
import { describeUnverified } from '../proof';
import { describeRuling } from '../rulings/wording';
import type { SessionRow } from '../sessions/rows';
import { formatDuration } from '../text/duration';
import { visible } from '../text/visible';
import { sentence } from '../text/words';
import { MINUTE, millis } from '../time';

/** How a word is to stand out. Each screen has its own colours for these. */
export type Tone = 'plain' | 'calm' | 'waiting' | 'asking' | 'due' | 'urgent' | 'news' | 'doubt' | 'danger';

export function ageOf(time: string, now: number): string {
  return formatDuration(Math.max(0, now - millis(time))).split(' ')[0] as string;
}

/** Where a need stands, in a word or two. */
export function stateOf(row: NeedRow, now: number): string {
  if (row.status === 'ruled' && row.ruling?.only) return `part of ${visible(row.ruling.key)}`;
  if (row.status === 'ruled') return `ruled ${visible(row.ruling?.key ?? '')}`.trim();
  if (row.status !== 'open') return row.status;
  if (row.snoozedUntil) return 'snoozed';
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

export const OVERDUE_WORDS = 'Its deadline has passed. Rule or hold it now, or it takes its default.';

const DISPUTED = 'You answered differently on two machines, so neither answer counts. Rule again to settle it.';

export const EVIDENCE_WORDS: Record<EvidenceState, string> = {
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
  return [...new Set(unverified.map(describeUnverified)), notSent, notTrusted].filter((text) => text !== undefined);
}

export function rulingWarnings(need: NeedView): string[] {
  return [...(need.status === 'open' && need.disputed ? [DISPUTED] : []), ...proofWarnings(need)];
}

export function optionTags(need: NeedRow, key: string): string[] {
  return [
    need.ruling?.key === key &&
      (need.ruling.by === 'default' ? 'taken by default' : need.ruling.only ? 'chosen in part' : 'chosen'),
    need.recommendation === key && 'recommended',
    need.default === key && 'default',
    need.applyOn === key && 'applies the diff',
  ].filter((tag) => tag !== false);
}

/** A sentence for each closed ask that a need repeats. Labels are left out, as the options may differ now. */
export function earlierSentences({ earlier = [] }: { earlier?: Earlier[] }): string[] {
  return earlier.map(({ id, status, ruling }) => {
    const said = describeRuling({ options: [] }, ruling);
    const outcome = status !== 'withdrawn' ? said : `it was withdrawn${ruling ? `, and ${said}` : ''}`;
    return sentence(`Asked before as ${id}: ${outcome}`);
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

export function snoozeWords(row: NeedRow | SessionRow, now: number): string {
  const { snoozedUntil } = row;
  const state = snoozedUntil
    ? `Snoozed: it returns in ${timeLeft(snoozedUntil, now)}, or when it changes.`
    : 'It is not snoozed now.';
  return state + defaultWords(row, now);
}

export function releaseWords(row: NeedRow, now: number): string {
  return `The hold is released.${defaultWords(row, now)}`;
}
