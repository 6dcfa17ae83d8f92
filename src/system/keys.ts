import type { KeyObject } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { NeedsError, orNothing } from '../domain/errors';
import { mappingsIn, textIn } from '../domain/shape/values';
import { writeAtomically } from './atomic-write';
import { readJsonFile } from './json-file';
import { ourFolder } from './places';
import type { Environment } from './programs';

// The private key and the trusted keys lie in the state folder: no sync carries them, and no sandbox can write them.
// Set-up hides keys/ from a sandbox. The trusted keys lie beside it, as a sandboxed `wait` must check signatures.

export interface ListedKey {
  host: string;
  publicKey: string;
}

/** Loaded on first use, as most commands can do without it. */
export function crypto(): typeof import('node:crypto') {
  return require('node:crypto');
}

export function keysFolder(env: Environment): string {
  return join(ourFolder(env, 'STATE'), 'keys');
}

function save(file: string, content: string, onlyIfFree = false): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, content, { mode: 0o600, flush: true, onlyIfFree });
}

/** Made on first use. */
function privateKey(env: Environment): KeyObject {
  const file = join(keysFolder(env), 'host.pem');
  const made = (): string =>
    String(crypto().generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }));
  if (!orNothing(() => readFileSync(file))) save(file, made(), true);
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
export type KeyList = 'trusted' | 'known';

function listFile(env: Environment, list: KeyList): string {
  return join(ourFolder(env, 'STATE'), `${list}.json`);
}

/** A list that cannot be read holds nobody. */
export function listedKeys(env: Environment, list: KeyList): ListedKey[] {
  const listed = existsSync(listFile(env, list)) ? readJsonFile(listFile(env, list)) : [];
  return mappingsIn(listed).map(({ host, publicKey }) => ({ host: textIn(host), publicKey: textIn(publicKey) }));
}

export function listedKey(env: Environment, list: KeyList, host: string): string | undefined {
  return listedKeys(env, list).find((key) => key.host === host)?.publicKey;
}

/** With no key, the host leaves the list. */
export function setListedKey(env: Environment, list: KeyList, host: string, publicKey: string | undefined): void {
  const others = listedKeys(env, list).filter((key) => key.host !== host);
  save(listFile(env, list), `${JSON.stringify(publicKey ? [...others, { host, publicKey }] : others, null, 2)}\n`);
}

/** Release 1.1 kept the trusted keys in keys/. */
export function migrateTrustedKeys(env: Environment): void {
  orNothing(() => renameSync(join(keysFolder(env), 'trusted.json'), listFile(env, 'trusted')));
}
