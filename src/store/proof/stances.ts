import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { orNothing } from '../../domain/errors';
import { firstIdOf } from '../../domain/needs/ids';
import { keyOfFile, keyOfTitle, type Stance, stancesOf, WORD_STANDS_FOR } from '../../domain/repeats/stances';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { entriesUnder, noteIn } from '../../system/journal';
import type { Store } from '../store';

// What the person refused and approved lately, by file and by title. It lies in the state folder, so an agent that
// amends or removes the earlier ask does not shed the no. The index adds what is missing as it reads.

const PREFIX = 'stances-';

/** A stance lasts for one period, so the present journals and the ones before them hold all that counts. */
function periodOf(at: number): number {
  return Math.floor(at / WORD_STANDS_FOR);
}

function fileOf(folder: string, period: number, key: string): string {
  return join(folder, `${PREFIX}${period}-${key.slice(-2)}`);
}

function recent<T>(folder: string, key: string, now: number): T[] {
  return [periodOf(now) - 1, periodOf(now)].flatMap((period) => entriesUnder<T>(fileOf(folder, period, key), key));
}

export function noteStances({ prover }: Store, stances: readonly Stance[], now: number): void {
  for (const stance of prover ? stances : []) {
    const key = stance.path ? keyOfFile(stance.path) : keyOfTitle(stance.title ?? '');
    noteIn(fileOf(prover?.folder ?? '', periodOf(now), key), key, stance);
  }
}

export function noteStancesOf(store: Store, found: NeedWithRulings, now: number): void {
  const groups = stancesOf(found, now);
  if (!store.prover || groups.size === 0) return;
  const { folder } = store.prover;
  const id = firstIdOf(found.need);
  const noted = recent<string>(folder, id, now);
  for (const [name, stances] of groups) {
    if (noted.includes(name)) continue;
    noteStances(store, stances(), now);
    noteIn(fileOf(folder, periodOf(now), id), id, name);
  }
}

/** Those of the last 30 days that have this key. */
export function stancesUnder({ prover }: Store, key: string, now: number): Stance[] {
  return prover ? recent<Stance>(prover.folder, key, now).filter(({ at }) => at >= now - WORD_STANDS_FOR) : [];
}

export function forgetOldStances({ prover }: Store, now: number): void {
  for (const name of (prover && orNothing(() => readdirSync(prover.folder))) ?? []) {
    if (name.startsWith(PREFIX) && Number.parseInt(name.slice(PREFIX.length), 10) < periodOf(now) - 1)
      rmSync(join(prover?.folder ?? '', name), { force: true });
  }
}
