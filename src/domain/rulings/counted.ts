import { type Ruling, rulingSchema } from '../../../schemas/ruling';
import { storedLevelProblems } from '../needs/rules';
import { by } from '../order';
import { whyNotUnderstood } from '../shape/unknown';
import { quoted } from '../text/clipped';
import { millis } from '../time';
import { isAskedBack } from './comments';
import { deferralOf } from './snooze';
import { digestOf, isReleased, type NeedWithRulings, needStateOf, seenNameOf } from './state';
import { type CheckedRuling, standingAmong } from './unverified';

/**
 * A default and an agent's ruling have no proof, as a sandbox makes them. So one counts only if the rules could have
 * allowed it, and it gives way to an unverified word of the person's unless the asker has been told of it.
 */
function isPossible(found: NeedWithRulings, ruling: Ruling): boolean {
  const { need } = found;
  if (ruling.by === 'person') return true;
  if (standingAmong(found).length > 0 && need.seenRuling !== seenNameOf(ruling)) return false;
  const isAllowed =
    ruling.by === 'agent'
      ? (need.kind === 'edit' || need.kind === 'choice') && need.reversible && need.impact !== 'high'
      : need.level === 'optional' && ruling.key === need.default;
  return isAllowed || ruling.digest !== digestOf(need);
}

/**
 * The rulings that count on the host `here`. A default that another host than the asker's took rests on that host's
 * clock, its copy of the deadline and its release's rules, so all three are checked again. Of several hosts' defaults
 * on one ask, one is kept.
 */
export function countedRulings(
  stored: NeedWithRulings,
  here: string,
  now: number,
): Pick<NeedWithRulings, 'rulings' | 'hasEarlyDefault'> {
  const { need } = stored;
  if (stored.rulings.every((ruling) => ruling.by === 'person')) return { rulings: stored.rulings };
  const possible = stored.rulings.filter((ruling) => isPossible(stored, ruling));
  const rulings = possible.filter((ruling) => ruling.by !== 'default');
  const found = { ...stored, rulings, unreadableRulings: [] };
  const { warnedAt } = deferralOf(found, needStateOf(found));
  const isWarned = ({ at }: Ruling): boolean => millis(at) >= warnedAt;
  const isOverruled = ({ at, digest }: Ruling): boolean =>
    rulings.some((ruling) => ruling.by === 'person' && ruling.digest === digest && millis(ruling.at) > millis(at));
  // A default taken before a comment, a snooze or a release had reached its host stands only if the asker has seen it.
  const isVoid = (ruling: Ruling): boolean =>
    (isAskedBack(found) || !isWarned(ruling)) && !isOverruled(ruling) && need.seenRuling !== seenNameOf(ruling);
  const isFinal = (ruling: Ruling): boolean =>
    (ruling.host === need.pane.host && millis(ruling.at) >= millis(need.decideBy)) ||
    need.seenRuling === seenNameOf(ruling);
  const isDue = ({ host, at }: Ruling): boolean =>
    need.decideBy !== '' && Math.max(millis(need.decideBy), warnedAt) <= Math.max(now, host === here ? millis(at) : 0);
  const mayDefault = ({ digest }: Ruling): boolean =>
    !rulings.some(
      (ruling) => ruling.by === 'person' && ruling.digest !== digest && !isReleased(ruling, found, digest),
    ) && storedLevelProblems(need).length === 0;
  const defaults = possible.filter((ruling) => ruling.by === 'default' && !isVoid(ruling));
  const counted = defaults
    .filter((ruling) => isFinal(ruling) || (isDue(ruling) && mayDefault(ruling)))
    .sort(
      by(
        (ruling) => Number(isWarned(ruling)),
        ({ host }) => Number(host === need.pane.host),
        ({ at }) => -millis(at),
        ({ id }) => id,
      ),
    );
  const onePerAsk = new Map(counted.map((ruling) => [ruling.digest, ruling]));
  const hasEarlyDefault = defaults.some((ruling) => !isFinal(ruling) && !isDue(ruling));
  return { rulings: [...rulings, ...onePerAsk.values()], hasEarlyDefault };
}

/**
 * Sets apart the rulings and remarks that hold an unknown word. Each may overrule the rest, so it is a `doubt` until
 * the person rules after it.
 */
export function sortOutUnknown(stored: CheckedRuling[]): {
  known: CheckedRuling[];
  doubts: { id: string; problem: string }[];
} {
  const reasons = stored.map((ruling) => whyNotUnderstood(rulingSchema, ruling));
  const known = stored.filter((_, at) => !reasons[at]);
  const isSettled = ({ at }: Ruling): boolean =>
    known.some((ruling) => ruling.by === 'person' && !ruling.type && millis(ruling.at) > millis(at));
  const doubts = stored.flatMap((ruling, at) => {
    if (!reasons[at] || isSettled(ruling)) return [];
    const note = ruling.note && ` Its note is ${quoted(ruling.note)}.`;
    return { id: ruling.id, problem: `is not understood: ${reasons[at]}.${note} Upgrade needs here, or rule anew.` };
  });
  return { known, doubts };
}
