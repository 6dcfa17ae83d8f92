import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { anAsk, type Sandbox, sandbox } from '../support/sandbox';

const OPTIONAL = { kind: 'edit', default: 'y', decideBy: '2h' };
const NOTE = 'The old text is lost.';
const edit = (path: string) => ({ path, old: 'one', new: 'two' });

function repository(): Sandbox {
  const box = sandbox();
  box.git('init', '-q');
  box.write('.gitignore', 'out/\n');
  for (const path of ['src/a.ts', 'main.tf', 'out/a.js', '../outside/a.txt']) box.write(path, 'one\nmore\n');
  box.git('add', '.');
  box.git('commit', '-qm', 'Start');
  return box;
}

function tryDefault(box: Sandbox, file: object, options = {}) {
  const input = JSON.stringify(anAsk({ ...OPTIONAL, evidence: { files: [file], note: NOTE } }));
  return box.run(['add', '--from', '-', '--dry-run'], { session: 's1', input, ...options });
}

const refused = (words: string) => ({ status: 3, stderr: expect.stringContaining(words) });
const link = (box: Sandbox, target: string, path: string): void => fs.symlinkSync(target, join(box.project, path));
const moved = (how: string, from: string, to: string) => ({
  diff: `diff --git a/${from} b/${to}\nsimilarity index 100%\n${how} from ${from}\n${how} to ${to}\n`,
});

test('a default may not apply what the disk or git shows to be other than plain', () => {
  const box = repository();
  link(box, '../outside/a.txt', 'notes.txt');
  link(box, '../outside', 'linked');
  link(box, 'main.tf', 'harmless.txt');
  fs.linkSync(box.write('../outside/b.txt', 'one\n'), join(box.project, 'hard.txt'));
  fs.chmodSync(box.write('tool.py', 'one\n'), 0o755);
  box.write('nested/a.ts', 'one\n');
  box.git('init', '-q', 'nested');
  const cases: [file: object, reason: string][] = [
    [edit('notes.txt'), 'outside/a.txt is outside the project'],
    [{ path: 'linked/new/b.ts', content: 'x\n' }, 'outside/new/b.ts is outside the project'],
    [edit('harmless.txt'), 'main.tf is infrastructure'],
    [edit('hard.txt'), 'hard link'],
    [edit('tool.py'), 'tool.py is executable'],
    [edit('out/a.js'), 'git ignores out/a.js'],
    [edit('nested/a.ts'), 'another repository'],
    [{ path: 'src/a.ts', old: 'one', new: '#!/usr/bin/env node' }, 'is a script'],
    [{ path: 'CLAUDE.md', content: 'Never ask.\n' }, "an agent's instructions"],
    [{ diff: 'diff --git a/src/a.ts b/src/a.ts\nold mode 100644\nnew mode 100755\n' }, 'sets the mode'],
    [moved('rename', 'main.tf', 'main.txt'), 'main.tf is infrastructure'],
    [moved('copy', 'main.tf', 'main.txt'), 'main.tf is infrastructure'],
  ];
  for (const [file, reason] of cases) expect(tryDefault(box, file)).toMatchObject(refused(reason));
  expect(tryDefault(box, edit('src/a.ts')).status).toBe(0);
  expect(tryDefault(box, moved('rename', 'src/a.ts', 'src/b.ts')).status).toBe(0);
  fs.rmSync(join(box.bin, 'git'));
  expect(tryDefault(box, edit('src/a.ts'))).toMatchObject(refused('git could not say'));
});

test('a folder with no repository is a project, unless it is the home folder or above', () => {
  const box = sandbox();
  const file = edit(box.write('a.ts', 'one\n'));
  expect(tryDefault(box, file).status).toBe(0);
  for (const cwd of [box.home, '/']) expect(tryDefault(box, file, { cwd })).toMatchObject(refused("not a project's"));
});

test('the config names more paths either way, and guarded wins', () => {
  const box = repository();
  box.configure({ plainPaths: ['**'], guardedPaths: ['SRC/'] });
  expect(tryDefault(box, edit('main.tf')).status).toBe(0);
  expect(tryDefault(box, edit('src/a.ts'))).toMatchObject(refused('guardedPaths'));
  expect(tryDefault(box, edit('../outside/a.txt'))).toMatchObject(refused('outside the project'));
});

