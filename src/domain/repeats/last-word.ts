import type { Need, Option } from '../../../schemas/need';
import type { RuledAsk } from '../../../schemas/ruling';
import { fingerprint } from '../hash';
import { identityOf } from '../needs/ids';
import { by } from '../order';
import { isSameFile, isSameProject, lastPart, type Place } from '../projects';
import { isOutcome, isPersonsComment, isRemark, partIn, type Ruling, takesStand } from '../rulings/ruling';
import { applyOnOf, type NeedWithRulings, needStateOf, ruledAskOf } from '../rulings/state';
import { describeRuling } from '../rulings/wording';
import { nameFrom } from '../text/words';
import { DAY, MINUTE, millis } from '../time';
import { bareTitle, formerTitleOf, repeatsChange, repeatsTitle, type Subject } from './likeness';

// No default and no agent may go against what the person has lately said on the same file or under the same title.

export const WORD_STANDS_FOR = 30 * DAY;

export function isRecent({ at }: Pick<Ruling, 'at'>, now: number): boolean {
  return millis(at) >= now - WORD_STANDS_FOR;
}

/** Where the person stood on one file, or on one title, at one time. It needs no other record to be understood. */
export interface Stance {
  at: number;
  /** The host whose clock gave `at`. */
  host: string;
  /** When this host learnt of it. */
  learntAt: number;
  place: Place;
  /** One of these two. */
  path?: string;
  title?: string;
  approves?: boolean;
  /** The id of the need or the dialog; for a need, also its identity. */
  on: string;
  need?: string;
  /** What happened, as a clause. */
  act: string;
}

/** A disk may ignore case, and a clone may lie anywhere, so a file is looked up by its bare name. */
export function keyOfFile(path: string): string {
  return fingerprint(['file', lastPart(path).toLowerCase()], 8);
}

export function keyOfTitle(title: string): string {
  return fingerprint(['title', bareTitle(title)], 8);
}

export function keyOfStance({ path, title = '' }: Stance): string {
  return path ? keyOfFile(path) : keyOfTitle(title);
}

/** The person's decisions and comments, oldest first. */
function personsWords({ rulings, remarks = [] }: NeedWithRulings): Ruling[] {
  const words = [...rulings.filter(({ by }) => by === 'person'), ...remarks.filter(isPersonsComment)];
  return words.sort(by(({ at }) => millis(at)));
}

function actOf(ruling: Ruling): string {
  if (isRemark(ruling)) return 'the person asked back';
  if (ruling.kind === 'withdrawal') return 'the person withdrew it';
  if (!isOutcome(ruling)) return 'the person put it on hold';
  if (ruling.kind === 'part') return 'the person left that part of it';
  return ruling.key === '' ? 'the person answered in their own words' : `the person chose ${ruling.key}`;
}

function stancesOn(need: Need, ruling: Ruling, ask: RuledAsk, now: number, act = actOf(ruling)): Stance[] {
  const { host, cwd, checkout, paths, title, applyOn } = ask;
  const shared = {
    at: Math.min(millis(ruling.at), now),
    host: ruling.host,
    learntAt: now,
    place: { host, cwd, checkout },
    on: need.id,
    act,
  };
  const isTaken = (path: string): boolean =>
    isOutcome(ruling) && ruling.key === applyOn && !partIn(ruling).left?.some((part) => part.path === path);
  const stances = [{ title }, ...paths.map((path) => ({ path, approves: isTaken(path) }))];
  return stances.map((stance) => ({ ...shared, need: identityOf(need), ...stance }));
}

/**
 * The stances in a need's rulings of the last 30 days, in groups. A group's name is the same at every reading, so that
 * it is noted only once.
 */
export function stancesOf(found: NeedWithRulings, now: number): Map<string, () => Stance[]> {
  const { need, unverified = [] } = found;
  const words = personsWords(found).filter((word) => isRecent(word, now));
  const groups = new Map<string, () => Stance[]>();
  for (const word of words.filter(takesStand))
    groups.set(word.id, () => stancesOn(need, word, word.ask ?? ruledAskOf(need), now));
  // An unverified refusal may be real, so it counts. An unverified approval does not.
  for (const word of unverified.filter((each) => isRecent(each, now) && takesStand(each))) {
    const all = (): Stance[] => stancesOn(need, word, ruledAskOf(need), now, 'there is an unverified word against it');
    groups.set(`${word.id}?`, () => all().filter(({ path, approves }) => path && !approves));
  }
  const last = words.at(-1);
  const state = last && (need.amended || words.length > 1) ? needStateOf(found) : undefined;
  if (last && state?.status === 'open' && (state.held || state.disputed || isRemark(last))) {
    // A hold outlasts an amendment, and so reaches its new files. In a dispute, the yes approves nothing.
    const act = state.disputed ? 'the person ruled both ways' : actOf(last);
    const stances = (): Stance[] => stancesOn(need, { ...last, kind: 'hold' }, ruledAskOf(need), now, act);
    groups.set(`${last.id}@${state.digest}${state.disputed}`, () => stances().filter(({ path }) => path));
  }
  return groups;
}

function isAbout({ path = '', place: theirs }: Stance, file: string, place: Place): boolean {
  // A file is the same file, whichever folder it is asked about from.
  if (theirs.host === place.host && path.toLowerCase() === file.toLowerCase()) return true;
  const folded = (each: Place): Place => ({
    ...each,
    checkout: each.checkout && { ...each.checkout, root: each.checkout.root.toLowerCase() },
  });
  return (
    isSameProject(place, theirs) && isSameFile(file.toLowerCase(), folded(place), path.toLowerCase(), folded(theirs))
  );
}

