import { orNothing } from '../../domain/errors';
import { writeAtomically } from '../../system/files/atomic-write';
import { pathOf, within } from '../files/read';
import { stateOfFile } from '../files/signature';
import type { RecordKind } from '../kinds/kind';
import type { Store } from '../store';

// An empty file that is replaced whenever a settled record is, so that its index need not look at each of its files.
// It is in the store, as the writer may be a sandboxed agent or another host, which cannot reach our cache.

const MARKER = '.reopened';

/** To be called after a write, with the versions that it replaced. Should it fail, the next scan finds the change. */
export function noteReopening<T extends object>(
  store: Store,
  kind: Pick<RecordKind<T>, 'folder' | 'isSettled'>,
  replaced: readonly { record: T }[],
): void {
  if (replaced.some(({ record }) => kind.isSettled?.(record, Date.now())))
    orNothing(() => writeAtomically(pathOf(store, within(kind.folder, MARKER)), ''));
}

export function lastReopening(store: Store, { folder }: Pick<RecordKind, 'folder'>): string {
  return orNothing(() => stateOfFile(store, within(folder, MARKER))) ?? '';
}
