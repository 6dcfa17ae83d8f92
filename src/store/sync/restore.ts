import { basename } from 'node:path';
import { ID_LENGTH } from '../../domain/needs/ids';
import { encodeRecord } from '../codec/records';
import { withLock } from '../files/lock';
import { readBytes } from '../files/read';
import { replaceFile } from '../files/write';
import { NEEDS, RULINGS } from '../kinds/needs';
import { keptRulings } from '../proof/rulings';
import type { Unreadable } from '../records/collection';
import { LOST_RULING } from '../records/need-reader';
import type { Store } from '../store';
import { keepVersion } from './conflicts';

/** Puts proven rulings back where their files were removed or changed, so that they reach the other hosts too. */
export function restoreRulings(store: Store, unreadable: readonly Unreadable[]): boolean {
  const lost = unreadable.filter(({ problem }) => problem === LOST_RULING);
  for (const { file } of lost) {
    const id = basename(file, RULINGS.extension);
    const ruling = keptRulings(store, id.slice(0, ID_LENGTH)).find((each) => each.id === id);
    if (!ruling) continue;
    withLock(store, NEEDS.folder, (locked) => {
      const changed = readBytes(locked, file);
      if (changed) keepVersion(locked, file, 'lost', changed);
      replaceFile(locked, file, encodeRecord(ruling, RULINGS.schema, RULINGS.extension));
    });
  }
  return lost.length > 0;
}
