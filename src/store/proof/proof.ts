import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Need } from '../../../schemas/need';
import type { RulingRecord } from '../../../schemas/ruling';
import type { Proof, Provable } from '../../../schemas/stamp';
import { messageOf, NeedsError, orNothing, Refused } from '../../domain/errors';
import { canonical, fingerprint, same, sha256 } from '../../domain/hash';
import { contentOf } from '../../domain/merge/stamps';
import { firstIdOf } from '../../domain/needs/ids';
import type { Doubt } from '../../domain/proof';
import { keyOfStance, type Stance, stancesOf, WORD_STANDS_FOR } from '../../domain/repeats/last-word';
import { type CheckedRuling, claimsPerson, type NewRuling, type UnverifiedRuling } from '../../domain/rulings/ruling';
import { isOthersToJudge, isRulingOn, type NeedWithRulings } from '../../domain/rulings/state';
import { HOUR, iso, millis, timeAfter } from '../../domain/time';
import { writeAtomically } from '../../system/files/atomic-write';
import { ourFolder } from '../../system/files/places';
import { readJsonFile } from '../../system/files/read';
import { isSignedBy, listedKey, listedKeys, sign } from '../../system/state/keys';
import { appendTo, entriesUnder, noteIn } from '../../system/state/logs';
import { decodeRuling, encodeRuling } from '../codec/ruling';
import { RULINGS } from '../kinds/all';
import { isExpired } from '../kinds/kind';
import { Collection } from '../records/collection';
import { create, type StampedCollection, type StampedKind, update } from '../records/update';
import type { Prover, Store } from '../store';

// A sandboxed agent, and any peer, can write to the store, so no file there speaks for the person by itself. On the
// host where the person acted, the proof is a receipt in the state folder, which no sandbox can write. Elsewhere it
// is that host's signature. A host's own signature never counts on it, as an agent there may be able to read the key.

/** The text that is signed. With `purpose` in it, the proof of one kind of record is no use for another. */
function statementOf(purpose: string, record: Provable, { host, at }: Omit<Proof, 'signature'>): string {
  const { proof: _proof, stamp: _stamp, revision: _revision, ...content } = record;
  return canonical(['needs proof 1', purpose, host, at, content]);
}

/** Receipts are kept for the machine and not for one store, so they still count after the store is moved. */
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

/** Refuses the person's act early, before its first step, where the state folder could not vouch for it. */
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
function receiptsSince({ prover }: Store): number | undefined {
  return prover && readJsonFile<number>(startFile(prover.folder));
}

/** A fingerprint of the settings and keys that the check uses. Cached results are valid while it stays the same. */
export function basisOfProof(store: Store): string {
  const { prover } = store;
  return fingerprint([prover?.trustsStore, receiptsSince(store), prover && listedKeys(prover.env, 'trusted')]);
}

// Some words of the person are a record that is replaced, such as `away`. The state folder keeps the newest version
// that was proven, so a version that is forged, older or gone changes nothing.

export function keepWord(folder: string, kind: { folder: string }, name: string, record: Provable): void {
  const file = join(folder, kind.folder, name);
  if (!existsSync(dirname(file))) mkdirSync(dirname(file), { mode: 0o700 });
  writeAtomically(file, JSON.stringify(record), { mode: 0o600 });
}

export interface Word<T> {
  /** The newest version that is proven. */
  record: T | undefined;
  /** Present where the store has another that is not. */
  doubted?: { record: T; doubt: Doubt; host: string };
}

/** For a record that has been read already. */
export function judge<T extends Provable>(
  store: Store,
  kind: StampedKind<T>,
  name: string,
  stored: T | undefined,
): Word<T> {
  const { prover } = store;
  if (!prover || (prover.trustsStore && !kind.isAlwaysProven)) return { record: prover && stored };
  const file = join(prover.folder, kind.folder, name);
  const kept = existsSync(file) ? readJsonFile<T>(file) : undefined;
  if (!stored || (kept && same(contentOf(kept), contentOf(stored)))) return { record: stored ?? kept };
  const host = stored.proof?.host ?? stored.stamp?.host ?? '';
  const doubt = doubtAbout(store, kind.folder, stored, host);
  if (doubt) return { record: kept, doubted: { record: stored, doubt, host } };
  if (kept && millis(stored.proof?.at) < millis(kept.proof?.at)) return { record: kept };
  orNothing(() => keepWord(prover.folder, kind, name, stored));
  return { record: stored };
}

