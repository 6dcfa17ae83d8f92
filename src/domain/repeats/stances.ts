import type { Need } from '../../../schemas/need';
import type { RuledAsk, Ruling } from '../../../schemas/ruling';
import { fingerprint } from '../hash';
import { identityOf } from '../needs/ids';
import { by } from '../order';
import { isPersonsComment } from '../rulings/comments';
import { type NeedWithRulings, needStateOf, ruledAskOf } from '../rulings/state';
import { nameFrom } from '../text/words';
import { DAY, MINUTE, millis } from '../time';
import { bareTitle } from './likeness';
import { isSameFile, isSameProject, lastPart, type Place } from './project';

export const WORD_STANDS_FOR = 30 * DAY;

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

function actOf({ type, withdraws, hold, only, key }: Ruling): string {
  if (type) return 'the person asked back';
  if (withdraws) return 'the person withdrew it';
  if (hold) return 'the person put it on hold';
  if (only) return 'the person left that part of it';
  return key === '' ? 'the person answered in their own words' : `the person chose ${key}`;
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
    !ruling.hold && ruling.key === applyOn && !ruling.left?.some((part) => part.path === path);
  const stances = [{ title }, ...paths.map((path) => ({ path, approves: isTaken(path) }))];
  return stances.map((stance) => ({ ...shared, need: identityOf(need), ...stance }));
}

/** The stances that a need's records of the last 30 days show, each group under a name that is the same at every reading. */
export function stancesOf(found: NeedWithRulings, now: number): Map<string, () => Stance[]> {
  const { need, rulings, remarks = [], unverified = [] } = found;
  const isRecent = ({ at }: Ruling): boolean => millis(at) >= now - WORD_STANDS_FOR;
  const words = [...rulings.filter(({ by }) => by === 'person'), ...remarks.filter(isPersonsComment)].filter(isRecent);
  const groups = new Map<string, () => Stance[]>();
  for (const word of words.filter(({ releases }) => !releases))
    groups.set(word.id, () => stancesOn(need, word, word.ask ?? ruledAskOf(need), now));
  // An unverified no may be real, and an unverified yes approves nothing.
  for (const word of unverified.filter((each) => isRecent(each) && each.type !== 'snooze' && !each.releases)) {
    const all = (): Stance[] => stancesOn(need, word, ruledAskOf(need), now, 'there is an unverified word against it');
    groups.set(`${word.id}?`, () => all().filter(({ path, approves }) => path && !approves));
  }
  const last = words.sort(by(({ at }) => millis(at))).at(-1);
  const state = last && (need.amended || words.length > 1) ? needStateOf(found) : undefined;
  if (last && state?.status === 'open' && (state.held || state.disputed || last.type)) {
    // A hold outlasts an amendment, and so reaches its new files. In a dispute, the yes approves nothing.
    const act = state.disputed ? 'the person ruled both ways' : actOf(last);
    const stances = (): Stance[] => stancesOn(need, { ...last, hold: true }, ruledAskOf(need), now, act);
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

/** Between hosts a close call goes to the no, unless that was known here first. */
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
