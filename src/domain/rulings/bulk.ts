import type { NeedView } from '../needs/view';
import { needsConfirmation, personMayRule } from './offers';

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
