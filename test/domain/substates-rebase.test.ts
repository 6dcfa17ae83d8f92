import { expect, test } from 'vitest';
import { rebased } from '../../src/domain/substates/rebase';

/** `a=New` is the column `a` with that name, and `=New` one that has no id yet. */
const setOf = (text) =>
  text.split(' ').map((word) => {
    const [id, name = id] = word.split('=');
    return { ...(id && { id }), name, description: '', kinds: [] };
  });

test.each([
  ['a=A b c', 'a b=B c', 'a=A b=B c', 0],
  ['a=Mine b c', 'a=Theirs b c', 'a=Mine b c', 1],
  ['a b c =New', 'a b c d', 'a b c =New d', 0],
  ['a =New b c', 'c b a', 'c =New b a', 0],
  ['b a c', 'a c', 'a c', 0],
  ['c a b', 'b a c', 'c a b', 0],
  ['a b=B c', 'a c', 'a b=B c', 1],
  ['a c', 'a b=B c', 'a c', 1],
])('the edit %j of "a b c", over %j, is %j', (mine, theirs, wanted, clashes) => {
  const result = rebased(setOf('a b c'), setOf(mine), setOf(theirs));
  expect([result.states, result.clashes.length]).toEqual([setOf(wanted), clashes]);
});
