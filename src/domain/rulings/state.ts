import type { EvidenceFile } from '../../../schemas/evidence';
import type { Need } from '../../../schemas/need';
import { RULERS, type RuledAsk } from '../../../schemas/ruling';
import { canonical, sha256 } from '../hash';
import { firstIdOf } from '../needs/ids';
import { by } from '../order';
import { type Unverified, unverifiedOf } from '../proof';
import { millis } from '../time';
import {
  type CheckedRuling,
  isOutcome,
  isSameDecision,
  nameAndCommandOf,
  type Outcome,
  type Released,
  type Ruling,
  type UnverifiedRuling,
} from './ruling';

export type NeedStatus = 'open' | 'ruled' | 'defaulted' | 'withdrawn';

export interface NeedWithRulings {
  need: Need;
  /** The decisions. */
  rulings: CheckedRuling[];
  /** Oldest first. */
  remarks?: CheckedRuling[];
  /** The decisions and remarks that do not count for want of proof, oldest first. */
  unverified?: UnverifiedRuling[];
  /** Ruling files of this need that could not be read. Any of them may be the person's. */
  unreadableRulings: string[];
  /** Another host took the default before the deadline as it stands here. It will count once that has passed. */
  hasEarlyDefault?: boolean;
}

export interface NeedState {
  status: NeedStatus;
  digest: string;
  /** The ruling in force, which is an outcome or a hold. */
  inForce?: Ruling | undefined;
  /** The ruling in force, unless that is a hold. */
  outcome?: Ruling<Outcome> | undefined;
  /** The person's rulings that none has replaced. There are several where two hosts ruled before they had synced. */
  lastWords: Ruling[];
  /** The last words disagree, so none is in force. */
  disputed: boolean;
  /** Present where the person withdrew the need. */
  withdrawal?: Ruling | undefined;
  /** Present where the person's last word was to end their hold. All that came before it is then void. */
  release?: Ruling<Released> | undefined;
  /** The unverified rulings that nothing has replaced. While there is one, only the person settles the need. */
  doubted: UnverifiedRuling[];
  held: boolean;
  seen: boolean;
}

export const RULED_ELSEWHERE = 'elsewhere';

export function applyOnOf(need: Pick<Need, 'applyOn' | 'recommendation' | 'evidence'>): string {
  return need.evidence.files.length > 0 ? need.applyOn || need.recommendation : '';
}

/** A hash of what the person reads. It leaves out the deadline, so that moving the deadline keeps a ruling valid. */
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

export function renamedFrom(file: EvidenceFile): string[] {
  if (!/^rename from /m.test(file.diff)) return [];
  const { fileChangeOf } = require('../needs/file-change') as typeof import('../needs/file-change');
  return fileChangeOf(file)?.sources ?? [];
}

/** Every file that the diff changes, under each name that it has. */
export function pathsChangedBy({ files, links = [] }: Need['evidence']): string[] {
  return [
    ...new Set([...files.map(({ path }) => path), ...files.flatMap(renamedFrom), ...links.map(({ target }) => target)]),
  ];
}

export function ruledAskOf(need: Need): RuledAsk {
  const { title, evidence, pane, checkout } = need;
  return { title, paths: pathsChangedBy(evidence), applyOn: applyOnOf(need), host: pane.host, cwd: pane.cwd, checkout };
}

export function isRulingOn(need: Need, ruling: Pick<Ruling, 'need' | 'needCreatedAt'>): boolean {
  return ruling.need === firstIdOf(need) && millis(ruling.needCreatedAt) === millis(need.createdAt);
}

/** Another tool that writes needs in this format stores no rulings. It closes a need by setting `seenAt`. */
export function isRuledElsewhere(need: Need): boolean {
  return need.seenRuling ? need.seenRuling === RULED_ELSEWHERE : !need.stamp && need.seenAt !== '';
}

/** The name under which `seenRuling` records a ruling. Two hosts' defaults on one ask have the same name. */
export function seenNameOf(ruling: Ruling): string {
  return ruling.by === 'default' ? `default-${ruling.digest}` : ruling.id;
}

