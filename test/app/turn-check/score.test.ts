import { expect, test } from 'vitest';
import { scoreTurns } from '../../../src/app/turn-check/try-out';

const row = (verdict, sub, got, subState = null, confidence = 0.9) => ({
  expected: { verdict, sub },
  got: { verdict: got, confidence, subState },
});

test('scores both waiting verdicts as one, an unsure verdict as done, and sub-states among found waits', () => {
  const score = scoreTurns([
    row('needs_input', 'decision', 'needs_input', 'decision', 0.65),
    row('blocked', 'act', 'needs_input', 'act'),
    row('needs_input', 'act', 'needs_input', null),
    row('needs_input', 'decision', 'needs_input', 'act', 0.64),
    row('done', null, 'blocked', 'act'),
    row('working', null, 'working'),
    row('working', null, 'done'),
  ]);
  expect(score.count).toBe(7);
  expect(score.waiting).toEqual({ precision: 0.75, recall: 0.75, f1: 0.75 });
  expect(score.working).toEqual({ precision: 1, recall: 0.5, f1: 2 / 3 });
  expect(score.verdicts.blocked).toEqual({ precision: 0, recall: 0, f1: 0, count: 1 });
  expect(score.subStates).toEqual({ decision: 1, act: 0.5, meanRecall: 0.75 });
});

test('a ratio of nothing is null', () => {
  const score = scoreTurns([]);
  expect(score.verdicts.parked).toEqual({ precision: null, recall: null, f1: null, count: 0 });
  expect(score.subStates.meanRecall).toBeNull();
});
