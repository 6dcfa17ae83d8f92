import type { HostKey, Signed } from '../../../schemas/trust';
import { assertPerson } from '../../domain/caller';
import { NeedsError, Refused } from '../../domain/errors';
import { fingerprint, same, sha256 } from '../../domain/hash';
import { contentOf } from '../../domain/merge/stamps';
import { by } from '../../domain/order';
import { trustCommand } from '../../domain/proof';
import { FRESH_FOR } from '../../domain/sessions/replies';
import { shellWord } from '../../domain/text/shell-words';
import { millis, timeAfter } from '../../domain/time';
import { HOST_KEYS, hostName, SIGNED } from '../../store/kinds/all';
import { doubtAbout, proved } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { create, update, withCollection } from '../../store/records/update';
import { storeExists } from '../../store/store';
import { uniqueWord } from '../../system/files/atomic-write';
import { claimOnce, isClaimed } from '../../system/state/folder';
import {
  isSignedBy,
  keyFingerprint,
  listedKey,
  listedKeys,
  ownPublicKey,
  ownSealingKey,
  setListedKey,
  sign,
} from '../../system/state/keys';
import type { Context } from '../context/context';

const SEALING = 'needs sealing key 1 ';

export interface KnownHost {
  host: string;
  /** Of the key that it has published; of the trusted one, where it has published none. */
  fingerprint: string;
  /** This host takes the person's word from it. */
  trusted: boolean;
  /** It has published another key than the trusted one. */
  changed: boolean;
  /** It says that it takes the person's word from this host. */
  trustsThisHost: boolean;
}

export interface TrustReport {
  host: string;
  fingerprint: string;
  hosts: KnownHost[];
}

export function publishedKey({ store }: Context, host: string): HostKey | undefined {
  return new Collection(store, HOST_KEYS).read(hostName(host)).record;
}

export function ownFingerprint({ env }: Context): string {
  return keyFingerprint(ownPublicKey(env));
}

/** Whether another host's record says that it trusts this host's key. */
function saysItTrusts(record: HostKey | undefined, own: { host: string; fingerprint: string }): boolean {
  return record?.trusts.some(({ host, fingerprint }) => host === own.host && fingerprint === own.fingerprint) ?? false;
}

/** Writes only where something has changed, which also mends a record that somebody else has replaced. */
export function publishKey(context: Context): boolean {
  const { env, store, config } = context;
  const trusts = listedKeys(env, 'trusted').map(({ host, publicKey }) => ({
    host,
    fingerprint: keyFingerprint(publicKey),
  }));
  const sealingKey = ownSealingKey(env);
  const sealing = { key: sealingKey, signature: sign(env, SEALING + sealingKey) };
  const key = {
    host: store.host,
    publicKey: ownPublicKey(env),
    trusts,
    trustsStore: config.trustStore || undefined,
    sealing,
  };
  const known = publishedKey(context, store.host);
  if (known && same(contentOf(known), key)) return false;
  const signer = { by: 'tick', now: context.now(), startsOver: true };
  withCollection(store, HOST_KEYS, (collection) =>
    update<HostKey>(collection, hostName(store.host), signer, () => key),
  );
  return true;
}

/** What the person runs on another host, so that their word from this one counts there. */
export function pairingCommand(context: Context, program = 'needs'): string {
  return `${program} trust ${shellWord(context.store.host)} --fingerprint ${ownFingerprint(context)}`;
}

export function isTrustedBy(context: Context, host: string): boolean {
  return saysItTrusts(publishedKey(context, host), { host: context.store.host, fingerprint: ownFingerprint(context) });
}

/** Why no answer or reply from here would count on `host`. It compares names alone, so that `status` need not load the key. */
export function whyNotTrusted(context: Context, host: string): string | undefined {
  const here = context.store.host;
  const isTrusted = host === here || publishedKey(context, host)?.trusts.some((each) => each.host === here);
  return isTrusted ? undefined : `${host} does not trust this host. Run \`${trustCommand(here)}\` there`;
}

