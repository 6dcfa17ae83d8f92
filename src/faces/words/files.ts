import type { EvidenceFile } from '../../../schemas/evidence';
import { describeChange } from '../../domain/evidence/lines';
import type { NeedView } from '../../domain/needs/view';

/** What stands beside a file's name: where a link leads, and what happens besides lines changing. */
export function fileWords(file: EvidenceFile, { evidence }: NeedView): string {
  const link = evidence.links?.find(({ path }) => path === file.path);
  return [link && `through a link, really ${link.target}`, describeChange(file)].filter(Boolean).join(', ');
}

export function notPlainWords({ evidence }: NeedView): string {
  return evidence.notPlain ? `The diff is not plain: ${evidence.notPlain}.` : '';
}
