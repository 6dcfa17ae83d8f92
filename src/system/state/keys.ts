import type { KeyObject } from 'node:crypto';
import { chmodSync, readFileSync } from 'node:fs';
import { NeedsError, orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import { uniqueWord } from '../files/atomic-write';
import { shortHostName } from '../files/places';
import type { Environment } from '../programs/run';
import { StateFolder } from './folder';

// This host's identity and private key, the keys of other hosts, and the web server's tokens. Set-up hides keys/ from a
// sandbox. The trusted keys lie beside that folder, as a sandboxed `wait` must check signatures.

/** What a machine remembers of itself, since the system's host name can change with the network. */
export interface Identity {
  /** Random, so that two machines with one name can be told apart. */
  id: string;
  /** The system's host name at first use. */
  name: string;
  /** The name that it last went by in each store, by the store's folder. */
  inStore: Record<string, unknown>;
}

/** Named for the system's own id where there is one, as a home folder can be shared or copied between machines. */
function identityName(): string {
  const system = orNothing(() => readFileSync('/etc/machine-id', 'utf8').trim()) ?? '';
  return `identity-${fingerprint(system, 8)}.json`;
}

function readIdentity(env: Environment): Identity | undefined {
  const { id, name, inStore } = mappingIn(new StateFolder(env).read(identityName()));
  return textIn(id) && textIn(name) ? { id: textIn(id), name: textIn(name), inStore: mappingIn(inStore) } : undefined;
}

/** It never throws: a sandbox cannot write the state folder, and the next command outside one will. */
export function saveIdentity(env: Environment, identity: Identity, onlyIfFree = false): void {
  orNothing(() => new StateFolder(env).write(identityName(), identity, { onlyIfFree }));
}

export function ownIdentity(env: Environment): Identity {
  const known = readIdentity(env);
  if (known) return known;
  const made = { id: fingerprint([uniqueWord(), Date.now()]), name: shortHostName(), inStore: {} };
  // Another command may be making one too, and then the first stays. A damaged file is replaced.
  saveIdentity(env, made, true);
  if (!readIdentity(env)) saveIdentity(env, made);
  return readIdentity(env) ?? made;
}

interface ListedKey {
  host: string;
  publicKey: string;
}

/** Loaded on first use, as most commands can do without it. */
export function crypto(): typeof import('node:crypto') {
  return require('node:crypto');
}

export function keysFolder(env: Environment): string {
  return new StateFolder(env, 'keys').path;
}

/** Made on first use. */
function privateKey(env: Environment): KeyObject {
  const keys = new StateFolder(env, 'keys');
  const file = keys.fileOf('host.pem');
  const made = (): string =>
    String(crypto().generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }));
  if (!orNothing(() => readFileSync(file))) keys.writeText('host.pem', made(), { flush: true, onlyIfFree: true });
  const key = orNothing(() => crypto().createPrivateKey(readFileSync(file)));
  if (key) return key;
  throw new NeedsError(
    'fault',
    `The key in ${file} cannot be read.`,
    'Remove it to have a new one made. Other hosts must then trust that one.',
  );
}

export function ownPublicKey(env: Environment): string {
  return publicPartOf(privateKey(env));
}

export function keyFingerprint(publicKey: string): string {
  return `SHA256:${crypto().createHash('sha256').update(Buffer.from(publicKey, 'base64url')).digest('base64').replace(/=+$/, '')}`;
}

export function sign(env: Environment, text: string): string {
  return crypto().sign(null, Buffer.from(text), privateKey(env)).toString('base64');
}

export function isSignedBy(publicKey: string, text: string, signature: string): boolean {
  const key = { key: { kty: 'OKP', crv: 'Ed25519', x: publicKey }, format: 'jwk' } as const;
  return orNothing(() => crypto().verify(null, Buffer.from(text), key, Buffer.from(signature, 'base64'))) === true;
}

// Sealing is ECIES, as in age and HPKE: an ephemeral X25519 exchange, HKDF-SHA-256 and AES-256-GCM.
const X25519_PKCS8_PREFIX = '302e020100300506032b656e04220420';
const [KEY_BYTES, TAG_BYTES] = [32, 16];
/** Each sealed text has a key of its own, so the nonce can be fixed. */
const NONCE = new Uint8Array(12);

function derived(secret: Uint8Array, salt: string, purpose: string): Buffer {
  return Buffer.from(crypto().hkdfSync('sha256', secret, salt, purpose, KEY_BYTES));
}

