import { LIMITS } from '../../../schemas/limits';
import type { Flaw } from './patch';

export const TOO_LARGE = {
  rule: 'limit',
  message:
    'the change is more than a person could review: the limit in a need is 10,000 changed lines and 1 MiB of diffs',
  mend: 'Split it into several needs, or leave out generated files and describe them in the note.',
} as const satisfies Flaw;

/** For diffs as they were given, before any is parsed. It stops at the first line too many. */
export function areTooLarge(diffs: readonly string[]): boolean {
  if (diffs.reduce((bytes, diff) => bytes + Buffer.byteLength(diff), 0) > LIMITS.diffBytes) return true;
  let lines = 0;
  for (const diff of diffs)
    for (const _ of diff.matchAll(/(?:^|\n)(?!--- |\+\+\+ )[-+]/g)) if (++lines > LIMITS.diffLines) return true;
  return false;
}
