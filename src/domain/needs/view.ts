import type { Impact, Need } from '../../../schemas/need';
import type { RulingRecord } from '../../../schemas/ruling';
import { deferralOfNeed, isPutOff, type NeedDeferral } from '../deferral';
import { shownStamp } from '../merge/stamps';
import { by } from '../order';
import type { Unverified } from '../proof';
import { type Comment, commentsOn, type Thread, threadOf } from '../rulings/news';
import { isOutcome, isRemark, keyOf, partIn, type Ruling } from '../rulings/ruling';
import { applyOnOf, type NeedStatus, type NeedWithRulings, needStateOf, unverifiedRuling } from '../rulings/state';
import { iso, MINUTE, millis, WEEK } from '../time';
import { type Picture, type PictureView, splitNote } from './attachments';

export type EvidenceState = 'none' | 'fresh' | 'partly-applied' | 'applied' | 'stale' | 'unverifiable';
export type RulingView = Pick<RulingRecord, 'key' | 'note' | 'by' | 'at' | 'only' | 'left' | 'unreached'>;

type Fields = 'id' | 'createdAt' | 'pane' | 'kind' | 'level' | 'title' | 'why' | 'reversible' | 'impact' | 'options';
type LaterFields = 'recommendation' | 'default' | 'decideBy' | 'seenAt' | 'withdrawnAt' | 'firstId' | 'revision';

/** A need as lists show it: all but the evidence. */
export interface NeedRow extends Thread, NeedDeferral, Pick<Need, Fields | LaterFields | 'key' | 'project' | 'branch'> {
  /** When the asker last amended it. */
  amendedAt?: string;
  stamp?: { at: string; host: string; by: string };
  /** The option that the diff belongs to; empty where there is no diff. */
  applyOn: string;
  /** Names the ask as it stands. A ruling that carries it is refused once the ask has changed. */
  digest: string;
  status: NeedStatus;
  ruling: RulingView | null;
  seen: boolean;
  held: boolean;
  /** The person gave opposite rulings on two hosts, before either had the other's. */
  disputed: boolean;
  /** Present while something on it is stored as the person's, and does not count for want of proof. */
  unverified?: (Unverified & { at: string })[];
  /** From an act of the person, `show` and `status`: their last word on it has not left this host. */
  notSent?: string;
  overdue: boolean;
}

/** A closed ask that a need repeats. */
export interface Earlier {
  id: string;
  status: NeedStatus;
  ruling: Omit<RulingView, 'unreached'> | null;
  /** Of the option that was chosen. */
  label?: string | undefined;
}

export interface NeedView extends NeedRow {
  /** From `add` and `show`, on a repeat: the newest five, newest first. */
  earlier?: Earlier[];
  evidence: Need['evidence'];
  evidenceState: EvidenceState;
  pictures: PictureView[];
  links: string[];
  amended?: Need['amended'];
  /** When `apply` put the diff in the files, on whichever host; null if it has not, or the diff was reverted. */
  appliedAt: string | null;
  /** Present where the files contain a part of the diff that an earlier ruling took, and the ruling in force does not. */
  leftInFiles?: true;
  /** Every ruling, oldest first. `outdated` ones were made on the ask before it changed. */
  rulings: (RulingView & {
    host: string;
    hold: boolean;
    releases?: boolean;
    inForce: boolean;
    outdated: boolean;
    disputed: boolean;
    /** False where it is stored as the person's with no proof that counts here. It then has `why` and `mend`. */
    verified: boolean;
    why?: string;
    mend?: string;
  })[];
  /** The thread, oldest first. */
  comments: Comment[];
  /** From `rule`, `comment` and `show`: the asker is idle, and only the person can start its next turn. */
  notWoken?: string;
  /** From an act of the person and from `show`: the asker's host does not trust this one, so it counts for nothing there. */
  notTrusted?: string;
  /** Present where the person withdrew it. */
  withdrawal?: Pick<Ruling, 'note' | 'at' | 'host'>;
  /** Ruling files that cannot be read. While there is one, `status` and `ruling` are not final. */
  unreadableRulings: string[];
}

