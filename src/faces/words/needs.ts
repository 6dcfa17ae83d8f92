import type { Added } from '../../app/needs/draft-need';
import { choseStaleDiff, overruledWarning } from '../../domain/evidence/overruled';
import type { EvidenceState, NeedRow, NeedView } from '../../domain/needs/view';
import { projectOf } from '../../domain/projects';
import { describeUnverified } from '../../domain/proof';
import { formatDuration } from '../../domain/text/duration';
import { millis } from '../../domain/time';
import { visible } from '../terminal/text';
import { earlierSentences } from './earlier';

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

export const DISPUTED = 'You answered differently on two machines, so neither answer counts. Rule again to settle it.';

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

export function optionTags(need: NeedRow, key: string): string[] {
  return [
    need.ruling?.key === key &&
      (need.ruling.by === 'default' ? 'taken by default' : need.ruling.only ? 'chosen in part' : 'chosen'),
    need.recommendation === key && 'recommended',
    need.default === key && 'default',
    need.applyOn === key && 'applies the diff',
  ].filter((tag) => tag !== false);
}

/** What was derived from an ask, and why. */
export function derivedLines({ view, risk, declaredKind, isRepeat, isAmendment }: Added, now: number): string[] {
  const left = formatDuration(Math.max(0, Math.round((millis(view.defaultAt) - now) / 1000) * 1000));
  return [
    isRepeat && 'You have asked this already, and it is still open. This is its id.',
    isAmendment && `This amends ${view.id}, and the person is shown what changed.`,
    ...earlierSentences(view),
    risk.raisedBecause && `Kind raised from ${declaredKind} to ${view.kind}: ${risk.raisedBecause}.`,
    view.reversible
      ? 'Reversible: nothing in the evidence destroys or spends.'
      : `Not reversible: ${risk.irreversibleBecause}.`,
    `Impact ${view.impact}: ${risk.impactBecause}.`,
    view.level === 'blocking'
      ? 'Blocking: stop until there is a ruling.'
      : view.held
        ? 'The person holds it, so it takes no default.'
        : view.askedBack
          ? 'Optional, but the person has asked back, so it takes no default.'
          : `Optional: takes the default ${view.default} at ${view.defaultAt}, in ${left}.`,
  ].filter((line) => typeof line === 'string');
}