/**
 * The key to seal a reply with. Anybody can publish a key under a host's name, so a secret goes only to the key that is
 * trusted for it, or else to the one that it had when this host first met it.
 */
export function sealingKeyOf(context: Context, host: string, hasSecret: boolean): string {
  const { env } = context;
  const { publicKey = '', sealing } = publishedKey(context, host) ?? {};
  if (!sealing || !isSignedBy(publicKey, SEALING + sealing.key, sealing.signature)) {
    const hint = `Upgrade needs on ${host}, run \`needs tick\` there, and sync.`;
    throw new Refused(`${host} has published no key to encrypt a reply with. Nothing was sent.`, hint);
  }
  const expected = listedKey(env, 'trusted', host) ?? listedKey(env, 'known', host);
  if (!expected) setListedKey(env, 'known', host, publicKey);
  if (!expected || expected === publicKey || !hasSecret) return sealing.key;
  throw new Refused(
    `That holds a secret, and the key of ${host} has changed. Nothing was sent.`,
    `Leave the secret out, or check the new key with \`${trustCommand(host)}\`.`,
  );
}

export function listTrust(context: Context): TrustReport {
  const { env, store } = context;
  const own = { host: store.host, fingerprint: ownFingerprint(context) };
  const [published, trusted] = [new Collection(store, HOST_KEYS).records(), listedKeys(env, 'trusted')];
  const names = [...new Set([...published, ...trusted].map(({ host }) => host))].filter((host) => host !== store.host);
  const hosts = names.sort().map((host): KnownHost => {
    const record = published.find((each) => each.host === host);
    const kept = trusted.find((each) => each.host === host)?.publicKey;
    const publicKey = record?.publicKey ?? kept ?? '';

    return {
      host,
      fingerprint: keyFingerprint(publicKey),
      trusted: kept === publicKey,
      changed: kept !== undefined && kept !== publicKey,
      trustsThisHost: saysItTrusts(record, own),
    };
  });
  return { ...own, hosts };
}

/** The key that the person could trust for a host. It throws where there is none. */
export function offeredKey(context: Context, host: string): { publicKey: string; fingerprint: string } {
  assertPerson(context.caller, 'trust a host');
  const publicKey = publishedKey(context, host)?.publicKey;
  if (host === context.store.host || publicKey === ownPublicKey(context.env)) {
    throw new Refused(
      `That is this host's own key, which never counts by way of the store.`,
      'What you say here needs no trust to count here.',
    );
  }
  if (publicKey) return { publicKey, fingerprint: keyFingerprint(publicKey) };
  throw new NeedsError(
    'not-found',
    `${host} has published no key here.`,
    'Run `needs tick` there, sync, and try again.',
  );
}

/** `fingerprint` must come from that host itself, as the store could have anybody's key under its name. */
export function trustHost(context: Context, host: string, fingerprint: string): TrustReport {
  const offered = offeredKey(context, host);
  if (![offered.fingerprint, offered.fingerprint.slice('SHA256:'.length)].includes(fingerprint.trim())) {
    throw new Refused(
      `The key that the store holds for ${host} does not have that fingerprint.`,
      `Compare it with what \`needs trust\` prints on ${host}. If they differ, run \`needs tick\` there and sync.`,
    );
  }
  setListedKey(context.env, 'trusted', host, offered.publicKey);
  publishKey(context);
  return listTrust(context);
}

export function distrustHost(context: Context, host: string): TrustReport {
  assertPerson(context.caller, 'stop trusting a host');
  if (!listedKeys(context.env, 'trusted').some((key) => key.host === host))
    throw new NeedsError('not-found', `${host} is not trusted here.`, '`needs trust` lists the hosts.');
  setListedKey(context.env, 'trusted', host, undefined);
  if (storeExists(context.store)) publishKey(context);
  return listTrust(context);
}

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
