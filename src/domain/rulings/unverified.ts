import type { Need } from '../../../schemas/need';
import type { Ruling } from '../../../schemas/ruling';
import { type Doubt, type Unverified, unverifiedOf } from '../proof';
import { millis } from '../time';

declare const checked: unique symbol;

/** A ruling that has passed the proof check, or that claims nothing of the person. Only `store/proof` makes one. */
export type CheckedRuling = Ruling & { readonly [checked]: true };

/** A ruling or a remark that is stored as the person's, with no proof that counts here. */
export interface UnverifiedRuling extends Ruling {
  doubt: Doubt;
  /** It was not this host's to verify: the asker is on another host, or both are older than this host's receipts. */
  isOthersToJudge: boolean;
}

interface Claims {
  need: Need;
  rulings: Ruling[];
  remarks?: Ruling[];
  unverified?: UnverifiedRuling[];
}

/** What `seenRuling` holds once the asker knows of a withdrawal that has no record that counts. */
export const SEEN_WITHDRAWAL = 'withdrawn';

/** Whatever only the person may do is their word, whoever the record says wrote it. */
export function claimsPerson({ by, type, hold, note, withdraws, releases, only }: Ruling): boolean {
  if (withdraws || releases || only) return true;
  if (type) return type !== 'comment' || by !== 'agent';
  return by === 'person' || hold || (by === 'default' && note !== '');
}

/** The decision on this form of the ask that its asker has acknowledged, where only this host cannot verify it. */
export function acknowledgedElsewhere({ need, unverified }: Claims, digest: string): UnverifiedRuling | undefined {
  return unverified?.findLast(
    (each) => each.isOthersToJudge && !each.hold && each.digest === digest && need.seenRuling?.includes(each.id),
  );
}

/** The person's withdrawal also sets the need's `withdrawnAt`, which must then count no more than the withdrawal does. */
export function isWithdrawalInDoubt({ need, unverified = [] }: Claims): boolean {
  return need.seenRuling !== SEEN_WITHDRAWAL && unverified.some((each) => each.withdraws && !each.isOthersToJudge);
}

/** The unverified words that may yet turn out to be the person's last. `closing` is an acknowledged one. */
export function standingAmong(
  { rulings, remarks = [], unverified = [] }: Claims,
  closing?: Ruling,
): UnverifiedRuling[] {
  if (unverified.length === 0) return unverified;
  const proven = [...rulings, ...remarks].filter(({ by }) => by === 'person');
  const replaced = new Set(proven.flatMap(({ id, inSight = [] }) => [id, ...inSight]));
  return unverified.filter(({ id, at }) => !replaced.has(id) && !(closing && millis(at) <= millis(closing.at)));
}

/** What the record claims to be, and the command by which the person says it themselves. That never holds its key. */
function actOf({ id }: Need, { withdraws, type, hold, releases }: Ruling): [what: string, again: string] {
  if (withdraws) return ['withdrawal', `needs withdraw ${id}`];
  if (type === 'comment') return [type, `needs comment ${id} TEXT`];
  if (type === 'snooze') return [type, `needs snooze ${id} --until TIME`];
  if (hold && !type) return [releases ? 'release' : 'hold', `needs hold ${id}`];
  // A later release's kind of remark is named, if it is one word: an agent may be told of it.
  return [/^[\w-]{1,32}$/.exec(type ?? '')?.[0] ?? 'ruling', `needs rule ${id} KEY`];
}

export function unverifiedRuling(need: Need, ruling: UnverifiedRuling, isRuled = false): Unverified {
  const [what, again] = actOf(need, ruling);
  return unverifiedOf(
    what,
    ruling.proof?.host ?? ruling.host,
    ruling.doubt,
    isRuled ? `needs rule ${need.id} KEY --change` : again,
  );
}

/** As a clause, for an agent too. It never says what the record would decide. */
export function describeDoubted(need: Need, ruling: UnverifiedRuling): string {
  const { what, why, mend } = unverifiedRuling(need, ruling);
  const next = ruling.doubt === 'untrusted' ? `runs \`${mend}\` on this host` : 'rules';
  return `the store holds an unverified ${what} on it (${why}), so it waits until the person ${next}`;
}
