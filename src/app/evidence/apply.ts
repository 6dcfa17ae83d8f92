import type { Application, Original } from '../../../schemas/application';
import type { EvidenceFile } from '../../../schemas/evidence';
import { type Problem, Refused } from '../../domain/errors';
import { explainMisses } from '../../domain/evidence/mismatch';
import {
  ChangedMeanwhile,
  clearLeftovers,
  modeAfter,
  type PlannedWrite,
  removeEmptyFolders,
  writeAllOrNone,
} from '../../system/files/write-work-files';
import { type Inspection, inspect } from './inspect';
import type { Links } from './reach';

type Direction = 'apply' | 'revert';

/** What a revert needs besides the diff, to give back exactly what was there. */
export type WayBack = Pick<Application, 'originals' | 'folders'>;

const WORDS: Record<Direction, { stale: string; mend: string }> = {
  apply: {
    stale: 'it no longer applies',
    mend: 'Make the diff again from the files as they are now, and add a new need.',
  },
  revert: {
    stale: 'it can no longer be taken out',
    mend: 'Take the change out by hand; `needs show` prints the diff.',
  },
};

/**
 * Applies what is not yet applied: all of it or none. Returns the paths that it wrote or removed.
 * `confirm` runs when all is staged and nothing has changed yet, and throws to call it off.
 */
export function applyEvidence(
  files: EvidenceFile[],
  confirm?: (wayBack: WayBack) => void,
  links?: Links,
): { changed: string[] } {
  const originals: Original[] = [];
  const noted = (write: PlannedWrite): PlannedWrite => {
    const { hash, mode, link } = write.from;
    const losesMode = write.bytes ? write.executable !== undefined : !write.respell;
    if (hash && mode !== undefined && losesMode) originals.push({ path: write.path, mode, ...(link && { link }) });
    return write;
  };
  return { changed: change(files, links, 'apply', noted, (folders) => confirm?.({ originals, folders })) };
}

/** Takes out what is applied, in the same way. */
export function revertEvidence(
  files: EvidenceFile[],
  wayBack: WayBack,
  confirm?: () => void,
  links?: Links,
): { changed: string[] } {
  const originals = new Map(wayBack.originals.map((original) => [original.path, original]));
  const changed = change(files, links, 'revert', (write) => restored(write, originals.get(write.path)), confirm);
  removeEmptyFolders(wayBack.folders);
  return { changed };
}

/** A file that comes back gets its old mode, or is a link again. A mode that somebody has set since is kept. */
function restored(write: PlannedWrite, original: Original | undefined): PlannedWrite {
  if (!original || !write.bytes) return write;
  const { mode, link } = original;
  if (write.mode === undefined) return link ? { ...write, bytes: undefined, link } : { ...write, mode };
  const isAsApplied = write.executable !== undefined && write.mode === modeAfter(mode, !write.executable);
  return isAsApplied ? { ...write, mode, executable: undefined } : write;
}

function change(
  files: EvidenceFile[],
  links: Links,
  direction: Direction,
  each: (write: PlannedWrite) => PlannedWrite,
  confirm: ((folders: string[]) => void) | undefined,
): string[] {
  // Temporary files are cleared beside every file, as a killed run may have left one beside a file that needs no write now.
  const touched: string[] = [];
  function* writes(): Generator<PlannedWrite> {
    const problems: Problem[] = [];
    for (const inspection of inspect(files, direction, links)) {
      problems.push(...problemsOf(inspection, direction));
      if (inspection.freshness === 'fresh' && problems.length === 0) yield* inspection.writes.map(each);
      touched.push(inspection.path, inspection.renamedFrom ?? inspection.path);
    }
    if (problems.length > 0) throw staleRefusal(direction, problems);
  }
  try {
    const changed = writeAllOrNone(writes(), confirm);
    clearLeftovers(touched);
    return changed;
  } catch (error) {
    if (!(error instanceof ChangedMeanwhile)) throw error;
    const reason = `it was changed while \`needs ${direction}\` ran`;
    throw staleRefusal(direction, problemsOf({ path: error.path, freshness: 'stale', reason }, direction), error.kept);
  }
}

function staleRefusal(direction: Direction, problems: Problem[], kept: string[] = []): Refused {
  const { stale, mend } = WORDS[direction];
  const result =
    kept.length === 0
      ? 'so no file was changed'
      : `so it was called off. These were saved again after they were changed, and are left as saved: ${kept.join(', ')}`;
  return new Refused(`The diff is stale: ${stale}, ${result}.`, mend, problems);
}

function problemsOf(inspection: Inspection, direction: Direction): Problem[] {
  if (inspection.freshness !== 'stale') return [];
  const { path, reason, misses } = inspection;
  const reasons = misses ? explainMisses(misses.text, misses.located).map((flaw) => flaw.message) : [reason];
  return reasons.map((text) => ({
    rule: 'diffCheck',
    field: 'evidence.files',
    message: `${path}: ${text}`,
    mend: WORDS[direction].mend,
  }));
}
