import type { Seen } from '../../../schemas/seen';
import { deferralTimes } from '../deferral';
import { fingerprint } from '../hash';
import { identityOf } from '../needs/ids';
import { storedLevelProblems } from '../needs/rules';
import type { EvidenceState, NeedRow } from '../needs/view';
import { by } from '../order';
import { quoted } from '../text/on-demand';
import { millis, WEEK } from '../time';
import { isAskedBack } from './news';
import { type CheckedRuling, isRemark, keyOf, type Ruling } from './ruling';
import {
  describeDoubted,
  digestOf,
  isReleased,
  type NeedWithRulings,
  needStateOf,
  seenNameOf,
  standingAmong,
} from './state';

// When a default may be taken, which stored defaults count, and which of them the person has yet to look at.

const EVIDENCE_REASONS: Partial<Record<EvidenceState, string>> = {
  stale: 'its evidence is stale: the files have changed since the ask',
  'partly-applied': 'its evidence is stale: part of the diff was applied without a ruling',
  applied: 'its evidence is stale: the diff was applied without a ruling',
  unverifiable: 'its evidence is on another host, or out of reach, and cannot be checked here',
};

/** Why a need past its deadline stays open; nothing where it takes its default. */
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

/**
 * A default and an agent's ruling have no proof, as they are made inside a sandbox. So one counts only if the rules
 * could have allowed it. An unverified ruling of the person's also stops it, unless the asker has already been told of
 * it.
 */
function isPossible(found: NeedWithRulings, ruling: Ruling): boolean {
  const { need } = found;
  if (ruling.by === 'person') return true;
  if (standingAmong(found).length > 0 && need.seenRuling !== seenNameOf(ruling)) return false;
  const isAllowed =
    ruling.by === 'agent'
      ? (need.kind === 'edit' || need.kind === 'choice') && need.reversible && need.impact !== 'high'
      : need.level === 'optional' && keyOf(ruling) === need.default;
  return isAllowed || ruling.digest !== digestOf(need);
}

/**
 * The rulings that count on the host `here`. A default that was taken on another host than the asker's depends on that
 * host's clock and its copy of the need, so the deadline and the level rule are checked again. Of several hosts'
 * defaults on one ask, one is kept.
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
  const { warnedAt } = deferralTimes(found, needStateOf(found));
  const isWarned = ({ at }: Ruling): boolean => millis(at) >= warnedAt;
  const isOverruled = ({ at, digest }: Ruling): boolean =>
    rulings.some((ruling) => ruling.by === 'person' && ruling.digest === digest && millis(ruling.at) > millis(at));
  // A default is void if the person had asked back or put the need off, unless the asker has already been told of it.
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
 * Sets apart the rulings that contain a word of a later release. Each may overrule the rest, so it is a `doubt` until
 * the person makes a later decision.
 */
export function sortOutUnknown(all: CheckedRuling[]): {
  known: CheckedRuling[];
  doubts: { id: string; problem: string }[];
} {
  const known = all.filter(({ notUnderstood }) => !notUnderstood);
  const isOverruled = (at: string): boolean =>
    known.some((ruling) => ruling.by === 'person' && !isRemark(ruling) && millis(ruling.at) > millis(at));
  const doubts = all.flatMap(({ id, at, note, notUnderstood }) => {
    if (!notUnderstood || isOverruled(at)) return [];
    const itsNote = note && ` Its note is ${quoted(note)}.`;
    return { id, problem: `is not understood: ${notUnderstood}.${itsNote} Upgrade needs here, or rule anew.` };
  });
  return { known, doubts };
}

/** Tells the defaults that the person has not yet looked at. */
export interface NewDefaults {
  /** Those taken before this time are not counted. */
  since: number;
  has(row: NeedRow): boolean;
}

/** The same for every host's default on one ask. */
export function defaultKeyOf(row: NeedRow): string {
  return fingerprint([identityOf(row), row.digest], 12);
}

export function newDefaultsOf(records: readonly Seen[], now: number): NewDefaults {
  const since = Math.min(now - WEEK, ...records.map((record) => millis(record.since)));
  let seen: Set<string> | undefined;
  const has = (row: NeedRow): boolean => {
    if (row.status !== 'defaulted' || millis(row.ruling?.at) < since) return false;
    seen ??= new Set(records.flatMap(({ defaults }) => defaults.split(' ')));
    return !seen.has(defaultKeyOf(row));
  };
  return { since, has };
}

export function tookTheirDefault(count: number): string {
  return `${count} took ${count === 1 ? 'its' : 'their'} default`;
}