/** Derived from the signing key, so that a host has one secret to keep. */
function openingKey(env: Environment): KeyObject {
  const seed = Buffer.from(textIn(privateKey(env).export({ format: 'jwk' }).d), 'base64url');
  const key = Buffer.concat([Buffer.from(X25519_PKCS8_PREFIX, 'hex'), derived(seed, '', 'needs opening key 1')]);
  return crypto().createPrivateKey({ key, format: 'der', type: 'pkcs8' });
}

function publicPartOf(key: KeyObject): string {
  return textIn(key.export({ format: 'jwk' }).x);
}

function sharedKey(privateKey: KeyObject, theirs: string, salt: string): Buffer {
  const publicKey = crypto().createPublicKey({ key: { kty: 'OKP', crv: 'X25519', x: theirs }, format: 'jwk' });
  return derived(crypto().diffieHellman({ privateKey, publicKey }), salt, 'needs sealed 1');
}

/** The public key to which other hosts seal a text for this one. */
export function ownSealingKey(env: Environment): string {
  return publicPartOf(openingKey(env));
}

export function seal(sealingKey: string, text: string): string {
  const { privateKey } = crypto().generateKeyPairSync('x25519');
  const ephemeral = publicPartOf(privateKey);
  const cipher = crypto().createCipheriv(
    'aes-256-gcm',
    sharedKey(privateKey, sealingKey, ephemeral + sealingKey),
    NONCE,
  );
  const sealed = Buffer.concat([cipher.update(text), cipher.final(), cipher.getAuthTag()]);
  return `${ephemeral}.${sealed.toString('base64url')}`;
}

/** Nothing where it was sealed for another key. */
export function unseal(env: Environment, text: string): string | undefined {
  return orNothing(() => {
    const [ephemeral = '', sealed = ''] = text.split('.');
    const [key, bytes] = [openingKey(env), Buffer.from(sealed, 'base64url')];
    const shared = sharedKey(key, ephemeral, ephemeral + publicPartOf(key));
    const cipher = crypto().createDecipheriv('aes-256-gcm', shared, NONCE, { authTagLength: TAG_BYTES });
    cipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([cipher.update(bytes.subarray(0, -TAG_BYTES)), cipher.final()]).toString();
  });
}

/** `trusted` hosts speak for the person here. `known` ones are those that this host has met, and may seal a secret to. */
type KeyList = 'trusted' | 'known';

/** A list that cannot be read names nobody. */
export function listedKeys(env: Environment, list: KeyList): ListedKey[] {
  const state = new StateFolder(env);
  const listed = state.has(`${list}.json`) ? state.read(`${list}.json`) : [];
  return mappingsIn(listed).map(({ host, publicKey }) => ({ host: textIn(host), publicKey: textIn(publicKey) }));
}

export function listedKey(env: Environment, list: KeyList, host: string): string | undefined {
  return listedKeys(env, list).find((key) => key.host === host)?.publicKey;
}

/** With no key, the host leaves the list. */
export function setListedKey(env: Environment, list: KeyList, host: string, publicKey: string | undefined): void {
  const others = listedKeys(env, list).filter((key) => key.host !== host);
  const keys = publicKey ? [...others, { host, publicKey }] : others;
  new StateFolder(env).writeText(`${list}.json`, `${JSON.stringify(keys, null, 2)}\n`, { flush: true });
}

/** Release 1.1 kept the trusted keys in keys/. */
export function migrateTrustedKeys(env: Environment): void {
  new StateFolder(env, 'keys').move('trusted.json', new StateFolder(env));
}

export interface Tokens {
  token: string;
  readToken: string;
}

const TOKENS = 'tokens.json';
const TOKEN_SHAPE = /^[\w-]{32,}$/;

export function tokensFile(env: Environment): string {
  return new StateFolder(env).fileOf(TOKENS);
}

export function readTokens(env: Environment): Tokens {
  const { token = '', readToken = '' } = new StateFolder<Tokens>(env).read(TOKENS) ?? {};
  if (TOKEN_SHAPE.test(token) && TOKEN_SHAPE.test(readToken) && token !== readToken) return { token, readToken };
  const hint = '`needs serve --rotate` makes new ones.';
  throw new NeedsError('fault', `The tokens in ${tokensFile(env)} cannot be read.`, hint);
}

/** Makes the tokens where there are none, or with `replace` in any case. */
export function ensureTokens(env: Environment, replace: boolean): Tokens {
  const { nanoid } = require('nanoid') as typeof import('nanoid');
  const tokens: Tokens = { token: `rw-${nanoid(40)}`, readToken: `ro-${nanoid(40)}` };
  new StateFolder(env).write(TOKENS, tokens, { onlyIfFree: !replace });
  chmodSync(tokensFile(env), 0o600);
  return readTokens(env);
}
