import type { EvidenceState, NeedRow } from '../domain/needs/view';

// Words that every face uses for the same thing.

export const EVIDENCE_WORDS: Record<EvidenceState, string> = {
  none: '',
  fresh: 'The diff still applies.',
  applied: 'The diff has been applied.',
  stale: 'The diff is stale: the files have changed, and it no longer applies.',
  unverifiable: "The diff cannot be checked here: its files are on the asker's host.",
};

export function optionTags(need: NeedRow, key: string): string[] {
  return [
    need.ruling?.key === key && (need.ruling.by === 'default' ? 'taken by default' : 'chosen'),
    need.recommendation === key && 'recommended',
    need.default === key && 'default',
    need.applyOn === key && 'applies the diff',
  ].filter((tag) => tag !== false);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
