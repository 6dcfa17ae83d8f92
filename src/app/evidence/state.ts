import type { EvidenceFile } from '../../../schemas/evidence';
import { inspect } from './inspect';

/** How a need's files stand on this host. A half-finished apply is `fresh`: there is still work to do. */
export function evidenceStateOf(files: EvidenceFile[]): 'none' | 'fresh' | 'applied' | 'stale' {
  if (files.length === 0) return 'none';
  const found = Array.from(inspect(files), ({ freshness }) => freshness);
  if (found.includes('stale')) return 'stale';
  return found.includes('fresh') ? 'fresh' : 'applied';
}
