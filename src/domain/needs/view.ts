import type { Impact, Need } from '../../../schemas/need';
import type { Ruling } from '../../../schemas/ruling';
import { shownStamp } from '../merge/stamps';
import { by } from '../order';
import type { Unverified } from '../proof';
import type { Earlier } from '../repeats/earlier';
import { type Comment, commentsOf, type Thread, threadOf } from '../rulings/comments';
import { partIn } from '../rulings/part';
import { deferralOf } from '../rulings/snooze';
import { applyOnOf, type NeedStatus, type NeedWithRulings, needStateOf } from '../rulings/state';
import { unverifiedRuling } from '../rulings/unverified';
import { iso, MINUTE, millis, WEEK } from '../time';
import { type Picture, type PictureView, splitNote } from './attachments';

export type EvidenceState = 'none' | 'fresh' | 'partly-applied' | 'applied' | 'stale' | 'unverifiable';
export type RulingView = Pick<Ruling, 'key' | 'note' | 'by' | 'at' | 'only' | 'left' | 'unreached'>;

type Fields = 'id' | 'createdAt' | 'pane' | 'kind' | 'level' | 'title' | 'why' | 'reversible' | 'impact' | 'options';
type LaterFields = 'recommendation' | 'default' | 'decideBy' | 'seenAt' | 'withdrawnAt' | 'firstId' | 'revision';

/** A need as lists show it: all but the evidence. */
export interface NeedRow extends Thread, Pick<Need, Fields | LaterFields | 'key' | 'project' | 'branch'> {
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
  /** The person gave opposite rulings on two hosts, each out of sight of the other. */
  disputed: boolean;
  /** Present while something on it is stored as the person's, and does not count for want of proof. */
  unverified?: (Unverified & { at: string })[];
  /** From an act of the person, `show` and `status`: their last word on it has not left this host. */
  notSent?: string;
  overdue: boolean;
  /** Null unless it is snoozed now. */
  snoozedUntil: string | null;
  /** When its last snooze or hold ended, or will end; null if it had none. */
  returnsAt: string | null;
  /** `decideBy`, or later where a snooze or a hold left no time for the warning. */
  defaultAt: string;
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
  /** Present where the files hold some of the diff that an earlier ruling took, and the part in force leaves. */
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
  const { key, note, by, at, unreached } = ruling;
  return { key, note, by, at, ...partIn(ruling), ...(unreached && { unreached }) };
}

export function isPastDeadline({ decideBy }: Pick<Need, 'decideBy'>, now: number): boolean {
  return decideBy !== '' && millis(decideBy) <= now;
}

export function isOverdue(
  row: Pick<NeedRow, 'status' | 'held' | 'level' | 'defaultAt' | 'askedBack' | 'unverified'>,
  now: number,
): boolean {
  return (
    row.status === 'open' &&
    !row.held &&
    !row.askedBack &&
    !row.unverified &&
    row.level === 'optional' &&
    isPastDeadline({ decideBy: row.defaultAt }, now)
  );
}

/** It will take its default at `defaultAt`, which is still to come, unless the person acts. */
export function awaitsDefault({ status, level, held, disputed, overdue, askedBack, unverified }: NeedRow): boolean {
  return status === 'open' && level === 'optional' && !held && !disputed && !overdue && !askedBack && !unverified;
}

export function rowOf(found: NeedWithRulings, now: number): NeedRow {
  const { evidence, seenRuling, seenComments, displaced, lastEdit, stamp, checkout, amended, wantsProof, ...fields } =
    found.need;
  const state = needStateOf(found);
  const { status, digest, inForce, held, seen, disputed, withdrawal, doubted } = state;
  const unverified =
    doubted[0] && doubted.map((each) => ({ ...unverifiedRuling(found.need, each, status === 'ruled'), at: each.at }));
  const thread = threadOf(found, state);
  const { level, decideBy } = fields;
  const { snoozedUntil, returnsAt, warnedAt } = deferralOf(found, state);
  const defaultAt = decideBy !== '' && warnedAt > millis(decideBy) ? iso(warnedAt) : decideBy;
  // Not a spread, for which V8 makes a new hidden class each time: 5 KB a row, in a loop over the whole store.
  return Object.assign(
    fields,
    stamp && { stamp: shownStamp(stamp) },
    { ...(amended && { amendedAt: amended.at }), ...(unverified && { unverified }) },
    {
      applyOn: applyOnOf(found.need),
      digest,
      status,
      ruling: inForce && !inForce.hold ? rulingView(inForce) : null,
      seen,
      held,
      disputed,
      withdrawnAt: status === 'withdrawn' ? fields.withdrawnAt || (withdrawal?.at ?? '') : '',
      snoozedUntil: status === 'open' && snoozedUntil > now ? iso(snoozedUntil) : null,
      returnsAt: returnsAt > 0 ? iso(returnsAt) : null,
      defaultAt,
      overdue: isOverdue({ level, defaultAt, status, held, askedBack: thread?.askedBack, unverified }, now),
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
    .filter(({ withdraws, type }) => !withdraws && !type)
    .sort(by((ruling) => millis(ruling.at)))
    .map((ruling) => ({
      ...rulingView(ruling),
      host: ruling.host,
      hold: ruling.hold,
      ...(ruling.releases && { releases: true }),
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
    comments: commentsOf(found),
    unreadableRulings: found.unreadableRulings,
    ...(withdrawal && { withdrawal: { note: withdrawal.note, at: withdrawal.at, host: withdrawal.host } }),
  };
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

/** A blocking ask will still be there later. This one will not, so it goes above them. */
function isAboutToDefault(row: NeedRow, now: number): boolean {
  return !row.disputed && !row.snoozedUntil && isOverdue(row, now + ABOUT_TO_DEFAULT);
}

/** Open needs come first, then those that await their asker's reply, the snoozed and the closed. */
function standingOf({ status, snoozedUntil, awaitsReply }: NeedRow): number {
  if (status !== 'open') return 24;
  if (snoozedUntil) return 16;
  return awaitsReply ? 8 : 0;
}

/** By standing; then about to default, blocking, higher impact, nearer deadline, older. */
export function ranked(rows: readonly NeedRow[], now: number): NeedRow[] {
  // Each time is parsed once, not at every comparison: this sort is on the path of every `list` and `status`.
  const keyed = rows.map((row) => ({
    row,
    group: isAboutToDefault(row, now)
      ? -1
      : standingOf(row) + (row.level === 'optional' ? 4 : 0) + (IMPACT_RANK[row.impact] ?? 0),
    due: millis(row.defaultAt),
    created: millis(row.createdAt),
  }));
  keyed.sort((a, b) => a.group - b.group || a.due - b.due || a.created - b.created || (a.row.id < b.row.id ? -1 : 1));
  return keyed.map(({ row }) => row);
}
