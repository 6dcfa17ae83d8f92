import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { anAsk, sandbox } from '../support/sandbox';

const edit = (path: string) => ({ path, old: 'one', new: 'two' });
const RENAME = { diff: 'diff --git a/src/a.txt b/b.txt\nrename from src/a.txt\nrename to b.txt\n' };
const DELETE = { diff: '--- a/link.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-one\n' };

/** The person has chosen a change. `link.txt` leads to `src/a.txt`, and `other/a.txt` has the same text. */
function approved(file: object) {
  const box = sandbox();
  const at = (path: string): string => join(box.project, path);
  const relink = (path: string, target: string): void => {
    fs.rmSync(at(path), { recursive: true, force: true });
    fs.symlinkSync(at(target), at(path));
  };
  for (const path of ['src/a.txt', 'other/a.txt']) box.write(path, 'one\n');
  relink('link.txt', 'src/a.txt');
  const input = JSON.stringify(anAsk({ kind: 'edit', evidence: { files: [file], note: 'The old text is lost.' } }));
  const id = box.run(['add', '--from', '-'], { session: 's1', input }).stdout.trim();
  expect(box.run(['rule', id, 'y']).status).toBe(0);
  return { box, id, at, relink };
}

test.each([
  ['a file became a link', edit('src/a.txt'), 'src/a.txt', 'other/a.txt'],
  ['a link was pointed elsewhere', edit('link.txt'), 'link.txt', 'other/a.txt'],
  ["a new file's folder became a link", { path: 'src/new.txt', content: 'x\n' }, 'src', 'other'],
  ["a renamed file's folder became a link", RENAME, 'src', 'other'],
])('a diff is stale where %s', (_, file, path, target) => {
  const { box, id, at, relink } = approved(file);
  relink(path, target);
  expect(JSON.parse(box.run(['show', id, '--json']).stdout).evidenceState).toBe('stale');
  expect(box.run(['apply', id])).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/stale.*link has changed/s),
  });
  expect([fs.readdirSync(at('other')), fs.readFileSync(at('other/a.txt'), 'utf8')]).toEqual([['a.txt'], 'one\n']);
});

test.each([edit('link.txt'), DELETE])('an unchanged link is applied and reverted: %j', (file) => {
  const { box, id, at } = approved(file);
  for (const command of ['apply', 'revert'])
    expect(JSON.parse(box.run([command, id, '--json']).stdout).changed).toHaveLength(1);
  expect(fs.readlinkSync(at('link.txt'))).toBe(at('src/a.txt'));
});

test('revert follows no new link either, and the asker hears that the diff may be in the files', () => {
  const { box, id, relink } = approved(edit('link.txt'));
  box.run(['apply', id]);
  box.write('other/a.txt', 'two\n');
  relink('link.txt', 'other/a.txt');
  expect(box.run(['revert', id]).status).toBe(3);
  box.run(['rule', id, 'n', '--change']);
  const { stdout, stderr } = box.run(['wait', id], { session: 's1' });
  expect(stdout + stderr).toContain('may still be in the files');
});
