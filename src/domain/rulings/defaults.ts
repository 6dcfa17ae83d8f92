import { storedLevelProblems } from '../needs/rules';
import type { EvidenceState } from '../needs/view';
import { isAskedBack } from './comments';
import { isReleased, type NeedWithRulings, needStateOf, seenNameOf } from './state';
import { describeDoubted } from './unverified';

const EVIDENCE_REASONS: Partial<Record<EvidenceState, string>> = {
  stale: 'its evidence is stale: the files have changed since the ask',
  'partly-applied': 'its evidence is stale: part of the diff was applied without a ruling',
  applied: 'its evidence is stale: the diff was applied without a ruling',
  unverifiable: 'its evidence is on another host, or out of reach, and cannot be checked here',
};

/** Silence is not consent: the reason why a need past its deadline stays open, or nothing where it takes its default. */
export function whyNoDefault(found: NeedWithRulings, evidenceState: () => EvidenceState): string | undefined {
  const { need, rulings, unreadableRulings } = found;
  const { status, held, disputed, doubted, digest } = needStateOf(found);
  if (status !== 'open') return `it is ${status}`;
  if (held) return 'the person holds it';
  if (doubted[0]) return describeDoubted(need, doubted[0]);
  if (isAskedBack(found)) return 'the person has asked back';
  if (disputed) return "the person's rulings on two hosts disagree";
  if (need.level === 'blocking') return 'it is blocking';
  const [broken] = storedLevelProblems(need);
  if (broken) return `it breaks ${broken.rule}: ${broken.message}`;
  if (!need.options.some((option) => option.key === need.default)) return 'its default is not one of its options';
  if (unreadableRulings.length > 0) return `its ruling ${unreadableRulings[0]} cannot be read`;
  if (rulings.some((ruling) => ruling.by === 'person' && !isReleased(ruling, found, digest)))
    return 'the ask changed after the person had ruled on it';
  if (need.seenRuling && !rulings.some((ruling) => seenNameOf(ruling) === need.seenRuling)) {
    return 'its asker saw a ruling that has not reached this store';
  }
  return EVIDENCE_REASONS[evidenceState()];
}
