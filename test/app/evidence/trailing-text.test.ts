import { expect, it } from 'vitest';
import { project } from './project';

const HEAD = '--- a/f\n+++ b/f\n';

it.each([
  '--\n2.39.5\n',
  '-- \n2.39.5\n\n',
  '--\n2.39.5 (Apple Git-154)\n',
  '--\nJane\n- on leave in May\n+44 20 7946 0000\n',
  '\n--\nJane\n',
  '-- \n Jane\nExample Ltd\n',
  '--\n',
  '-- \n\n',
  '---\nbase-commit: 1234\n',
  'Thanks,\n-Jane\n',
  '\n  Sent from a phone\n',
  '```\n\nThis does two things:\n- one\n- two\n',
])('agrees with git apply on a hunk followed by %j', (trailer) => {
  for (const text of ['a\n', 'a\n-\n', 'a\n- \n--\n']) {
    const diff = `${HEAD}@@ -1 +1 @@\n-a\n+b\n${trailer}`;
    const theirs = project({ f: text, mail: diff });
    theirs.git('apply', '--unidiff-zero', 'mail');
    expect(theirs.read('f')).toBe(text.replace('a', 'b'));
    project({ f: text }).expectApplies(diff, { f: theirs.read('f') });
  }
});

it('removes a line `-` that the counts include', () => {
  project({ f: 'a\n-\n' }).expectApplies(`${HEAD}@@ -1,2 +1 @@\n-a\n+b\n--\n--\n2.39.5\n`, { f: 'b\n' });
});

it.each(['@@ def b():', '@@ def b(): @@', '@@ @@ def b():', '@@ ... @@ class B', '@@b'])('refuses %j', (header) => {
  const folder = project({ f: 'def a():\n  return 1\ndef b():\n  return 2\n' });
  expect(folder.refusal(`${HEAD}${header}\n-  return 1\n+  return 3\n`)).toMatch(/text in place of line numbers/);
});

it.each(['@@', '@@ @@', '@@ ... @@', '@@ -x,y +x,y @@', '@@ -1 +1 @@ def b():'])('takes %j', (header) => {
  project({ f: 'a\n' }).expectApplies(`${HEAD}${header}\n-a\n+b\n`, { f: 'b\n' });
});

it.each(['', '\n'])('reads a diff with CR alone at its line ends', (last) => {
  const diff = `${HEAD}@@ -1,2 +1,2 @@\n a\n-b\n+c\n`.replaceAll('\n', '\r') + last;
  project({ f: 'a\nb\n' }).expectApplies(diff, { f: 'a\nc\n' });
});
