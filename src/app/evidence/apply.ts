import type { EvidenceFile } from '../../../schemas/evidence';
import { type Problem, Refused } from '../../domain/errors';
import { explainMisses } from '../../domain/evidence/mismatch';
import { clearLeftovers, writeAllOrNone } from '../../system/work-files';
import { type Inspection, inspect } from './inspect';

const ASK_AGAIN = 'Make the diff again from the files as they are now, and add a new need.';

/** Applies what is not yet applied: all of it or none. Returns the paths that it wrote or removed. */
export function applyEvidence(files: EvidenceFile[]): { changed: string[] } {
  const inspections = inspect(files);
  const problems = inspections.flatMap(problemsOf);
  if (problems.length > 0) {
    throw new Refused('The diff is stale: it no longer applies, so no file was changed.', ASK_AGAIN, problems);
  }
  const writes = inspections.flatMap((inspection) => (inspection.standing === 'fresh' ? inspection.writes : []));
  writeAllOrNone(writes);
  clearLeftovers(files.map((file) => file.path));
  return { changed: writes.map((write) => write.path) };
}

function problemsOf(inspection: Inspection): Problem[] {
  if (inspection.standing !== 'stale') return [];
  const { path, reason, misses } = inspection;
  const reasons = misses ? explainMisses(misses.text, misses.located).map((flaw) => flaw.message) : [reason];
  return reasons.map((text) => ({
    rule: 'diffCheck',
    field: 'evidence.files',
    message: `${path}: ${text}`,
    mend: ASK_AGAIN,
  }));
}