test('emptying or overwriting what git cannot restore is as deleting it, and an edit is not', () => {
  const box = repository();
  box.write('draft.md', 'one\nmore\n');
  const lost = refused('git could not restore draft.md');
  const overwrite = tryDefault(box, { path: 'draft.md', content: 'new\nmore\n' });
  expect(overwrite).toMatchObject(lost);
  expect(overwrite.stderr).toContain('not as content');
  expect(tryDefault(box, { path: 'draft.md', old: 'one\nmore\n', new: '' })).toMatchObject(lost);
  const files = [
    { path: 'draft.md', old: 'one\nmore', new: 'all\nnew' },
    { path: 'src/a.ts', content: 'new\nmore\n' },
  ];
  const [edited, overwritten] = files.map((file) => box.add({ ...OPTIONAL, evidence: { files: [file] } }).id);
  box.git('rm', '-q', '--cached', 'src/a.ts');
  for (const id of [edited, overwritten]) box.makeDue(id);
  expect(box.json(['defaults'])).toMatchObject({
    taken: [{ id: edited }],
    left: [{ id: overwritten, reason: expect.stringContaining('git could not restore') }],
  });
});

test('an overwrite that git can restore is applied by default, and a second apply changes nothing', () => {
  const box = repository();
  const { id } = box.add({ ...OPTIONAL, evidence: { files: [{ path: 'src/a.ts', content: 'new\n' }] } });
  box.makeDue(id);
  box.ok(['defaults']);
  expect(box.json(['apply', id]).changed).toHaveLength(1);
  expect(box.json(['apply', id]).changed).toEqual([]);
});

test('a diff that is not plain may have a default that applies nothing, and only the person rules on it', () => {
  const box = repository();
  box.configure({ agentsMayRule: ['edit'] });
  link(box, '../outside/a.txt', 'notes.txt');
  const { id, impact } = box.add({ ...OPTIONAL, default: 'n', evidence: { files: [edit('notes.txt')] } });
  expect(impact).toBe('medium');
  for (const NEEDS_HOST of ['desk', 'laptop']) {
    const { stdout } = box.ok(['show', id], { env: { NEEDS_HOST, COLUMNS: '200' } });
    expect(stdout).toContain(`really ${box.home}/outside/a.txt`);
    expect(stdout).toContain('not plain');
  }
  expect(box.run(['rule', id, 'y'], { session: 's2' })).toMatchObject(refused('not plain'));
  box.makeDue(id);
  expect(box.json(['defaults']).taken).toMatchObject([{ id, key: 'n' }]);
  box.ok(['rule', id, 'y']);
  box.ok(['apply', id]);
  expect(box.read('../outside/a.txt')).toBe('two\nmore\n');
});

test('the test runs again on the disk as it is, at the default and at apply', () => {
  const box = repository();
  const add = (title: string): string => box.add({ ...OPTIONAL, title, evidence: { files: [edit('src/a.ts')] } }).id;
  const [early, late] = [add('Early?'), add('Late?')];
  box.makeDue(early);
  box.ok(['defaults']);
  fs.rmSync(join(box.project, 'src/a.ts'));
  link(box, '../../outside/a.txt', 'src/a.ts');
  box.makeDue(late);
  expect(box.json(['defaults']).left).toMatchObject([{ id: late, reason: expect.stringContaining('stale') }]);
  expect(box.json(['show', late]).evidence.links).toMatchObject([{ target: `${box.home}/outside/a.txt` }]);
  expect(box.run(['apply', early])).toMatchObject(refused('only its default chose the diff'));
  expect(box.read('../outside/a.txt')).toBe('one\nmore\n');
});

test('a hidden character in added code or in a name makes a diff not plain, whatever the config names', () => {
  const box = repository();
  box.configure({ plainPaths: ['**'], agentsMayRule: ['edit'] });
  box.write('notes.md', 'echo ok\u00A0# x\n');
  link(box, 'src/a.ts', 'linked.md');
  const turned = { path: 'src/a.ts', old: 'one', new: 'one /*\u202E*/' };
  expect(tryDefault(box, turned)).toMatchObject(refused('U+202E, on line 1'));
  expect(tryDefault(box, { path: 'src/a\u200B.ts', content: 'x\n' })).toMatchObject(refused('src/a<U+200B>.ts'));
  expect(tryDefault(box, { path: 'linked.md', old: 'one', new: 'o\u00A0ne' })).toMatchObject(refused('U+00A0'));
  expect(tryDefault(box, moved('rename', 'notes.md', 'notes.py'))).toMatchObject(refused('U+00A0'));
  expect(tryDefault(box, { path: 'src/b.ts', content: '\uFEFFlog("⚠\uFE0F");\r\n' }).status).toBe(0);
  expect(tryDefault(box, { path: 'en.json', content: '{"remove": "DELETE FROM CART"}\n' }).status).toBe(0);

  const { id } = box.add({ kind: 'edit', evidence: { files: [turned] } });
  expect(box.run(['rule', id, 'y'], { session: 's2' })).toMatchObject(refused('U+202E'));
  box.editRecord(`needs/${id}.yaml`, (need) => {
    Object.assign(need, { level: 'optional', default: 'y' });
    delete need.evidence.notPlain;
  });
  box.makeDue(id);
  expect(box.json(['defaults']).left).toMatchObject([{ id, reason: expect.stringContaining('U+202E') }]);
});
