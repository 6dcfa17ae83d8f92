import type { Signed } from '../../../schemas/trust';
import { assertPerson } from '../../domain/caller';
import { NeedsError, Refused } from '../../domain/errors';
import { fingerprint, sha256 } from '../../domain/hash';
import { by } from '../../domain/order';
import { FRESH_FOR } from '../../domain/sessions/replies';
import { millis, timeAfter } from '../../domain/time';
import { SIGNED } from '../../store/kinds/all';
import { doubtAbout, proved } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { create } from '../../store/records/update';
import { uniqueWord } from '../../system/files/atomic-write';
import { claimOnce, isClaimed } from '../../system/state/folder';
import type { Context } from '../context/context';
import { isTrustedBy, pairingCommand, publishKey } from './keys';

// Answers and replies for another host. Unlike a ruling, each is for one host and one subject, and counts only once.

const SESSION = 'session ';

/** What a signed reply is for. No dialog's id has this form. */
export function subjectOfReply(sessionId: string): string {
  return SESSION + sessionId;
}

export function isFresh({ at }: Pick<Signed, 'at'>, now: number): boolean {
  return Math.abs(now - millis(at)) <= FRESH_FOR;
}

/** Oldest first. */
function signedFor({ store }: Context, subject: string): Signed[] {
  const collection = new Collection(store, SIGNED);
  const names = collection.names().filter((name) => name.startsWith(fingerprint(subject, 12)));
  const records = names.flatMap((name) => collection.read(name).record ?? []);
  return records.filter((record) => record.subject === subject).sort(by(({ at }) => millis(at)));
}

/** Throws, with the command that mends it, unless `host` has said that it trusts this host's key. */
export function assertTrustedBy(context: Context, host: string): void {
  if (isTrustedBy(context, host)) return;
  // The pairing command needs our key in the store, and no tick may have published it yet.
  publishKey(context);
  throw new Refused(
    `${host} does not trust this host, so it would not take that. Nothing was sent.`,
    `After a sync, run this on ${host}: ${pairingCommand(context)}`,
  );
}

/** Signs and stores the person's answer to a dialog, or reply to a session, of another host. */
export function sendSigned(context: Context, to: string, subject: string, body: string): Signed {
  const { store } = context;
  assertPerson(context.caller, 'answer or reply');
  assertTrustedBy(context, to);
  const id = `${fingerprint(subject, 12)}-${sha256(uniqueWord()).slice(0, 16)}`;
  const at = timeAfter(context.now(), [sentAbout(context, subject).at(-1)?.at]);
  const signed = proved(store, SIGNED.folder, { id, from: store.host, to, subject, at, body }, at);
  if (create(store, SIGNED, id, signed)) return signed;
  throw new NeedsError('fault', `signed/${id}.json already exists.`, 'Run the command again.');
}

function isProven({ store }: Context, signed: Signed): boolean {
  return signed.proof?.host === signed.from && doubtAbout(store, SIGNED.folder, signed) === undefined;
}

/** What this host has sent about a subject, oldest first. */
export function sentAbout(context: Context, subject: string): Signed[] {
  return signedFor(context, subject).filter((each) => each.from === context.store.host && isProven(context, each));
}

/** One from a clock that is far ahead waits until it is fresh. */
function hasArrived(context: Context, signed: Signed): boolean {
  const isDue = millis(signed.at) <= context.now() + FRESH_FOR;
  const isUntaken = signed.to === context.store.host && !isClaimed(context.env, 'signed', signed.id);
  return isDue && isUntaken && isProven(context, signed);
}

/**
 * Takes all that trusted hosts have signed for this one on a subject, oldest first. Each is taken only once, also one
 * that is no longer fresh, so that no change of the clock brings it back.
 */
export function takeSigned(context: Context, subject: string): Signed[] {
  return signedFor(context, subject).filter(
    (signed) => hasArrived(context, signed) && claimOnce(context.env, 'signed', signed.id),
  );
}

/** The sessions for which a reply has arrived that nothing has taken yet. */
export function sessionsWithArrivals(context: Context): string[] {
  const signed = new Collection(context.store, SIGNED).records();
  const arrived = signed.filter((each) => each.subject.startsWith(SESSION) && hasArrived(context, each));
  return [...new Set(arrived.map(({ subject }) => subject.slice(SESSION.length)))];
}

/**
 * Whether its sender has signed nothing later on this subject. Files arrive in any order, so the later one may have
 * been taken already, or not be due yet.
 */
export function isNewest(context: Context, signed: Signed): boolean {
  return !signedFor(context, signed.subject).some(
    (other) => other.from === signed.from && millis(other.at) > millis(signed.at) && isProven(context, other),
  );
}
