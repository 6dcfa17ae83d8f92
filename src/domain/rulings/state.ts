import type { Need } from '../../../schemas/need';
import { RULERS, type RuledAsk, type Ruling } from '../../../schemas/ruling';
import { canonical, same, sha256 } from '../hash';
import { firstIdOf } from '../needs/ids';
import { by } from '../order';
import { millis } from '../time';
import {
  acknowledgedElsewhere,
  type CheckedRuling,
  isWithdrawalInDoubt,
  standingAmong,
  type UnverifiedRuling,
} from './unverified';

export type NeedStatus = 'open' | 'ruled' | 'defaulted' | 'withdrawn';

export interface NeedWithRulings {
  need: Need;
  rulings: CheckedRuling[];
  /** What lies beside the rulings and decides nothing, oldest first. */
  remarks?: CheckedRuling[];
  /** The rulings and remarks that do not count for want of proof, oldest first. */
  unverified?: UnverifiedRuling[];
  /** Ruling files of this need that could not be read. Any of them may be the person's. */
  unreadableRulings: string[];
  /** Another host took the default before the deadline as it stands here. It will count once that has passed. */
  hasEarlyDefault?: boolean;
}

export interface NeedState {
  status: NeedStatus;
  digest: string;
  /** The ruling in force, which may be a hold. */
  inForce: Ruling | undefined;
  /** The person's rulings that none has replaced. There are several where they were made out of sight of each other. */
  lastWords: Ruling[];
  /** The last words disagree, so none is in force. */
  disputed: boolean;
  /** Present where the person withdrew the need. */
  withdrawal: Ruling | undefined;
  /** Present where the person's last word was to end their hold. All that came before it is then void. */
  release: Ruling | undefined;
  /** The unverified words that nothing has replaced. While there is one, only the person settles the need. */
  doubted: UnverifiedRuling[];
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

/** Every file that the diff changes, under each name that it has. */
export function pathsChangedBy({ files, links = [] }: Need['evidence']): string[] {
  const renamed = files
    .filter(({ diff }) => /^rename from /m.test(diff))
    .flatMap((file) => {
      const { fileChangeOf } = require('../needs/file-change') as typeof import('../needs/file-change');
      return fileChangeOf(file)?.sources ?? [];
    });
  return [...new Set([...files.map(({ path }) => path), ...renamed, ...links.map(({ target }) => target)])];
}

export function ruledAskOf(need: Need): RuledAsk {
  const { title, evidence, pane, checkout } = need;
  return { title, paths: pathsChangedBy(evidence), applyOn: applyOnOf(need), host: pane.host, cwd: pane.cwd, checkout };
}

/** Whether some ruling took part of the diff, so that the files may hold some of its hunks and not others. */
export function wasTakenInPart({ rulings }: NeedWithRulings): boolean {
  return rulings.some(({ only }) => only);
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

/** The rulings, given oldest first, that no other replaces. One with no `inSight` replaces just those before it. */
function lastWordsOf(rulings: Ruling[]): Ruling[] {
  const legacy = rulings.findLastIndex(({ inSight }) => !inSight);
  if (legacy === rulings.length - 1) return rulings.slice(-1);
  const replaced = new Set(rulings.flatMap(({ inSight = [] }) => inSight));
  const words = rulings.slice(legacy + 1).filter(({ id }) => !replaced.has(id));
  return words.length > 0 ? words : rulings.slice(-1);
}

function agree(a: Ruling, b: Ruling): boolean {
  const isFreeText = a.key === '' && !a.hold;
  return a.hold === b.hold && a.key === b.key && same(a.only, b.only) && (!isFreeText || a.note === b.note);
}

/** What an acknowledgement records for these last words: the newest, and each other that adds a note of its own. */
export function seenNameOfAll(words: Ruling[]): string {
  const newest = words.at(-1);
  const telling = words.filter(
    (word) => word === newest || (newest && !agree(word, newest)) || (word.note && word.note !== newest?.note),
  );
  return telling.map(seenNameOf).join('+');
}

function statusOf(isWithdrawn: boolean, inForce: Ruling | undefined, elsewhere: boolean): NeedStatus {
  if (isWithdrawn) return 'withdrawn';
  if (elsewhere) return 'ruled';
  if (!inForce || inForce.hold) return 'open';
  return inForce.by === 'default' ? 'defaulted' : 'ruled';
}

/** An amendment does not end a hold: the person's hold on an earlier form stands until they replace it. */
function isCarriedHold(need: Need, ruling: Ruling, rulings: Ruling[]): boolean {
  if (!need.amended || !ruling.hold || ruling.by !== 'person') return false;
  return !rulings.some(({ inSight }) => inSight?.includes(ruling.id));
}

/** Whether the person took this ruling back by releasing a hold. A release outlasts an amendment, as a hold does. */
export function isReleased({ id }: Ruling, { need, rulings }: NeedWithRulings, digest: string): boolean {
  return rulings.some(
    (each) =>
      each.releases && (each.digest === digest || need.amended) && (each.id === id || each.inSight?.includes(id)),
  );
}

export function needStateOf(found: NeedWithRulings): NeedState {
  const { need, rulings, unreadableRulings } = found;
  const digest = digestOf(need);
  const current: Ruling[] = rulings
    .filter((ruling) => (ruling.digest === digest || isCarriedHold(need, ruling, rulings)) && !ruling.withdraws)
    .sort(byAuthority);
  const words = lastWordsOf(current.filter((ruling) => ruling.by === 'person'));
  // A release yields to whatever the person said out of its sight.
  const lastWords = words.filter(({ releases }) => !releases);
  const release = lastWords.length === 0 ? words.at(-1) : undefined;
  const stands = ({ by, at }: Ruling): boolean => !release || (by !== 'person' && millis(at) > millis(release.at));
  const disputed = lastWords.some((word) => !agree(word, lastWords[0] as Ruling));
  const inForce = disputed ? undefined : (lastWords.at(-1) ?? current.findLast(stands));
  const withdrawal = rulings
    .filter(({ withdraws }) => withdraws)
    .sort(byAuthority)
    .at(-1);
  const isWithdrawn = withdrawal !== undefined || (need.withdrawnAt !== '' && !isWithdrawalInDoubt(found));
  const closing = acknowledgedElsewhere(found, digest);
  if (closing && !isWithdrawn && words.every(({ id, hold }) => hold && closing.inSight?.includes(id))) {
    // It is closed, but nobody is told what was chosen.
    const none = { inForce: undefined, lastWords: [], disputed: false, withdrawal, release: undefined, held: false };
    return { status: 'ruled', digest, ...none, doubted: standingAmong(found, closing), seen: true };
  }
  const elsewhere =
    rulings.length + unreadableRulings.length === 0 &&
    isRuledElsewhere(need) &&
    !found.remarks?.some(({ by }) => by === 'person');
  const status = statusOf(isWithdrawn, inForce, elsewhere);
  const isSeen =
    inForce?.hold === false && need.seenRuling === seenNameOfAll(lastWords.length > 0 ? lastWords : [inForce]);
  const held = status === 'open' && inForce !== undefined;
  const doubted = isWithdrawn || elsewhere ? [] : standingAmong(found);
  const seen = elsewhere || isSeen;
  return { status, digest, inForce, lastWords, disputed, withdrawal, release, doubted, held, seen };
}
