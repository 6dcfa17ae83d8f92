import { assertPerson } from '../../domain/caller';
import { orNothing } from '../../domain/errors';
import { sha256 } from '../../domain/hash';
import { iso } from '../../domain/time';
import type { Review } from '../../domain/words/review';
import { REVIEWS } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { create } from '../../store/records/update';
import { waitFor } from '../../system/files/poll';
import { crypto, ownSealingKey, seal, unseal } from '../../system/state/keys';
import type { Context } from '../context/context';
import type { Job } from '../context/jobs';
import { reviewOf } from '../sessions/changes';
import { findSession } from '../status/status';
import { syncWhileWaiting } from '../sync/while-waiting';
import { assertTrustedBy, sealingKeyOf, sendSigned, subjectOfReply } from '../trust/keys';

// A diff leaves its host only when the person asks for it. The request is signed and sealed as a reply is, and has a
// secret word. Only the session's host can read that, so an answer that repeats it is that host's.

function nameOf(request: string): string {
  return sha256(request).slice(0, 16);
}

function answerTo({ env, store }: Context, request: string): Review | undefined {
  const { record } = new Collection(store, REVIEWS).read(nameOf(request));
  const review = record && orNothing<Review>(() => JSON.parse(unseal(env, record.sealed) ?? ''));
  return review?.request === request ? review : undefined;
}

/** For a session of another host it is `pending` at first. `request` is from an earlier call that gave that. */
export function showChanges(context: Context, named: string, request?: string): Review {
  assertPerson(context.caller, "look at a session's changes");
  const { host, id: sessionId } = findSession(context, named).row;
  if (host === context.store.host) return reviewOf(context, sessionId);
  const pending = { host, sessionId, status: 'pending' as const, commits: [], files: [], leftOut: [] };
  if (request) return answerTo(context, request) ?? { ...pending, request };
  assertTrustedBy(context, host);
  const review = { request: crypto().randomUUID(), key: ownSealingKey(context.env) };
  sendSigned(
    context,
    host,
    subjectOfReply(sessionId),
    seal(sealingKeyOf(context, host, true), JSON.stringify({ review })),
  );
  return { ...pending, request: review.request };
}

/** It is still `pending` where the other host has not answered in time. */
export async function awaitChanges(context: Context, review: Review, timeoutMs: number): Promise<Review> {
  const { status, request = '' } = review;
  if (status !== 'pending') return review;
  const stopSyncing = syncWhileWaiting(context);
  const answer = waitFor(context.store, [REVIEWS.folder], () => answerTo(context, request), { timeoutMs });
  return (await answer.finally(stopSyncing)) ?? review;
}

/** The job, on the session's host. */
export function sendChanges(context: Context, { sessionId, request, key }: Job & { type: 'review' }): void {
  const sealed = seal(key, JSON.stringify({ ...reviewOf(context, sessionId), request }));
  create(context.store, REVIEWS, nameOf(request), { at: iso(context.now()), sealed });
}
