import type { Need } from '../../../schemas/need';
import type { Ruling } from '../../../schemas/ruling';
import { millis } from '../time';
import { remarksOf } from './remarks';
import type { NeedState, NeedWithRulings } from './state';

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

export function isPersonsComment({ type, by }: Ruling): boolean {
  return type === 'comment' && by === 'person';
}

export function isAskedBack({ remarks = [] }: Pick<NeedWithRulings, 'remarks'>): boolean {
  return remarks.some(isPersonsComment);
}

export function commentsOf(found: NeedWithRulings): Comment[] {
  return remarksOf(found, 'comment').map(({ by, at, host, note }) => ({ by, at, host, text: note }));
}

export function threadOf(found: NeedWithRulings, { status, digest, inForce }: NeedState): Thread | undefined {
  if (!isAskedBack(found)) return undefined;
  if (status !== 'open') return { askedBack: true };
  const comments = remarksOf(found, 'comment');
  const last = comments.findLastIndex(isPersonsComment);
  const reply = comments[last + 1];
  if (reply) return { askedBack: true, ...(millis(reply.at) > millis(inForce?.at) && { repliedAt: reply.at }) };
  return { askedBack: true, ...(comments[last]?.of === digest && { awaitsReply: true }) };
}

/** The person's comments since the asker's last. */
export function unansweredComments(found: NeedWithRulings): Ruling[] {
  const comments = remarksOf(found, 'comment');
  return comments.slice(comments.findLastIndex((comment) => !isPersonsComment(comment)) + 1);
}

/** The person's comments that the asker has yet to be told. Each is named, as sync may bring them in any order. */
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
