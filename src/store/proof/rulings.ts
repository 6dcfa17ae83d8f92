import { join } from 'node:path';
import type { Need } from '../../../schemas/need';
import type { Ruling } from '../../../schemas/ruling';
import { same } from '../../domain/hash';
import { firstIdOf } from '../../domain/needs/ids';
import { asRead, asStored } from '../../domain/rulings/part';
import { isRulingOn } from '../../domain/rulings/state';
import { type CheckedRuling, claimsPerson, type UnverifiedRuling } from '../../domain/rulings/unverified';
import { millis } from '../../domain/time';
import { entriesUnder, noteIn } from '../../system/journal';
import { RULINGS } from '../kinds/needs';
import { create } from '../records/update';
import type { Store } from '../store';
import { doubtAbout, proved, receiptsSince } from './proof';

// Each ruling of the person's is copied to the state folder once it is proven. From then on that copy is the one that
// counts here, so removing or editing the file in the store releases nothing.

/** The copies for a month's needs are spread over 256 journals, by the end of the need's id. */
export function copiesFile(folder: string, needId: string): string {
  return join(folder, `rulings-${needId.slice(0, 4)}-${needId.slice(-2)}`);
}

function keep({ prover }: Store, ruling: Ruling): void {
  if (prover && !prover.trustsStore) noteIn(copiesFile(prover.folder, ruling.need), ruling.need, ruling);
}

/** As they were stored. */
export function keptRulings({ prover }: Store, needId: string): Ruling[] {
  if (!prover || prover.trustsStore) return [];
  const copies = entriesUnder<Ruling>(copiesFile(prover.folder, needId), needId);
  return copies.filter(({ id }, at) => copies.findIndex((copy) => copy.id === id) === at);
}

/** Writes a ruling, with its proof if it is the person's. It gives nothing where the name is taken. */
export function createRuling(store: Store, ruling: Ruling): CheckedRuling | undefined {
  const isPersons = ruling.by === 'person';
  const stored = isPersons ? proved(store, RULINGS.folder, asStored(ruling), ruling.at) : ruling;
  if (!create(store, RULINGS, stored.id, stored)) return undefined;
  if (isPersons) keep(store, stored);
  return asRead(stored) as CheckedRuling;
}

function isOthersToJudge(store: Store, need: Need, ruling: Ruling): boolean {
  // A need with no stamp is another tool's.
  if (!need.stamp || (need.pane.host !== store.host && ruling.host !== store.host)) return true;
  const since = receiptsSince(store);
  return since === undefined ? !need.wantsProof : Math.max(millis(need.createdAt), millis(ruling.at)) < since;
}

export interface Sorted {
  checked: CheckedRuling[];
  unverified: UnverifiedRuling[];
  /** The ids of proven rulings whose file is gone or was changed. */
  lost: string[];
  /** One of them was proven just now. */
  hasNew: boolean;
}

/** The gate that every stored ruling passes before anything acts on it. */
export function checkRulings(store: Store, need: Need, stored: readonly Ruling[]): Sorted {
  const copies = keptRulings(store, firstIdOf(need));
  const kept = copies.filter((ruling) => isRulingOn(need, ruling));
  const counted = [...kept];
  // Only an id collision gives one id to two needs. Otherwise the need was edited to part it from its rulings.
  const parted = need.displaced || need.firstId ? [] : copies.filter((ruling) => !kept.includes(ruling));
  const unverified = parted.map(
    (ruling): UnverifiedRuling => ({ ...asRead(ruling), doubt: 'other-need', isOthersToJudge: false }),
  );
  const lost = new Set(kept.map(({ id }) => id));
  let hasNew = false;
  for (const ruling of stored) {
    const copy = kept.find(({ id }) => id === ruling.id);
    if (copy && same(copy, ruling)) {
      lost.delete(copy.id);
      continue;
    }
    const needsProof = copy !== undefined || (claimsPerson(ruling) && !store.prover?.trustsStore);
    const doubt = needsProof ? doubtAbout(store, RULINGS.folder, ruling, ruling.host) : undefined;
    if (doubt) unverified.push({ ...asRead(ruling), doubt, isOthersToJudge: isOthersToJudge(store, need, ruling) });
    else if (!copy) {
      if (needsProof) keep(store, ruling);
      hasNew ||= needsProof;
      counted.push(ruling);
    }
  }
  return { checked: counted.map((ruling) => asRead(ruling) as CheckedRuling), unverified, lost: [...lost], hasNew };
}
