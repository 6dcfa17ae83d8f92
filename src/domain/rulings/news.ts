import type { Need } from '../../../schemas/need';
import { millis, WEEK } from '../time';
import { isOutcome, isPersonsComment, type Ruling } from './ruling';
import { type NeedState, type NeedWithRulings, needStateOf, SEEN_WITHDRAWAL, seenNameOf, seenNameOfAll } from './state';

// The thread of comments on a need, and what its asker has yet to be told.

export interface Comment extends Pick<Ruling, 'by' | 'at' | 'host'> {
  text: string;
}

/** Where a need's thread stands. Each key is absent until it is true. */
export interface Thread {
  /** The person has commented, so it takes no default. */
  askedBack?: true;
  /** It is open, and the asker has neither replied to the person's last comment nor changed the ask. */
  awaitsReply?: true;
  /** When the asker replied to the person's last comment, unless the person has ruled or held since. */
  repliedAt?: string;
}

/** Oldest first. */
export function commentsOn({ remarks = [] }: NeedWithRulings): Ruling[] {
  return remarks.filter(({ kind }) => kind === 'comment');
}

export function isAskedBack({ remarks = [] }: Pick<NeedWithRulings, 'remarks'>): boolean {
  return remarks.some(isPersonsComment);
}

export function threadOf(found: NeedWithRulings, { status, digest, inForce }: NeedState): Thread | undefined {
  if (!isAskedBack(found)) return undefined;
  if (status !== 'open') return { askedBack: true };
  const comments = commentsOn(found);
  const last = comments.findLastIndex(isPersonsComment);
  const reply = comments[last + 1];
  if (reply) return { askedBack: true, ...(millis(reply.at) > millis(inForce?.at) && { repliedAt: reply.at }) };
  return { askedBack: true, ...(comments[last]?.digest === digest && { awaitsReply: true }) };
}

/** The person's comments since the asker's last. */
export function unansweredComments(found: NeedWithRulings): Ruling[] {
  const comments = commentsOn(found);
  return comments.slice(comments.findLastIndex((comment) => !isPersonsComment(comment)) + 1);
}

/** The person's comments that the asker has yet to be told. They go by id, as sync may bring them in any order. */
export function untoldComments({ need, remarks = [] }: NeedWithRulings): Ruling[] {
  if (remarks.length === 0) return [];
  const seen = new Set(need.seenComments);
  return remarks.filter((remark) => isPersonsComment(remark) && !seen.has(remark.id));
}

/** The ids of the comments that the asker has been told of, according to any of these records. */
export function seenCommentsOf(...records: Pick<Need, 'seenComments'>[]): string[] | undefined {
  const ids = new Set(records.flatMap(({ seenComments = [] }) => seenComments));
  return ids.size > 0 ? [...ids].sort() : undefined;
}

/** The rulings that the asker was last told of. */
export function seenRulings({ need, rulings }: NeedWithRulings): Ruling[] {
  const names = need.seenRuling?.split('+') ?? [];
  return rulings.filter((ruling) => names.includes(seenNameOf(ruling)));
}

function outcomeName(found: NeedWithRulings, now: number): string {
  const { need } = found;
  const { status, inForce, lastWords, disputed, withdrawal, release } = needStateOf(found);
  if (status === 'withdrawn') {
    if (withdrawal) return seenNameOfAll([...lastWords, withdrawal]);
    // Release 1.0 stored no ruling for a withdrawal. There, only the need's last stamp shows that it was the person's.
    const isPersons = need.stamp?.by === 'person' && millis(need.withdrawnAt) > now - WEEK;
    return isPersons || need.seenRuling === SEEN_WITHDRAWAL ? SEEN_WITHDRAWAL : seenNameOfAll(lastWords);
  }
  if (release && !inForce) return seenNameOf(release);
  // An asker that has been told neither side of a dispute is simply still waiting, and needs no message.
  if (disputed && !need.seenRuling && lastWords.every(isOutcome)) return '';
  return lastWords.length > 0 || !inForce ? seenNameOfAll(lastWords) : seenNameOf(inForce);
}

/**
 * A name for what the asker has yet to be told: a ruling, a hold, a dispute, the person's withdrawal, or a ruling that
 * came as the asker withdrew. There is none while a ruling cannot be read, since that one may be the last word.
 */
export function newsName(found: NeedWithRulings, now: number): string | undefined {
  if (found.unreadableRulings.length > 0) return undefined;
  const name = outcomeName(found, now);
  return name === '' || name === found.need.seenRuling ? undefined : name;
}

/** As `newsName`, with the person's comments that the asker has yet to be told. */
export function messageName(found: NeedWithRulings, now: number): string | undefined {
  if (found.unreadableRulings.length > 0) return undefined;
  const names = [newsName(found, now), ...untoldComments(found).map(({ id }) => id)];
  return names.filter(Boolean).join('+') || undefined;
}

/**
 * The person's notes that the ruling in force does not have: those of a replaced hold, or of an equal ruling on another
 * host.
 */
export function untoldNotes(found: NeedWithRulings): string[] {
  const { digest, inForce, lastWords, release } = needStateOf(found);
  if (!inForce && !release) return [];
  const seen = seenRulings(found);
  const lastSeenAt = Math.max(0, ...seen.map(({ at }) => millis(at)));
  const isUntold = (ruling: Ruling): boolean =>
    lastWords.includes(ruling)
      ? !seen.includes(ruling)
      : (ruling.kind === 'hold' || ruling.kind === 'release') && millis(ruling.at) > lastSeenAt;
  const notes = found.rulings.filter((ruling) => ruling.digest === digest && isUntold(ruling)).map(({ note }) => note);
  return [...new Set(notes)].filter((note) => note !== '' && note !== inForce?.note);
}