/** The ruling in force sorts last. */
const byAuthority = /* @__PURE__ */ by<Ruling>(
  (ruling) => RULERS.indexOf(ruling.by),
  (ruling) => millis(ruling.at),
  (ruling) => ruling.id,
);

/** The rulings, given oldest first, that no other replaces. One with no `inSight` replaces all that are older. */
function lastWordsOf(rulings: Ruling[]): Ruling[] {
  const legacy = rulings.findLastIndex(({ inSight }) => !inSight);
  if (legacy === rulings.length - 1) return rulings.slice(-1);
  const replaced = new Set(rulings.flatMap(({ inSight = [] }) => inSight));
  const words = rulings.slice(legacy + 1).filter(({ id }) => !replaced.has(id));
  return words.length > 0 ? words : rulings.slice(-1);
}

/** Two answers in free text agree only if the texts are equal. For the other kinds, the note does not matter. */
function agree(a: Ruling, b: Ruling): boolean {
  // A withdrawal agrees with a hold, as neither chooses anything. Stored values of `seenRuling` depend on this.
  if (!isOutcome(a) && !isOutcome(b)) return true;
  const isFreeText = a.kind === 'answer' && a.key === '';
  return isSameDecision(a, b) && (!isFreeText || a.note === b.note);
}

/** What an acknowledgement records for these last words: the newest, and each other that adds a note of its own. */
export function seenNameOfAll(words: Ruling[]): string {
  const newest = words.at(-1);
  const telling = words.filter(
    (word) => word === newest || (newest && !agree(word, newest)) || (word.note && word.note !== newest?.note),
  );
  return telling.map(seenNameOf).join('+');
}

/** An amendment does not end a hold or its release: one on an earlier form of the ask stands until it is replaced. */
function isCarriedHold(need: Need, ruling: Ruling, rulings: Ruling[]): boolean {
  if (!need.amended || isOutcome(ruling) || ruling.by !== 'person') return false;
  return !rulings.some(({ inSight }) => inSight?.includes(ruling.id));
}

/** Whether the person took this ruling back by releasing a hold. A release outlasts an amendment, as a hold does. */
export function isReleased({ id }: Ruling, { need, rulings }: NeedWithRulings, digest: string): boolean {
  return rulings.some(
    (each) =>
      each.kind === 'release' &&
      (each.digest === digest || need.amended) &&
      (each.id === id || each.inSight?.includes(id)),
  );
}

/** The one derivation of a need's status, which is never stored. */
export function needStateOf(found: NeedWithRulings): NeedState {
  const { need, rulings, unreadableRulings } = found;
  const digest = digestOf(need);
  const sorted: Ruling[] = rulings.toSorted(byAuthority);
  const withdrawal = sorted.findLast(({ kind }) => kind === 'withdrawal');
  const isWithdrawn = withdrawal !== undefined || (need.withdrawnAt !== '' && !isWithdrawalInDoubt(found));
  const current = sorted.filter(
    (ruling) => ruling.kind !== 'withdrawal' && (ruling.digest === digest || isCarriedHold(need, ruling, rulings)),
  );
  const words = lastWordsOf(current.filter((ruling) => ruling.by === 'person'));

  const acknowledged = isWithdrawn ? undefined : acknowledgedElsewhere(found, digest);
  if (acknowledged && words.every((word) => !isOutcome(word) && acknowledged.inSight?.includes(word.id))) {
    // The asker has acted on a ruling that this host cannot verify. The need is closed, with no ruling to show here.
    const doubted = standingAmong(found, acknowledged);
    return { status: 'ruled', digest, lastWords: [], disputed: false, doubted, held: false, seen: true };
  }

  // Releasing a hold does not cancel a ruling from another host that had not arrived yet.
  const lastWords = words.filter(({ kind }) => kind !== 'release');
  const release = lastWords.length === 0 ? words.findLast((word) => word.kind === 'release') : undefined;
  const stands = ({ by, at }: Ruling): boolean => !release || (by !== 'person' && millis(at) > millis(release.at));
  const disputed = lastWords.some((word) => !agree(word, lastWords[0] as Ruling));
  const inForce = disputed ? undefined : (lastWords.at(-1) ?? current.findLast(stands));
  const outcome = isOutcome(inForce) ? inForce : undefined;
  const elsewhere =
    rulings.length + unreadableRulings.length === 0 &&
    isRuledElsewhere(need) &&
    !found.remarks?.some(({ by }) => by === 'person');
  let status: NeedStatus = 'open';
  if (isWithdrawn) status = 'withdrawn';
  else if (elsewhere || outcome) status = outcome?.by === 'default' ? 'defaulted' : 'ruled';
  const held = status === 'open' && inForce !== undefined;
  const doubted = isWithdrawn || elsewhere ? [] : standingAmong(found);
  const isSeen =
    outcome !== undefined && need.seenRuling === seenNameOfAll(lastWords.length > 0 ? lastWords : [outcome]);
  const seen = elsewhere || isSeen;
  return { status, digest, inForce, outcome, lastWords, disputed, withdrawal, release, doubted, held, seen };
}

