import { expect, test } from 'vitest';
import { entriesAfterEdit } from '../../src/domain/board/edit';

const BEFORE = ['one', 'a\n\nb', 'c\nd'];

test.each([
  ['nothing', BEFORE],
  ['a first line reworded', ['one', 'A\n\nb', 'c\nd']],
  ['a last line reworded', ['one', 'a\n\nB', 'c\nD']],
  ['all of an entry reworded', ['one', 'a\n\nb', 'C\nD']],
  ['a line put inside an entry', ['one', 'a\n\nb', 'c\nx\ny\nd']],
  ['new lines around the entries', ['x', 'one', 'a\n\nb', 'y', 'c\nd', 'z']],
  ['an entry removed, and the next reworded', ['A\n\nb', 'c\nd']],
  ['the entries moved', ['c\nd', 'a\n\nb', 'one']],
])('entries keep their lines with %s', (_, after) => {
  expect(entriesAfterEdit(BEFORE, after.join('\n').split('\n'))).toEqual(after);
});
