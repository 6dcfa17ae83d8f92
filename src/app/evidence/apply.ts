import type { EvidenceFile } from '../../../schemas/evidence';
import { type Problem, Refused } from '../../domain/errors';
import { explainMisses } from '../../domain/evidence/mismatch';
import { clearLeftovers, type FileWrite, writeAllOrNone } from '../../system/write-work-files';
import { type Inspection, inspect } from './inspect';

const ASK_AGAIN = 'Make the diff again from the files as they are now, and add a new need.';

/**
 * Applies what is not yet applied: all of it or none. Returns the paths that it wrote or removed.
 * `confirm` runs when all is staged and nothing has changed yet, and throws to call it off.
 */
export function applyEvidence(files: EvidenceFile[], confirm?: () => void): { changed: string[] } {
  const touched: string[] = [];
  const changed = writeAllOrNone(writesOf(files, touched), confirm);
  clearLeftovers(touched);
  return { changed };
}

/** It notes each path in `touched`, as a killed run may have left something beside one that needs no write now. */
function* writesOf(files: EvidenceFile[], touched: string[]): Generator<FileWrite> {
  const problems: Problem[] = [];
  for (const inspection of inspect(files)) {
    problems.push(...problemsOf(inspection));
    if (inspection.freshness === 'fresh' && problems.length === 0) yield* inspection.writes;
    if (inspection.freshness === 'applied' && inspection.renamedFrom) touched.push(inspection.renamedFrom);
    touched.push(inspection.path);
  }
  if (problems.length > 0) {
    throw new Refused('The diff is stale: it no longer applies, so no file was changed.', ASK_AGAIN, problems);
  }
}

function problemsOf(inspection: Inspection): Problem[] {
  if (inspection.freshness !== 'stale') return [];
  const { path, reason, misses } = inspection;
  const reasons = misses ? explainMisses(misses.text, misses.located).map((flaw) => flaw.message) : [reason];
  return reasons.map((text) => ({
    rule: 'diffCheck',
    field: 'evidence.files',
    message: `${path}: ${text}`,
    mend: ASK_AGAIN,
  }));
}
