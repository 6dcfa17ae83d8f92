import type { Need } from '../../schemas/need';
import type { Ruling } from '../../schemas/ruling';
import type { Version } from '../domain/merge/stamps';
import { firstIdOf } from '../domain/needs/ids';
import { type Case, isRulingOn } from '../domain/rulings/standing';
import { NEEDS, RULINGS } from './kinds/needs';
import { type Damaged, Shelf } from './shelf';
import type { Store } from './store';

export const ID_LENGTH = 'YYMMDD-HHmm-xxxx'.length;
/** From this many look-ups on, grouping the rulings once is cheaper than searching their names each time. */
const GROUP_AFTER = 8;

export interface CaseReading {
  found: Case | undefined;
  damaged: Damaged[];
}

/** Reads needs together with their rulings. */
export class Cases {
  readonly needs: Shelf<Need, Version<Need>>;
  readonly rulings: Shelf<Ruling>;
  private lookUps = 0;
  private grouped: Map<string, string[]> | undefined;

  constructor(readonly store: Store) {
    this.needs = new Shelf(store, NEEDS);
    this.rulings = new Shelf(store, RULINGS);
  }

  read(id: string): CaseReading {
    const { record: need, damaged } = this.needs.read(id);
    if (!need) return { found: undefined, damaged };
    const readings = this.rulingNames(firstIdOf(need)).map((name) => this.rulings.read(name));
    const rulings = readings.flatMap(({ record }) => (record && isRulingOn(need, record) ? [record] : []));
    const unreadableRulings = readings.flatMap((reading) =>
      reading.record ? [] : reading.damaged.map(({ file }) => file),
    );
    return {
      found: { need, rulings, unreadableRulings },
      damaged: [...damaged, ...readings.flatMap((reading) => reading.damaged)],
    };
  }

  /** The need at `id`, and any that drew the same id and moved on. */
  family(id: string, seen = new Set<string>()): Case[] {
    if (seen.has(id)) return [];
    seen.add(id);
    const { found } = this.read(id);
    return found ? [found, ...(found.need.displaced ?? []).flatMap((next) => this.family(next, seen))] : [];
  }

  /** Calls `visit` for each id in turn, so that a large store is never in memory whole. */
  forEach(ids: readonly string[], visit: (reading: CaseReading, id: string) => void, onProgress?: Progress): void {
    ids.forEach((id, index) => {
      if (index % 500 === 0) onProgress?.(index, ids.length);
      visit(this.read(id), id);
    });
    onProgress?.(ids.length, ids.length);
  }

  private rulingNames(id: string): string[] {
    const files =
      ++this.lookUps < GROUP_AFTER ? this.rulings.files.filter((file) => file.startsWith(id)) : this.groupOf(id);
    return [...new Set(files.flatMap((file) => this.rulings.nameIn(file) ?? []))];
  }

  private groupOf(id: string): string[] {
    if (!this.grouped) {
      this.grouped = new Map();
      for (const file of this.rulings.files) {
        const key = file.slice(0, ID_LENGTH);
        this.grouped.set(key, [...(this.grouped.get(key) ?? []), file]);
      }
    }
    return this.grouped.get(id) ?? [];
  }
}

export type Progress = (done: number, total: number) => void;
