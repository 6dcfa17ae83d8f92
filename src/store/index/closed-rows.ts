import { entryOfNeed, type HistoryEntry } from '../../domain/history/entries';
import { firstIdOf } from '../../domain/needs/ids';
import { type NeedRow, rowOf } from '../../domain/needs/view';
import { readCache, writeCache } from '../cache/cache-file';
import { signatureOf } from '../files/signature';
import { basisOfProof } from '../proof/proof';
import type { Unreadable } from '../records/collection';
import type { NeedReader } from '../records/need-reader';
import { closedRowsFile } from './index-file';

const MOST_KEPT = 120;

export interface ClosedRow {
  need: NeedRow;
  entry: HistoryEntry;
}

/** The needs that the history showed last, which are read again only if a file of theirs has changed. Call `save` at the end. */
export class ClosedRows {
  private readonly kept: Record<string, ClosedRow & { files: string }>;
  private readonly used: typeof this.kept = {};
  private readonly basis: string;
  private isChanged = false;

  constructor(
    private readonly needReader: NeedReader,
    private readonly now: number,
    /** It adds the files that it cannot read. */
    private readonly unreadable: Unreadable[],
  ) {
    this.basis = basisOfProof(needReader.store);
    this.kept = JSON.parse(readCache(closedRowsFile(needReader.store))?.toString() ?? '{}');
  }

  /** Nothing for a need that is open, or cannot be read. */
  of(id: string): ClosedRow | undefined {
    const files = this.stateOfFiles(id);
    const known = this.kept[id];
    if (known?.files === files) {
      this.used[id] = known;
      return known;
    }
    const { found, damaged } = this.needReader.read(id);
    this.unreadable.push(...damaged);
    const need = found && rowOf(found, this.now);
    if (!found || !need || need.status === 'open') return undefined;
    const row = { need, entry: entryOfNeed(found, need) };
    const dependsOnMore = found.hasEarlyDefault || firstIdOf(need) !== id || damaged.length > 0;
    if (dependsOnMore || files.includes('NaN')) return row;
    this.used[id] = { ...row, files };
    this.isChanged = true;
    return row;
  }

  save(): void {
    if (!this.isChanged) return;
    const older = Object.entries(this.kept).filter(([id]) => !(id in this.used));
    const rows = Object.fromEntries([...Object.entries(this.used), ...older].slice(0, MOST_KEPT));
    writeCache(closedRowsFile(this.needReader.store), () => Buffer.from(JSON.stringify(rows)));
  }

  private stateOfFiles(id: string): string {
    const { store, needs } = this.needReader;
    const copies = needs.files.filter((file) => file.includes(id)).map((file) => `needs/${file}`);
    const rulings = this.needReader.filesNaming(id).map((file) => `rulings/${file}`);
    const files = [needs.fileOf(id), ...copies, ...rulings];
    return [store.host, this.basis, ...files.map((file) => signatureOf(store, file))].join(' ');
  }
}