function rulingView(ruling: Ruling): RulingView {
  const { note, by, at } = ruling;
  const unreached = ruling.kind === 'answer' ? ruling.unreached : undefined;
  return { key: keyOf(ruling), note, by, at, ...partIn(ruling), ...(unreached && { unreached }) };
}

/** As `show` lists it, where it need not be an outcome. */
export function shownFormOf(ruling: Ruling): RulingView & { host: string; hold: boolean; releases?: boolean } {
  const releases = ruling.kind === 'release';
  return { ...rulingView(ruling), host: ruling.host, hold: !isOutcome(ruling), ...(releases && { releases }) };
}

export function isPastDeadline({ decideBy }: Pick<Need, 'decideBy'>, now: number): boolean {
  return decideBy !== '' && millis(decideBy) <= now;
}

type Defaulting = Pick<NeedRow, 'status' | 'held' | 'level' | 'defaultAt' | 'askedBack' | 'unverified'>;

function mayTakeDefault({ status, level, held, askedBack, unverified }: Defaulting): boolean {
  return status === 'open' && level === 'optional' && !held && !askedBack && !unverified;
}

export function isOverdue(row: Defaulting, now: number): boolean {
  return mayTakeDefault(row) && isPastDeadline({ decideBy: row.defaultAt }, now);
}

/** It will take its default at `defaultAt`, which is still to come, unless the person acts. */
export function awaitsDefault(row: NeedRow): boolean {
  return mayTakeDefault(row) && !row.disputed && !row.overdue;
}

export function rowOf(found: NeedWithRulings, now: number): NeedRow {
  const { evidence, seenRuling, seenComments, displaced, lastEdit, stamp, checkout, amended, wantsProof, ...fields } =
    found.need;
  const state = needStateOf(found);
  const { status, digest, outcome, held, seen, disputed, withdrawal, doubted } = state;
  const unverified =
    doubted[0] && doubted.map((each) => ({ ...unverifiedRuling(found.need, each, status === 'ruled'), at: each.at }));
  const thread = threadOf(found, state);
  const deferral = deferralOfNeed(found, state, now);
  const { defaultAt } = deferral;
  const defaulting = { level: fields.level, defaultAt, status, held, askedBack: thread?.askedBack, unverified };
  // With a spread, V8 makes a new hidden class for each row. That costs 5 KB a row, in a loop over the whole store.
  return Object.assign(
    fields,
    stamp && { stamp: shownStamp(stamp) },
    { ...(amended && { amendedAt: amended.at }), ...(unverified && { unverified }) },
    {
      applyOn: applyOnOf(found.need),
      digest,
      status,
      ruling: outcome ? rulingView(outcome) : null,
      seen,
      held,
      disputed,
      withdrawnAt: status === 'withdrawn' ? fields.withdrawnAt || (withdrawal?.at ?? '') : '',
      ...deferral,
      overdue: isOverdue(defaulting, now),
      ...thread,
    },
  );
}

export function viewOf(
  found: NeedWithRulings,
  evidenceState: EvidenceState,
  now: number,
  appliedAt: string | null = null,
  stateOf: (picture: Picture) => PictureView['state'] = () => 'present',
): NeedView {
  const { evidence, amended } = found.need;
  const { note, pictures, links } = splitNote(evidence.note);
  const { status, digest, inForce, lastWords, disputed, withdrawal } = needStateOf(found);
  const proofOf = (ruling: Ruling): Pick<NeedView['rulings'][number], 'verified' | 'why' | 'mend'> => {
    const doubted = found.unverified?.find((each) => each === ruling);
    if (!doubted) return { verified: true };
    const { why, mend } = unverifiedRuling(found.need, doubted, status === 'ruled');
    return { verified: false, why, mend };
  };
  const rulings = [...found.rulings, ...(found.unverified ?? [])]
    .filter((ruling) => ruling.kind !== 'withdrawal' && !isRemark(ruling))
    .sort(by((ruling) => millis(ruling.at)))
    .map((ruling) => ({
      ...shownFormOf(ruling),
      inForce: ruling === inForce,
      outdated: ruling.digest !== digest && ruling !== inForce,
      disputed: disputed && lastWords.includes(ruling),
      ...proofOf(ruling),
    }));
  return {
    ...rowOf(found, now),
    evidence: { ...evidence, note },
    pictures: pictures.map((picture) => ({ ...picture, state: stateOf(picture) })),
    links,
    ...(amended && { amended }),
    evidenceState,
    appliedAt,
    rulings,
    comments: commentsOn(found).map(({ by, at, host, note }) => ({ by, at, host, text: note })),
    unreadableRulings: found.unreadableRulings,
    ...(withdrawal && { withdrawal: { note: withdrawal.note, at: withdrawal.at, host: withdrawal.host } }),
  };
}

