import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Provable } from '../../../schemas/stamp';
import { orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { contentOf } from '../../domain/merge/stamps';
import type { Doubt } from '../../domain/proof';
import { HOUR, millis, timeAfter } from '../../domain/time';
import { writeAtomically } from '../../system/atomic-write';
import { readJsonFile } from '../../system/json-file';
import { isExpired } from '../kinds/kind';
import { Collection } from '../records/collection';
import { type StampedCollection, type StampedKind, update } from '../records/update';
import type { Store } from '../store';
import { doubtAbout, proved } from './proof';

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

function judge<T extends Provable>(store: Store, kind: StampedKind<T>, name: string, stored: T | undefined): Word<T> {
  const { prover } = store;
  if (!prover || prover.trustsStore) return { record: prover && stored };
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

/** Every word of one kind, by name, given the records that the store holds. */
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
  // It must outrank what another host said just before, though that host's clock is ahead and it is not trusted here.
  const theirs = doubted?.record.proof?.at;
  const at = timeAfter(now, [record?.proof?.at, millis(theirs) < now + HOUR ? theirs : undefined]);
  const word = proved(store, kind.folder, content, at);
  judge(
    store,
    kind,
    name,
    update<T>(collection, name, { by: 'person', now, startsOver: true }, () => word),
  );
}

export function forgetExpiredWords<T extends Provable>(store: Store, kind: StampedKind<T>, now: number): void {
  for (const name of keptNames(store, kind)) {
    const file = join(store.prover?.folder ?? '', kind.folder, name);
    const kept = readJsonFile<T>(file);
    if (!kept || isExpired(kind, kept, now)) rmSync(file, { force: true });
  }
}