/** The most that two hosts' clocks are expected to differ. */
const SKEW = 10 * MINUTE;

/**
 * Whether an approval lifts a refusal. Where two hosts' times are too close to trust, it does so only if this host
 * learnt of the refusal first.
 */
function lifts(approval: Stance, refusal: Stance): boolean {
  if (approval.at <= refusal.at) return false;
  return approval.host === refusal.host || approval.at > refusal.at + SKEW || approval.learntAt >= refusal.learntAt;
}

/** Why nobody but the person may change this file: they have refused a change to it, and approved none since. */
export function whyFileIsRefused(file: string, place: Place, stances: readonly Stance[]): string | undefined {
  const about = stances.filter((stance) => isAbout(stance, file, place)).sort(by(({ at }) => at));
  const approvals = about.filter(({ approves }) => approves).reverse();
  const last = about.findLast((stance) => !stance.approves && !approvals.some((approval) => lifts(approval, stance)));
  if (!last) return undefined;
  return `it changes ${nameFrom(place.cwd, file)}, as ${last.on} did, where ${last.act}, and no change to that file has been approved since`;
}

type Ask = { need: Need; subject: Subject };

export type Asked = Ask & NeedWithRulings;

/** What the person last said on one ask. */
interface Word extends Asked {
  ruling: Ruling;
  /** Absent for a hold, a comment, free text, a part, a withdrawal, a dispute, and an ask that has changed since. */
  chosen: Option | undefined;
}

function wordOn(asked: Asked, now: number): Word[] {
  const { outcome, withdrawal } = needStateOf(asked);
  const ruling = withdrawal ?? (outcome?.by === 'person' ? outcome : personsWords(asked).at(-1));
  if (ruling?.by !== 'person' || !isRecent(ruling, now)) return [];
  const key = ruling === outcome && ruling.kind === 'answer' ? ruling.key : undefined;
  return [{ ...asked, ruling, chosen: asked.need.options.find((option) => option.key === key) }];
}

/**
 * Whether `ask` repeats the title that `earlier` had when the person held it or asked back. Otherwise an asker could
 * get round the hold by changing that title and asking again. This ends once the amended ask has an outcome.
 */
export function repeatsFormerTitle(ask: Subject, earlier: Asked): boolean {
  const { need, subject } = earlier;
  const title = formerTitleOf(need);
  if (title === undefined) return false;
  const { digest, outcome } = needStateOf(earlier);
  const hasWordOnOldForm = !outcome && personsWords(earlier).some((word) => word.digest !== digest);
  return hasWordOnOldForm && repeatsTitle(ask, { ...subject, title: bareTitle(title) });
}

function choseDiff({ need, chosen }: Word): boolean {
  return chosen?.key === applyOnOf(need);
}

function folded(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[.!。]$/, '');
}

/** The earlier options with the same label or consequence. Keys are not compared, as the asker picks them afresh. */
function readsLike(option: Option, { options }: Need): Option[] {
  const matches = (['label', 'consequence'] as const).map((field) =>
    options.filter((old) => folded(old[field]) === folded(option[field])),
  );
  return [...new Set(matches.filter(({ length }) => length === 1).flat())];
}

function agrees({ need, subject }: Ask, option: Option, word: Word): boolean {
  const like = readsLike(option, word.need);
  const isChosen = like.length === 1 && like[0] === word.chosen;
  const isSameChange = repeatsChange(subject, word.subject);
  if (option.key === applyOnOf(need)) return choseDiff(word) && (isSameChange || isChosen);
  const oldDiffKey = applyOnOf(word.need);
  // With a diff and one other option, that option is to leave things alone, whatever it is called.
  const isOnlyOtherWay = applyOnOf(need) !== '' && need.options.length === 2;
  if (!word.chosen) {
    const leavesAlone = like.length > 0 || isOnlyOtherWay;
    return oldDiffKey !== '' && leavesAlone && like.every(({ key }) => key !== oldDiffKey);
  }
  if (choseDiff(word) && isSameChange) return false;
  if (like.length > 0) return isChosen;
  return isOnlyOtherWay && oldDiffKey !== '' && !choseDiff(word) && word.need.options.length === 2;
}

function describeWord({ need, ruling }: Word): string {
  if (ruling.kind === 'withdrawal') return 'which the person withdrew';
  return isPersonsComment(ruling)
    ? `where the person asked back: "${ruling.note}"`
    : `where ${describeRuling(need, ruling)}`;
}

/**
 * Why nobody but the person may settle an ask with `key`, given the asks with its title. It gives nothing where the
 * person has said nothing on them lately, or where the option is shown to agree with what they said.
 */
export function whyAgainstWord(ask: Ask, key: string, repeated: Asked[], now: number): string | undefined {
  const [unread] = repeated.flatMap(({ unreadableRulings }) => unreadableRulings);
  if (unread) return `it repeats an ask whose ruling ${unread} cannot be read`;
  const doubted = repeated.find((asked) => needStateOf(asked).doubted.some((word) => isRecent(word, now)));
  if (doubted) return `it repeats ${doubted.need.id}, on which there is an unverified word of the person's`;
  const [last] = repeated.flatMap((asked) => wordOn(asked, now)).sort(by(({ ruling }) => -millis(ruling.at)));
  if (!last) return undefined;
  const option = ask.need.options.find((each) => each.key === key);
  return option && agrees(ask, option, last) ? undefined : `it repeats ${last.need.id}, ${describeWord(last)}`;
}
