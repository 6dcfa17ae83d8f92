import { expect } from 'vitest';

/** Counts the kinds of case that a property met. One that allows a refusal would otherwise pass with all refused. */
export function tally() {
  const counts = {};
  return {
    count(kind) {
      counts[kind] = (counts[kind] ?? 0) + 1;
    },
    expectAtLeast(floors) {
      for (const [kind, floor] of Object.entries(floors))
        expect(counts[kind] ?? 0, `cases of "${kind}"`).toBeGreaterThanOrEqual(floor);
    },
  };
}
