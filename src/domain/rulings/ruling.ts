import type { FilePart } from '../../../schemas/evidence';
import type { Need } from '../../../schemas/need';
import type { RulingRecord } from '../../../schemas/ruling';
import { same } from '../hash';
import type { Doubt } from '../proof';
import { nameFrom } from '../text/words';

/** One of the options or, with an empty `key`, the free text in the note. */
type Answered = {
  kind: 'answer';
  key: string;
  /** Of a default: the peers that could not be asked for the person's ruling first. */
  unreached?: string[] | undefined;
};
/** The option that applies the diff, for the files and hunks in `only` and not for those in `left`. */
type TookPart = { kind: 'part'; key: string; only: FilePart[]; left: FilePart[] };
/** `warningMs` is how long a default must wait once the need is back. It is stored, so all hosts wait as long. */
export type Released = { kind: 'release'; warningMs?: number | undefined };
/** Without `until`, it clears the snooze before it. */
type Snoozed = { kind: 'snooze'; until?: string | undefined; warningMs?: number | undefined };

/** Settles the need. */
export type Outcome = Answered | TookPart;
/** Sets the need's status. A hold keeps it open and stops its default, and a release ends the hold. */
export type Decision = Outcome | { kind: 'hold' } | Released | { kind: 'withdrawal' };
/** Decides nothing. */
type Remark = { kind: 'comment' } | Snoozed;
export type Act = Decision | Remark;
/** A kind of remark that a later release added. */
export type UnknownRemark = { kind: 'unknown'; name: string };

/** What every kind of ruling has. */
interface Common
  extends Pick<RulingRecord, 'need' | 'needCreatedAt' | 'note' | 'by' | 'at' | 'host' | 'sessionId' | 'ask'> {
  /** The digest of the ask that it was made on. */
  digest: string;
  /** The ids of the earlier rulings that its host had. It replaces those, and no others. */
  inSight?: string[] | undefined;
}

/** One that has yet to be stored, and so has no id. */
export type NewRuling = Common & Act;

export type Ruling<Kind = Act | UnknownRemark> = Common &
  Kind & {
    id: string;
    /** Says which of its words a later release added. Nothing may act on such a ruling. */
    notUnderstood?: string | undefined;
  };

declare const checked: unique symbol;

/** A ruling that has passed the proof check, or that claims nothing of the person. Only `store/proof` makes one. */
export type CheckedRuling<Kind = Act | UnknownRemark> = Ruling<Kind> & { readonly [checked]: true };

/** A ruling that is stored as the person's, with no proof that counts here. */
export type UnverifiedRuling = Ruling & {
  doubt: Doubt;
  /** The host that its signature names, or else the record itself. */
  claimedHost: string;
  /** This host could not be expected to have proof: the asker is elsewhere, or the ruling is older than its receipts. */
  isOthersToJudge: boolean;
};

type AnyAct = Act | UnknownRemark;

export function isOutcome<T extends AnyAct>(act: T | undefined): act is T & Outcome {
  return act?.kind === 'answer' || act?.kind === 'part';
}

export function isRemark({ kind }: AnyAct): boolean {
  return kind === 'comment' || kind === 'snooze' || kind === 'unknown';
}

/** False for the kinds that only change when the person will look at the ask, and are neither for it nor against it. */
export function takesStand({ kind }: AnyAct): boolean {
  return kind !== 'snooze' && kind !== 'release';
}

export function isPersonsComment({ kind, by }: Ruling): boolean {
  return kind === 'comment' && by === 'person';
}

/** Whether it needs the person's proof. An act that only the person may do needs it, whoever the record names. */
export function claimsPerson({ kind, by, note }: Ruling): boolean {
  if (kind === 'answer') return by === 'person' || (by === 'default' && note !== '');
  return kind !== 'comment' || by !== 'agent';
}

/** The option that it chooses; empty where it chooses none. */
export function keyOf(act: AnyAct | undefined): string {
  return isOutcome(act) ? act.key : '';
}

/** The keys that a view or an event has for a part, and for no other kind. */
export function partIn(act: AnyAct | undefined): { only?: FilePart[]; left?: FilePart[] } {
  return act?.kind === 'part' ? { only: act.only, left: act.left } : {};
}

/** Whether two decisions do the same, leaving their notes aside. */
export function isSameDecision(a: AnyAct, b: AnyAct): boolean {
  return a.kind === b.kind && keyOf(a) === keyOf(b) && same(partIn(a).only, partIn(b).only);
}

/** What the person would call it, and the command by which they say it themselves. The command never names its key. */
export function nameAndCommandOf({ id }: Need, act: AnyAct): [name: string, command: string] {
  if (act.kind === 'withdrawal') return [act.kind, `needs withdraw ${id}`];
  if (act.kind === 'comment') return [act.kind, `needs comment ${id} TEXT`];
  if (act.kind === 'snooze') return [act.kind, `needs snooze ${id} --until TIME`];
  if (act.kind === 'hold' || act.kind === 'release') return [act.kind, `needs hold ${id}`];
  // An agent may be told this name, so an unknown one is used only if it is a single word.
  const isNamed = act.kind === 'unknown' && /^[\w-]{1,32}$/.test(act.name);
  return [isNamed ? act.name : 'ruling', `needs rule ${id} KEY`];
}

const MOST_NAMED = 20;

export function describePart(part: readonly FilePart[], cwd = ''): string {
  const named = part.slice(0, MOST_NAMED).map(({ path, hunks }) => {
    const name = cwd ? nameFrom(cwd, path) : path;
    return hunks ? `${name} (${hunks.length > 1 ? 'hunks' : 'hunk'} ${hunks.join(', ')})` : name;
  });
  return named.join(', ') + (part.length > MOST_NAMED ? ` and ${part.length - MOST_NAMED} more files` : '');
}
