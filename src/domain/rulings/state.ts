import type { Need } from '../../../schemas/need';
import { RULERS, type Ruling } from '../../../schemas/ruling';
import { canonical, sha256 } from '../hash';
import { firstIdOf } from '../needs/ids';
import { by } from '../order';
import { millis } from '../time';

export type NeedStatus = 'open' | 'ruled' | 'defaulted' | 'withdrawn';

export interface NeedWithRulings {
  need: Need;
  rulings: Ruling[];
  /** Ruling files of this need that could not be read. Any of them may be the person's. */
  unreadableRulings: string[];
}

export interface NeedState {
  status: NeedStatus;
  digest: string;
  /** The ruling in force, which may be a hold. */
  inForce: Ruling | undefined;
  held: boolean;
  seen: boolean;
}

export const RULED_ELSEWHERE = 'elsewhere';

export function applyOnOf(need: Pick<Need, 'applyOn' | 'recommendation' | 'evidence'>): string {
  return need.evidence.files.length > 0 ? need.applyOn || need.recommendation : '';
}

/** A hash of what the person reads. It omits the deadline, as moving that asks nothing new. */
export function digestOf(need: Need): string {
  const ask = [
    [need.kind, need.level, need.title, need.why, need.recommendation, need.default, applyOnOf(need)],
    need.options.map(({ key, label, consequence }) => [key, label, consequence]),
    need.evidence.files.map(({ before: _before, after: _after, ...change }) => ({
      ...change,
      // An editor that trims lines takes the space off a blank line of context, which changes nothing.
      diff: change.diff.replace(/\n(?=\n)/g, '\n '),
    })),
    need.evidence.note,
  ];
  return sha256(canonical(ask)).slice(0, 24);
}

export function isRulingOn(need: Need, ruling: Ruling): boolean {
  return ruling.need === firstIdOf(need) && millis(ruling.needCreatedAt) === millis(need.createdAt);
}

/** Another tool that writes this format keeps its rulings to itself, and only sets `seenAt`. */
export function isRuledElsewhere(need: Need): boolean {
  return need.seenRuling ? need.seenRuling === RULED_ELSEWHERE : !need.stamp && need.seenAt !== '';
}

/** What an acknowledgement records. Two hosts' defaults on one ask count as one ruling. */
export function seenNameOf(ruling: Ruling): string {
  return ruling.by === 'default' ? `default-${ruling.digest}` : ruling.id;
}

/** The ruling in force sorts last. */
const byAuthority = by<Ruling>(
  (ruling) => RULERS.indexOf(ruling.by),
  (ruling) => millis(ruling.at),
  (ruling) => ruling.id,
);

function statusOf(need: Need, inForce: Ruling | undefined, elsewhere: boolean): NeedStatus {
  if (need.withdrawnAt) return 'withdrawn';
  if (elsewhere) return 'ruled';
  if (!inForce || inForce.hold) return 'open';
  return inForce.by === 'default' ? 'defaulted' : 'ruled';
}

export function needStateOf({ need, rulings, unreadableRulings }: NeedWithRulings): NeedState {
  const digest = digestOf(need);
  const inForce = rulings
    .filter((ruling) => ruling.digest === digest)
    .sort(byAuthority)
    .at(-1);
  const elsewhere = rulings.length + unreadableRulings.length === 0 && isRuledElsewhere(need);
  const status = statusOf(need, inForce, elsewhere);
  const seen = elsewhere || (inForce !== undefined && !inForce.hold && need.seenRuling === seenNameOf(inForce));
  return { status, digest, inForce, held: status === 'open' && inForce !== undefined, seen };
}
