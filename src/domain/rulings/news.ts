import type { Ruling } from '../../../schemas/ruling';
import { millis, WEEK } from '../time';
import { untoldComments } from './comments';
import { type NeedWithRulings, needStateOf, seenNameOf, seenNameOfAll } from './state';
import { SEEN_WITHDRAWAL } from './unverified';

/** Release 1.0 wrote no record of a withdrawal, so only the need's last stamp shows that it was the person's. */
function isOldWithdrawal({ need }: NeedWithRulings, now: number): boolean {
  return need.stamp?.by === 'person' && millis(need.withdrawnAt) > now - WEEK;
}

/** The rulings that the asker was last told of. */
export function seenRulings({ need, rulings }: NeedWithRulings): Ruling[] {
  const names = need.seenRuling?.split('+') ?? [];
  return rulings.filter((ruling) => names.includes(seenNameOf(ruling)));
}

function outcomeName(found: NeedWithRulings, now: number): string {
  const { status, inForce, lastWords, disputed, withdrawal, release } = needStateOf(found);
  if (status === 'withdrawn') {
    if (withdrawal) return seenNameOfAll([...lastWords, withdrawal]);
    return found.need.seenRuling === SEEN_WITHDRAWAL || isOldWithdrawal(found, now)
      ? SEEN_WITHDRAWAL
      : seenNameOfAll(lastWords);
  }
  if (release && !inForce) return seenNameOf(release);
  // An asker that has heard neither side is still waiting, which is right.
  if (disputed && !found.need.seenRuling && !lastWords.some(({ hold }) => hold)) return '';
  return lastWords.length > 0 || !inForce ? seenNameOfAll(lastWords) : seenNameOf(inForce);
}

/**
 * Names what the asker has yet to be told: a ruling, a hold, a dispute, the person's withdrawal, or a ruling that
 * crossed its own withdrawal. Nothing is told while a ruling cannot be read, since that one may be the last word.
 */
export function newsName(found: NeedWithRulings, now: number): string | undefined {
  if (found.unreadableRulings.length > 0) return undefined;
  const name = outcomeName(found, now);
  return name === '' || name === found.need.seenRuling ? undefined : name;
}

/** As `newsName`, with the person's comments that the asker has yet to be told. */
export function messageName(found: NeedWithRulings, now: number): string | undefined {
  if (found.unreadableRulings.length > 0) return undefined;
  const names = [newsName(found, now), ...untoldComments(found).map(({ id }) => id)];
  return names.filter(Boolean).join('+') || undefined;
}

/** Notes of the person's that the outcome does not carry: of a hold since replaced, or of an equal ruling elsewhere. */
export function untoldNotes(found: NeedWithRulings): string[] {
  const { digest, inForce, lastWords, release } = needStateOf(found);
  if (!inForce && !release) return [];
  const seen = seenRulings(found);
  const lastSeenAt = Math.max(0, ...seen.map(({ at }) => millis(at)));
  const isUntold = (ruling: Ruling): boolean =>
    lastWords.includes(ruling)
      ? !seen.includes(ruling)
      : ruling.hold && !ruling.withdraws && millis(ruling.at) > lastSeenAt;
  const notes = found.rulings.filter((ruling) => ruling.digest === digest && isUntold(ruling)).map(({ note }) => note);
  return [...new Set(notes)].filter((note) => note !== '' && note !== inForce?.note);
}
