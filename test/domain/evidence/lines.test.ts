import { expect, it } from 'vitest';
import { changedLineCount, describeChange, diffLines } from '../../../src/domain/evidence/stored';

const addedLines = (diff) => diffLines(diff).flatMap(({ kind, text }) => (kind === 'added' ? [text] : []));

const DIFF = '--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n keep\r\n--- comment\n+++ x\n\\ No newline at end of file\n';

it('tells headers from changed lines that look like them', () => {
  expect(diffLines(DIFF).map(({ kind, text }) => `${kind}:${text}`)).toEqual([
    'header:--- a/f',
    'header:+++ b/f',
    'hunk:@@ -1,2 +1,2 @@',
    'context:keep',
    'removed:-- comment',
    'added:++ x',
    'note:No newline at end of file',
  ]);
  expect([addedLines(DIFF), changedLineCount(DIFF)]).toEqual([['++ x'], 2]);
});

it('counts changes that have no hunk header, and keeps other text whole', () => {
  expect(addedLines('+DROP TABLE users;')).toEqual(['DROP TABLE users;']);
  expect(diffLines('Some prose')).toEqual([{ kind: 'header', text: 'Some prose' }]);
});

it('describes a plain edit as nothing, and a new file as new', () => {
  expect(describeChange({ path: '/f', diff: DIFF })).toBe('');
  expect(describeChange({ path: '/f', diff: '--- /dev/null\n+++ /f\n' })).toBe('new file');
});
