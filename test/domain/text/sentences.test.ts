import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countSentences } from '../../../src/domain/text/sentences';

test.each([
  ['', 0],
  [' ... ', 0],
  ['No stop', 1],
  ['One. Two! Three? four', 4],
  ['Use a pool, e.g. PgBouncer, i.e. A proxy vs. Nothing.', 1],
  ['Logs, traces, etc. are kept.', 1],
  ['Logs, traces, etc. They are kept.', 2],
  ['v1.2 broke db.ts at https://a.test/x.y?z=1. npm fails.', 2],
  ['It waits... Then fails… again.', 1],
  ['Run `a. B. c` or ``x`. Y`` first.', 1],
  ['A stray ` tick. Two.', 2],
  ['It said "stop." Then it did.', 2],
  ['It said "failed!" and quit.', 1],
  ['It costs approx. 5 dollars. Really?!', 2],
  ['It rose to 20. It fell.', 2],
  ['1. Build it.\n2. Ship it.', 2],
  ['遅い。直す！いい？', 3],
  ['「遅い。」と言われた。', 1],
])('%j has %i', (text, count) => {
  expect(countSentences(text)).toBe(count);
});

test('counts any run of sentences', () => {
  const words = fc.array(fc.constantFrom('pool', 'e.g.', 'v1.2', 'db.ts', '`a. B`', 'http://a.test/?b'));
  const sentence = fc
    .tuple(words, fc.constantFrom('.', '!', '?', '。'))
    .map(([all, stop]) => `The ${all.join(' ')} end${stop}`);
  fc.assert(
    fc.property(fc.array(sentence), (all) => countSentences(all.join(' ')) === all.length),
    { seed: 1 },
  );
});
