import { KINDS, type Option } from '../../../schemas/need';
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

type Judged = Pick<NeedView, 'status' | 'digest' | 'recommendation' | 'kind' | 'evidenceState'>;

/** Why a need is left out when several take their recommendations at once; nothing where it may be among them. */
export function whyLeftOut(need: Judged, shownDigest = need.digest): string | undefined {
  if (!personMayRule(need.status)) return `it is ${need.status} already`;
  if (shownDigest !== need.digest) return 'it has changed since it was shown';
  if (need.recommendation === '') return 'it has no recommendation';
  if (needsConfirmation(need)) return need.kind === 'spend' ? 'it is about money' : 'it cannot be undone';
  return need.evidenceState === 'stale' ? 'its diff is stale' : undefined;
}