/** A ruling is never removed, so this rises with each ruling, hold and release of the person's, on any host. */
export function countOfPersonsRulings({ rulings }: Pick<NeedView, 'rulings'>): number {
  return rulings.filter(({ by, verified }) => by === 'person' && verified).length;
}

/** When a closed need was closed. Another tool's ruling has no time of its own. */
export function closedAtOf({ withdrawnAt, ruling, seenAt, createdAt }: NeedRow): string {
  return iso(millis(withdrawnAt || ruling?.at || seenAt || createdAt));
}

export function isUnseen(row: NeedRow): boolean {
  return row.ruling !== null && row.status !== 'withdrawn' && !row.seen;
}

/** Ruled in the last week, and the asker has not seen it. */
export function isUndelivered(row: NeedRow, now: number): boolean {
  return isUnseen(row) && millis(row.ruling?.at) > now - WEEK;
}

const IMPACT_RANK: Record<Impact, number> = { high: 0, medium: 1, low: 2 };

const ABOUT_TO_DEFAULT = 30 * MINUTE;

/** A need that will soon take its default is listed above the blocking ones, which will still be there later. */
function groupOf(row: NeedRow, now: number): number {
  if (!row.disputed && !isPutOff(row) && isOverdue(row, now + ABOUT_TO_DEFAULT)) return -1;
  return standingOf(row) + (row.level === 'optional' ? 4 : 0) + (IMPACT_RANK[row.impact] ?? 0);
}

/** Open needs come first, then those that await their asker's reply, those that are put off, and the closed. */
function standingOf(row: NeedRow): number {
  if (row.status !== 'open') return 24;
  if (isPutOff(row)) return 16;
  return row.awaitsReply ? 8 : 0;
}

/** By standing; then about to default, blocking, higher impact, nearer deadline, older. */
export function ranked(rows: readonly NeedRow[], now: number): NeedRow[] {
  // Each time is parsed once, not at every comparison: this sort is on the path of every `list` and `status`.
  const keyed = rows.map((row) => ({
    row,
    group: groupOf(row, now),
    due: millis(row.defaultAt),
    created: millis(row.createdAt),
  }));
  keyed.sort((a, b) => a.group - b.group || a.due - b.due || a.created - b.created || (a.row.id < b.row.id ? -1 : 1));
  return keyed.map(({ row }) => row);
}

type Ask = Pick<NeedRow, 'id' | 'kind' | 'title' | 'why' | 'pane' | 'project' | 'options'>;

/** What a search finds in a row, with no file read. */
export function textsOfAsk({ id, kind, title, why, pane, project = '', options }: Ask): string[] {
  const offered = options.flatMap(({ label, consequence }) => [label, consequence]);
  return [id, kind, title, why, project, pane.host, pane.loc, pane.cwd, ...offered];
}

/** All that a search finds in a need. */
export function textsOfNeed(found: NeedWithRulings): string[] {
  const { need, rulings } = found;
  return [
    ...textsOfAsk(need),
    ...[...rulings, ...commentsOn(found)].map(({ note }) => note),
    need.evidence.note,
    ...need.evidence.files.flatMap(({ path, diff }) => [path, diff]),
  ];
}

type Summary = Pick<Need, 'id' | 'kind' | 'level' | 'impact' | 'title'>;

/** What an event says of a need: enough to recognise it, and none of its evidence. */
export function summaryOf({ id, kind, level, impact, title }: Summary): Summary {
  return { id, kind, level, impact, title };
}
