import { KINDS } from '../../../schemas/names';
import type { Option } from '../../../schemas/need';
import type { NeedRow, NeedView } from '../needs/view';

export const DONE = 'done';
export const DONE_OPTION: Option = { key: DONE, label: 'Done', consequence: 'You have taken the step' };

export function acceptsDone({ kind }: Pick<NeedRow, 'kind'>): boolean {
  return kind === 'credential';
}

export function offeredOptions(need: Pick<NeedRow, 'kind' | 'options'>): Option[] {
  const hasDone = need.options.some(({ key }) => key.toLowerCase() === DONE);
  return acceptsDone(need) && !hasDone ? [...need.options, DONE_OPTION] : need.options;
}

export function needsConfirmation({ kind }: Pick<NeedRow, 'kind'>): boolean {
  return kind === 'spend' || kind === 'irreversible' || !KINDS.includes(kind);
}

/** The person may overrule a default without undoing it first. */
export function personMayRule(status: NeedRow['status']): boolean {
  return status === 'open' || status === 'defaulted';
}

export const MOST_AT_ONCE = 500;

/** All that the person or the asker can change about an open need without changing its digest. */
export function standingOf({ status, held, snoozedUntil, awaitsReply, repliedAt }: NeedRow): string {
  return [status, held && 'held', snoozedUntil, awaitsReply && 'asked', repliedAt].filter(Boolean).join(' ');
}

function changeOfStanding({ status, held, snoozedUntil, awaitsReply, repliedAt }: NeedRow): string {
  if (status === 'defaulted') return 'it has taken its default';
  if (snoozedUntil) return 'you have snoozed it';
  if (awaitsReply) return 'you have asked back on it';
  if (repliedAt) return 'its agent has replied';
  return held ? 'you have held it' : 'it has changed';
}

/**
 * Why a need is left out when several take their recommendations at once; nothing where it may be among them. `digest` and
 * `standing` are as it was shown.
 */
export function whyLeftOut(
  need: NeedRow & Pick<NeedView, 'evidenceState'>,
  digest = need.digest,
  standing = standingOf(need),
): string | undefined {
  if (!personMayRule(need.status)) return `it is ${need.status} already`;
  if (digest !== need.digest) return 'it has changed since it was shown';
  if (standing !== standingOf(need)) return `${changeOfStanding(need)} since it was marked`;
  if (need.recommendation === '') return 'it has no recommendation';
  if (needsConfirmation(need)) return need.kind === 'spend' ? 'it is about money' : 'it cannot be undone';
  return need.evidenceState === 'stale' ? 'its diff is stale' : undefined;
}
