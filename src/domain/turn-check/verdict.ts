export const VERDICTS = ['needs_input', 'blocked', 'working', 'parked', 'done'] as const;

export type Verdict = (typeof VERDICTS)[number];

/** Below this a verdict or a placement does not apply. */
export const MIN_CONFIDENCE = 0.65;

export function isWaiting(verdict: Verdict): boolean {
  return verdict === 'needs_input' || verdict === 'blocked';
}
