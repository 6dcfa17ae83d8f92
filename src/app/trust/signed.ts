import type { Signed } from '../../../schemas/trust';
import { NeedsError, orNothing, Refused } from '../../domain/errors';
import { canonical, fingerprint, sha256 } from '../../domain/hash';
import { by } from '../../domain/order';
import { assertPerson } from '../../domain/rulings/authority';
import { FRESH_FOR } from '../../domain/sessions/replies';
import { shellWord } from '../../domain/text/shell-words';
import { iso, millis } from '../../domain/time';
import { SIGNED } from '../../store/kinds/trust';
import { Collection } from '../../store/records/collection';
import { create } from '../../store/records/update';
import { uniqueWord } from '../../system/atomic-write';
import { isSignedBy, ownPublicKey, sign, trustedKeys } from '../../system/keys';
import { claimOnce, isClaimed } from '../../system/once';
import type { Context } from '../context/context';
import { ownFingerprint, publishedKey, publishKey, saysItTrusts } from './keys';

// A sandboxed agent can write to the store, so a file there speaks for the person only with a trusted signature.

function signedText({
  id,
  from,
  to,
  subject,
  at,
  body,
}: Pick<Signed, 'id' | 'from' | 'to' | 'subject' | 'at' | 'body'>): string {
  return canonical(['needs signed 1', id, from, to, subject, at, body]);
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
  const own = { host: context.store.host, fingerprint: ownFingerprint(context) };
  if (saysItTrusts(publishedKey(context, host), own)) return;
  // So that the mend finds the key, even where no tick has run here.
  publishKey(context);
  const mend = `needs trust ${shellWord(own.host)} --fingerprint ${own.fingerprint}`;
  throw new Refused(
    `${host} does not trust this host, so it would not take that. Nothing was sent.`,
    `After a sync, run this on ${host}: ${mend}`,
  );
}

/** Signs and stores the person's answer to a dialog, or reply to a session, of another host. */
export function sendSigned(context: Context, to: string, subject: string, body: object): Signed {
  assertPerson(context.caller, 'answer or reply');
  assertTrustedBy(context, to);
  const id = `${fingerprint(subject, 12)}-${sha256(uniqueWord()).slice(0, 16)}`;
  const fields = { id, from: context.store.host, to, subject, at: iso(context.now()), body: JSON.stringify(body) };
  const signed = { ...fields, signature: sign(context.env, signedText(fields)) };
  if (create(context.store, SIGNED, id, signed)) return signed;
  throw new NeedsError('fault', `signed/${id}.json already exists.`, 'Run the command again.');
}

/** What this host has sent about a subject. */
export function sentAbout(context: Context, subject: string): Signed[] {
  const ours = signedFor(context, subject).filter(({ from }) => from === context.store.host);
  return ours.filter((signed) =>
    orNothing(() => isSignedBy(ownPublicKey(context.env), signedText(signed), signed.signature)),
  );
}

function counts({ env, store, now }: Context, signed: Signed): boolean {
  const key = trustedKeys(env).find(({ host }) => host === signed.from)?.publicKey;
  // A sandboxed agent may be able to read its own host's key.
  if (!key || signed.from === store.host || key === ownPublicKey(env)) return false;
  return signed.to === store.host && isFresh(signed, now()) && isSignedBy(key, signedText(signed), signed.signature);
}

/** The oldest answer or reply on a subject that a trusted host has signed for this one. Each can be taken only once. */
export function takeSigned(context: Context, subject: string): Signed | undefined {
  return signedFor(context, subject).find(
    (signed) => counts(context, signed) && claimOnce(context.env, 'signed', signed.id),
  );
}

/** Something has arrived for this host that counts, and that nothing has taken yet. */
export function hasUntakenSigned(context: Context): boolean {
  return new Collection(context.store, SIGNED)
    .records()
    .some((signed) => counts(context, signed) && !isClaimed(context.env, 'signed', signed.id));
}