export function readWord<T extends Provable>(store: Store, kind: StampedKind<T>, name: string): Word<T> {
  return judge(store, kind, name, new Collection(store, kind).read(name).record);
}

function keptNames({ prover }: Store, { folder }: { folder: string }): string[] {
  const kept = prover && join(prover.folder, folder);
  return kept && existsSync(kept) ? readdirSync(kept).filter((name) => !name.startsWith('.')) : [];
}

/** Every word of one kind, by name, given the records in the store. */
export function wordsAmong<T extends Provable>(
  store: Store,
  kind: StampedKind<T>,
  stored: ReadonlyMap<string, T>,
): Map<string, Word<T>> {
  const names = [...new Set([...stored.keys(), ...keptNames(store, kind)])];
  return new Map(names.map((name) => [name, judge(store, kind, name, stored.get(name))]));
}

/** Writes a word with its proof, through a collection from `withCollection`. The caller must be the person. */
export function say<T extends Provable>(collection: StampedCollection<T>, name: string, now: number, content: T): void {
  const { store } = collection;
  const kind = collection.kind as StampedKind<T>;
  const { record, doubted } = judge(store, kind, name, collection.read(name).record);
  // The new version must be the newest on every host, also on an untrusted one whose clock is up to an hour ahead.
  const theirs = doubted?.record.proof?.at;
  const at = timeAfter(now, [record?.proof?.at, millis(theirs) < now + HOUR ? theirs : undefined]);
  const word = proved(store, kind.folder, content, at);
  const written = update<T>(collection, name, { by: 'person', now, startsOver: true }, () => word);
  // Judging the new version copies it to the state folder.
  judge(store, kind, name, written);
}

export function forgetExpiredWords<T extends Provable>(store: Store, kind: StampedKind<T>, now: number): void {
  for (const name of keptNames(store, kind)) {
    const file = join(store.prover?.folder ?? '', kind.folder, name);
    const kept = readJsonFile<T>(file);
    if (!kept || isExpired(kind, kept, now)) rmSync(file, { force: true });
  }
}

// Each ruling of the person's is copied to the state folder once it is proven. From then on that copy is the one that
// counts here, so removing or editing the file in the store takes nothing back.

/** The copies for a month's needs are spread over 256 journals, by the end of the need's id. */
export function copiesFile(folder: string, needId: string): string {
  return join(folder, `rulings-${needId.slice(0, 4)}-${needId.slice(-2)}`);
}

function keep({ prover }: Store, record: RulingRecord): void {
  if (prover && !prover.trustsStore) noteIn(copiesFile(prover.folder, record.need), record.need, record);
}

export function keptRulings({ prover }: Store, needId: string): RulingRecord[] {
  if (!prover || prover.trustsStore) return [];
  const copies = entriesUnder<RulingRecord>(copiesFile(prover.folder, needId), needId);
  return copies.filter(({ id }, at) => copies.findIndex((copy) => copy.id === id) === at);
}

/** Writes a ruling, with its proof if it is the person's. */
export function createRuling(store: Store, ruling: NewRuling): CheckedRuling {
  const isPersons = ruling.by === 'person';
  const record = isPersons ? proved(store, RULINGS.folder, encodeRuling(ruling), ruling.at) : encodeRuling(ruling);
  if (!create(store, RULINGS, record.id, record))
    throw new NeedsError('fault', `rulings/${record.id}.yaml already exists.`, 'Run the command again.');
  if (isPersons) keep(store, record);
  return decodeRuling(record) as CheckedRuling;
}

