import type { HostKey } from '../../../schemas/trust';
import { assertPerson } from '../../domain/caller';
import { NeedsError, Refused } from '../../domain/errors';
import { same } from '../../domain/hash';
import { contentOf } from '../../domain/merge/stamps';
import { trustCommand } from '../../domain/proof';
import { shellWord } from '../../domain/text/shell-words';
import { HOST_KEYS, hostName } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import { storeExists } from '../../store/store';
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
    `The reply holds a secret, and the key of ${host} has changed. Nothing was sent.`,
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
