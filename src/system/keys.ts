import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NeedsError, orNothing } from '../domain/errors';
import { mappingsIn, textIn } from '../domain/shape/values';
import { writeAtomically } from './atomic-write';
import { readJsonFile } from './json-file';
import { ourFolder } from './places';
import type { Environment } from './programs';

// The private key and the trusted keys lie in the state folder: no sync carries them, and no sandbox can write them.

export interface TrustedKey {
  host: string;
  publicKey: string;
}

function crypto(): typeof import('node:crypto') {
  return require('node:crypto');
}

export function keysFolder(env: Environment): string {
  return join(ourFolder(env, 'STATE'), 'keys');
}

function save(env: Environment, name: string, content: () => string, onlyIfFree = false): void {
  mkdirSync(keysFolder(env), { recursive: true, mode: 0o700 });
  writeAtomically(join(keysFolder(env), name), content(), { mode: 0o600, flush: true, onlyIfFree });
}

/** Made on first use. */
function privateKey(env: Environment): import('node:crypto').KeyObject {
  const file = join(keysFolder(env), 'host.pem');
  const made = (): string =>
    String(crypto().generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }));
  if (!orNothing(() => readFileSync(file))) save(env, 'host.pem', made, true);
  const key = orNothing(() => crypto().createPrivateKey(readFileSync(file)));
  if (key) return key;
  throw new NeedsError(
    'fault',
    `The key in ${file} cannot be read.`,
    'Remove it to have a new one made. Other hosts must then trust that one.',
  );
}

export function ownPublicKey(env: Environment): string {
  return textIn(privateKey(env).export({ format: 'jwk' }).x);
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

/** A list that cannot be read trusts nobody. */
export function trustedKeys(env: Environment): TrustedKey[] {
  const listed = readJsonFile(join(keysFolder(env), 'trusted.json'));
  return mappingsIn(listed).map(({ host, publicKey }) => ({ host: textIn(host), publicKey: textIn(publicKey) }));
}

/** With no key, the host is no longer trusted. */
export function setTrustedKey(env: Environment, host: string, publicKey: string | undefined): void {
  const others = trustedKeys(env).filter((key) => key.host !== host);
  save(
    env,
    'trusted.json',
    () => `${JSON.stringify(publicKey ? [...others, { host, publicKey }] : others, null, 2)}\n`,
  );
}
