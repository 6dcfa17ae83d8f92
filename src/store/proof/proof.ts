import { accessSync, constants, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Proof, Provable } from '../../../schemas/stamp';
import { messageOf, NeedsError, Refused } from '../../domain/errors';
import { canonical, fingerprint, sha256 } from '../../domain/hash';
import type { Doubt } from '../../domain/proof';
import { iso, millis } from '../../domain/time';
import { appendTo, entriesUnder } from '../../system/journal';
import { readJsonFile } from '../../system/json-file';
import { isSignedBy, listedKey, listedKeys, sign } from '../../system/keys';
import { ourFolder } from '../../system/places';
import type { Prover, Store } from '../store';

// A sandboxed agent, and any peer, can write to the store, so no file there speaks for the person by itself. On the
// host where the person acted, the proof is a receipt in the state folder, which no sandbox can write. Elsewhere it
// is that host's signature. A host's own signature never counts on it, as an agent there may be able to read the key.

/** `purpose` keeps a record of one kind from passing for another. */
function statementOf(purpose: string, record: Provable, { host, at }: Omit<Proof, 'signature'>): string {
  const { proof: _proof, stamp: _stamp, revision: _revision, ...content } = record;
  return canonical(['needs proof 1', purpose, host, at, content]);
}

/** The receipts are the machine's and not one store's, so they outlast a move of the store. */
function receiptsFile({ env }: Prover, at: string, hash: string): string {
  return join(ourFolder(env, 'STATE'), 'receipts', 'made', `${iso(millis(at)).slice(0, 7)}-${hash[0]}`);
}

function cannotProve(cause: string, hint: string): Refused {
  return new Refused(`Nothing would show that this is the person's word: ${cause}. Nothing was written.`, hint);
}

/** Runs a write to the state folder, and refuses the person's act where that folder could not vouch for it. */
function inStateFolder<T>({ prover, root }: Store, write: (prover: Prover) => T): T {
  const state = prover && ourFolder(prover.env, 'STATE');
  if (!prover || (!prover.trustsStore && `${state}/`.startsWith(`${root}/`)))
    throw cannotProve('the state folder lies inside the store', 'Set XDG_STATE_HOME to a folder outside it.');
  try {
    return write(prover);
  } catch (error) {
    if (error instanceof NeedsError) throw error;
    const hint = 'The person does this in their own terminal, outside any sandbox, where that folder can be written.';
    throw cannotProve(`the state folder ${state} cannot be written (${messageOf(error)})`, hint);
  }
}

/** Gives the record with its proof. The caller must know that the person is acting. */
export function proved<T extends object>(store: Store, purpose: string, record: T, at: string): T & { proof: Proof } {
  assertCanProve(store);
  const { host } = store;
  const statement = statementOf(purpose, record, { host, at });
  const hash = sha256(statement);
  return inStateFolder(store, (prover) => {
    const file = receiptsFile(prover, at, hash);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    appendTo(file, hash, true);
    return { ...record, proof: { host, at, signature: sign(prover.env, statement) } };
  });
}

/** For an act whose proof is a file of its own in the state folder, or that must be refused before its first step. */
export function assertCanProve(store: Store): void {
  inStateFolder(store, ({ env }) => {
    mkdirSync(ourFolder(env, 'STATE'), { recursive: true, mode: 0o700 });
    accessSync(ourFolder(env, 'STATE'), constants.W_OK);
  });
}

/** Why the record does not count as the person's here; nothing where it does. `claimed` is the host that it names. */
export function doubtAbout(store: Store, purpose: string, record: Provable, claimed = ''): Doubt | undefined {
  const { prover } = store;
  const { proof } = record;
  if (!prover || !proof) return claimed === store.host ? 'no-receipt' : 'unsigned';
  const statement = statementOf(purpose, record, proof);
  const hash = sha256(statement);
  if (entriesUnder(receiptsFile(prover, proof.at, hash), hash).length > 0) return undefined;
  if (proof.host === store.host) return 'no-receipt';
  const key = listedKey(prover.env, 'trusted', proof.host);
  if (!key) return 'untrusted';
  return isSignedBy(key, statement, proof.signature) ? undefined : 'bad-signature';
}

export function startFile(folder: string): string {
  return join(folder, 'since');
}

/** When this machine began to keep receipts for the store; nothing where it has not been able to. */
export function receiptsSince({ prover }: Store): number | undefined {
  return prover && readJsonFile<number>(startFile(prover.folder));
}

/** Changes whenever a record that has not changed could be judged differently. A cache of judgements depends on it. */
export function basisOfProof(store: Store): string {
  const { prover } = store;
  return fingerprint([prover?.trustsStore, receiptsSince(store), prover && listedKeys(prover.env, 'trusted')]);
}
