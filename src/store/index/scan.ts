import { MINUTE, SECOND } from '../../domain/time';
import { uniqueWord } from '../../system/files/atomic-write';
import { changedBetween, EMPTY_SNAPSHOT, loadSnapshots, saveSnapshots, snapshotFolder } from '../cache/folder-snapshot';
import { removeUnusedParts } from '../cache/parts';
import type { NeedReader } from '../records/need-reader';
import type { Store } from '../store';

// A file that was edited in place changes no folder, so only a scan of signatures finds it. A large store is scanned a
// few days' records at a time.

/** Each record is looked at within this time. */
const SCAN_WITHIN_MS = 10 * MINUTE;
const TICKS_A_ROUND = 8;
/** Up to this many needs, a command makes an overdue scan itself, so that such a store does without `tick`. */
const SOME_NEEDS = 5000;
/** With nothing open, a reopened need would be the only ask, and missing it would mean a false "all clear". */
const SCAN_WHEN_CALM_MS = 10 * SECOND;
/** The one part of a small store. */
const WHOLE = 'all';

export interface Scanned {
  /** The name of the file with its signatures; empty before the first scan. */
  snapshot: string;
  at: number;
  /** The index has taken in changes from the log that the snapshot does not have. */
  isBehind?: boolean;
}

/** By the catalog's parts. */
export type Scans = Record<string, Scanned>;

function snapshotsFolder({ cache }: Store): string {
  return `${cache}/snapshots`;
}

function ageOf({ at }: Scanned): number {
  return Math.abs(Date.now() - at);
}

function isOlder(scans: Scans, ms: number): boolean {
  return Object.values(scans).some((scanned) => ageOf(scanned) > ms);
}

export function isScanOverdue(scans: Scans): boolean {
  return isOlder(scans, SCAN_WITHIN_MS);
}

export function isScanDue({ catalogs }: NeedReader, scans: Scans, isCalm: boolean): boolean {
  return catalogs.needs.size <= SOME_NEEDS && isOlder(scans, isCalm ? SCAN_WHEN_CALM_MS : SCAN_WITHIN_MS);
}

/** Notes that the log named files of these parts. A part that is new was empty until now. */
export function withLogged(scans: Scans, parts: readonly string[]): Scans {
  const behind = parts.map((part) => [part, { snapshot: '', at: Date.now(), ...scans[part], isBehind: true }]);
  return { ...scans, ...Object.fromEntries(behind) };
}

/**
 * Gives the files that differ from their snapshots. A `share` is the parts that have waited longest, and all that could
 * not wait for another `tick`. Where the log `isLost`, a snapshot that is behind says nothing of what the index holds.
 */
export function scan(
  { store, catalogs: { needs, rulings } }: NeedReader,
  old: Scans,
  extent: 'share' | 'all',
  isLost: boolean,
): { files: string[]; scans: Scans } {
  const isSmall = needs.cursor === '' && needs.size <= SOME_NEEDS;
  const present = new Set(isSmall ? [WHOLE] : [...needs.parts(), ...rulings.parts()]);
  const parts = [...new Set([...Object.keys(old), ...present])].sort((a, b) => (old[a]?.at ?? 0) - (old[b]?.at ?? 0));
  const scans = { ...old };
  const changed: string[][] = [];
  let room = extent === 'all' ? Number.POSITIVE_INFINITY : (needs.size + rulings.size) / TICKS_A_ROUND;
  for (const part of parts) {
    const last = old[part];
    if (room <= 0 && last && ageOf(last) < SCAN_WITHIN_MS - 1.5 * MINUTE) continue;
    const at = Date.now();
    const snapshots = Object.entries({ needs, rulings }).map(([folder, catalog]) => {
      const files = isSmall && part === WHOLE ? catalog.all() : present.has(part) ? catalog.files(part) : [];
      room -= files.length;
      return snapshotFolder(store, folder, files);
    });
    const kept = last?.snapshot ? loadSnapshots(`${snapshotsFolder(store)}/${last.snapshot}`) : undefined;
    const files = snapshots.flatMap((now, side) => changedBetween(kept?.snapshots[side] ?? EMPTY_SNAPSHOT, now));
    changed.push(files);
    if (isLost && last?.isBehind) changed.push(snapshots.flatMap((now) => changedBetween(EMPTY_SNAPSHOT, now)));
    const snapshot = files.length > 0 ? uniqueWord() : (last?.snapshot ?? '');
    if (files.length > 0) saveSnapshots(`${snapshotsFolder(store)}/${snapshot}`, { note: null, snapshots });
    if (present.has(part)) scans[part] = { snapshot, at };
    else delete scans[part];
  }
  return { files: changed.flat(), scans };
}

export function removeUnusedSnapshots(store: Store, ...inUse: Scans[]): void {
  const names = inUse.flatMap((scans) => Object.values(scans).map(({ snapshot }) => snapshot));
  removeUnusedParts(snapshotsFolder(store), names);
}