// What follows from a ruling that is stored as the person's and has no proof here. It decides nothing, but it may be
// real, so it stops defaults and agents' rulings until the person rules again.

/** The value of `seenRuling` once the asker knows of a withdrawal for which no ruling counts. */
export const SEEN_WITHDRAWAL = 'withdrawn';

/** Whether the host `here`, which has kept receipts `since` then, cannot be expected to have proof of this ruling. */
export function isOthersToJudge(need: Need, ruling: Ruling, here: string, since: number | undefined): boolean {
  // A need with no stamp is another tool's.
  if (!need.stamp || (need.pane.host !== here && ruling.host !== here)) return true;
  return since === undefined ? !need.wantsProof : Math.max(millis(need.createdAt), millis(ruling.at)) < since;
}

/** The outcome that the asker has acknowledged on this form of the ask, where only this host cannot verify it. */
function acknowledgedElsewhere({ need, unverified }: NeedWithRulings, digest: string): Ruling | undefined {
  return unverified?.findLast(
    (each) => each.isOthersToJudge && isOutcome(each) && each.digest === digest && need.seenRuling?.includes(each.id),
  );
}

/** The person's withdrawal also sets the need's `withdrawnAt`. Where the ruling is unverified, that field is too. */
export function isWithdrawalInDoubt({ need, unverified = [] }: NeedWithRulings): boolean {
  return (
    need.seenRuling !== SEEN_WITHDRAWAL &&
    unverified.some((each) => each.kind === 'withdrawal' && !each.isOthersToJudge)
  );
}

/** The unverified rulings that no proven one has replaced, and that are later than the `acknowledged` one. */
export function standingAmong(
  { rulings, remarks = [], unverified = [] }: NeedWithRulings,
  acknowledged?: Ruling,
): UnverifiedRuling[] {
  if (unverified.length === 0) return unverified;
  const proven = [...rulings, ...remarks].filter(({ by }) => by === 'person');
  const replaced = new Set(proven.flatMap(({ id, inSight = [] }) => [id, ...inSight]));
  return unverified.filter(
    ({ id, at }) => !replaced.has(id) && !(acknowledged && millis(at) <= millis(acknowledged.at)),
  );
}

export function unverifiedRuling(need: Need, ruling: UnverifiedRuling, isRuled = false): Unverified {
  const [name, command] = nameAndCommandOf(need, ruling);
  return unverifiedOf(name, ruling.claimedHost, ruling.doubt, isRuled ? `needs rule ${need.id} KEY --change` : command);
}

/** A clause that says why the need waits. An agent may read it, so it never says what the ruling would decide. */
export function describeDoubted(need: Need, ruling: UnverifiedRuling): string {
  const { what, why, mend } = unverifiedRuling(need, ruling);
  const next = ruling.doubt === 'untrusted' ? `runs \`${mend}\` on this host` : 'rules';
  return `the store holds an unverified ${what} on it (${why}), so it waits until the person ${next}`;
}