function doubted(record: RulingRecord, doubt: Doubt, isOthersToJudge: boolean): UnverifiedRuling {
  return { ...decodeRuling(record), doubt, claimedHost: record.proof?.host ?? record.host, isOthersToJudge };
}

interface Sorted {
  checked: CheckedRuling[];
  unverified: UnverifiedRuling[];
  /** The ids of proven rulings whose file is gone or was changed. */
  lost: string[];
  /** One of them was proven just now. */
  hasNew: boolean;
}

/** The gate that every stored ruling passes before anything acts on it. */
export function checkRulings(store: Store, need: Need, stored: readonly RulingRecord[]): Sorted {
  const copies = keptRulings(store, firstIdOf(need));
  const kept = copies.filter((copy) => isRulingOn(need, copy));
  const counted = kept.map(decodeRuling);
  // Without an id collision, a copy with this id and another time of creation shows that the need's time was edited.
  const parted = need.displaced || need.firstId ? [] : copies.filter((copy) => !kept.includes(copy));
  const unverified = parted.map((copy) => doubted(copy, 'other-need', false));
  const lost = new Set(kept.map(({ id }) => id));
  let hasNew = false;
  for (const record of stored) {
    const copy = kept.find(({ id }) => id === record.id);
    if (copy && same(copy, record)) {
      lost.delete(copy.id);
      continue;
    }
    const ruling = decodeRuling(record);
    const needsProof = copy !== undefined || (claimsPerson(ruling) && !store.prover?.trustsStore);
    const doubt = needsProof ? doubtAbout(store, RULINGS.folder, record, record.host) : undefined;
    if (doubt) unverified.push(doubted(record, doubt, isOthersToJudge(need, ruling, store.host, receiptsSince(store))));
    else if (!copy) {
      if (needsProof) keep(store, record);
      hasNew ||= needsProof;
      counted.push(ruling);
    }
  }
  return { checked: counted as CheckedRuling[], unverified, lost: [...lost], hasNew };
}

// Stances are what the person refused and approved lately, by file and by title. They too are kept in the state folder,
// so a refusal still counts after an agent amends or removes the ask. Reading a need notes any that are missing.

const PREFIX = 'stances-';

/** New journals start every 30 days, which is as long as a stance lasts, so the last two have all that counts. */
function periodOf(at: number): number {
  return Math.floor(at / WORD_STANDS_FOR);
}

function fileOf(folder: string, period: number, key: string): string {
  return join(folder, `${PREFIX}${period}-${key.slice(-2)}`);
}

function note({ prover }: Store, key: string, entry: unknown, now: number): void {
  if (prover) noteIn(fileOf(prover.folder, periodOf(now), key), key, entry);
}

function recent<T>({ prover }: Store, key: string, now: number): T[] {
  const periods = [periodOf(now) - 1, periodOf(now)];
  return prover ? periods.flatMap((period) => entriesUnder<T>(fileOf(prover.folder, period, key), key)) : [];
}

export function noteStances(store: Store, stances: readonly Stance[], now: number): void {
  for (const stance of stances) note(store, keyOfStance(stance), stance, now);
}

export function noteStancesOf(store: Store, found: NeedWithRulings, now: number): void {
  const groups = stancesOf(found, now);
  const id = firstIdOf(found.need);
  const noted = groups.size > 0 ? recent<string>(store, id, now) : [];
  for (const [name, stances] of groups) {
    if (noted.includes(name)) continue;
    noteStances(store, stances(), now);
    note(store, id, name, now);
  }
}

/** Those of the last 30 days that have this key. */
export function stancesUnder(store: Store, key: string, now: number): Stance[] {
  return recent<Stance>(store, key, now).filter(({ at }) => at >= now - WORD_STANDS_FOR);
}

export function forgetOldStances({ prover }: Store, now: number): void {
  for (const name of (prover && orNothing(() => readdirSync(prover.folder))) ?? []) {
    if (name.startsWith(PREFIX) && Number.parseInt(name.slice(PREFIX.length), 10) < periodOf(now) - 1)
      rmSync(join(prover?.folder ?? '', name), { force: true });
  }
}
