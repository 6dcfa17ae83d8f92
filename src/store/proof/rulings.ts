import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Need } from '../../../schemas/need';
import type { RulingRecord } from '../../../schemas/ruling';
import { NeedsError, orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { firstIdOf } from '../../domain/needs/ids';
import type { Doubt } from '../../domain/proof';
import { keyOfStance, type Stance, stancesOf, WORD_STANDS_FOR } from '../../domain/repeats/last-word';
import { type CheckedRuling, claimsPerson, type NewRuling, type UnverifiedRuling } from '../../domain/rulings/ruling';
import { isOthersToJudge, isRulingOn, type NeedWithRulings } from '../../domain/rulings/state';
import { entriesUnder, noteIn } from '../../system/state/logs';
import { decodeRuling, encodeRuling } from '../codec/ruling';
import { RULINGS } from '../kinds/all';
import { create } from '../records/update';
import type { Store } from '../store';
import { doubtAbout, proved, receiptsSince } from './proof';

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
