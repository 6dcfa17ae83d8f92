import { chmodSync, statSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lostFiles } from '../../../src/app/needs/plain-diff';
import { describeChange } from '../../../src/domain/evidence/stored';
import { numbered, project } from './project';

const lostIn = (repo, diff: string) =>
  lostFiles({ files: repo.gather(diff).files, note: '' }, { PATH: process.env.PATH });

const BEFORE = {
  'src/edit.txt': numbered(30),
  'with space.txt': 'a\nb\n',
  '日本語.txt': 'あ\n',
  'quo"te\t.txt': 'q\n',
  'no-newline': 'a\nb',
  'gains-newline': 'x',
  'crlf.txt': 'a\r\nb\r\n',
  'mixed.txt': 'a\r\nb\nc\r\n',
  'bom.txt': '\uFEFFa\nb\n',
  'query.sql': 'one\n-- comment\n',
  'a/nested.txt': 'n\n',
  'gone.txt': 'bye\n',
  'emptied.txt': 'all\n',
  'old name.txt': 'moved as it is\n',
  'moved.txt': numbered(12).toUpperCase(),
};
const AFTER = {
  'src/edit.txt': `top\n${numbered(30).replace('line 9\n', '').replace('line 20', 'twenty')}end\n`,
  'with space.txt': 'a\nc\n',
  '日本語.txt': 'い\n',
  'quo"te\t.txt': 'r\n',
  'no-newline': 'a\nc',
  'gains-newline': 'x\n',
  'crlf.txt': 'a\r\nB\r\n',
  'mixed.txt': 'a\nb\nnew\r\nc\r\n',
  'bom.txt': '\uFEFFA\nb\n',
  'query.sql': 'one\n++ plus\n',
  'a/nested.txt': 'm\n',
  'gone.txt': null,
  'emptied.txt': '',
  'old name.txt': null,
  'deep/new näme.txt': 'moved as it is\n',
  'moved.txt': null,
  'moved too.txt': `${numbered(12).toUpperCase()}more\n`,
  'fresh/file.txt': 'hello\n',
  'new empty.txt': '',
};

function stagedDiff(repo, after, ...args) {
  repo.write(after);
  repo.git('add', '-A');
  const diff = repo.git(...args);
  repo.git('reset', '-q', '--hard');
  return diff;
}

describe('what git prints', () => {
  it.each([
    'diff --cached',
    'diff HEAD -U0',
    'diff --cached --no-prefix',
    'diff --cached --no-renames',
    'diff --cached --color=always',
    'diff --cached --stat -p -U100',
    '-c diff.mnemonicPrefix=true diff --cached',
    '-c core.quotePath=false -c diff.suppressBlankEmpty=true diff --cached',
  ])('git %s applies byte for byte, and is refused afterwards', (command) => {
    const repo = project(BEFORE, { git: true });
    const diff = stagedDiff(repo, AFTER, ...command.split(' '));
    repo.expectApplies(diff, AFTER, 'src');
    const { files, problems } = repo.gather(diff);
    expect(files).toEqual([]);
    for (const { message } of problems) expect(message).toContain('already applied');
  });

  it('takes a series from format-patch that changes one file twice', () => {
    const repo = project(BEFORE, { git: true });
    repo.write(AFTER);
    repo.commit();
    const again = { 'with space.txt': 'z\nc\n', 'fresh/file.txt': 'hello\nagain\n', 'moved too.txt': numbered(2) };
    repo.write(again);
    repo.commit();
    const diff = repo.git('format-patch', '--stdout', '-2');
    repo.git('reset', '-q', '--hard', 'HEAD~2');
    repo.expectApplies(diff, { ...AFTER, ...again });
  });

  it('describes empty files, renames and modes, and applies them', () => {
    const repo = project({ empty: '', 'run.sh': 'echo\n', 'logo.png': Buffer.from([0, 255, 1]) }, { git: true });
    repo.git('mv', 'logo.png', 'icon.png');
    repo.write({ 'new.sh': 'true\n' });
    for (const name of ['run.sh', 'new.sh']) chmodSync(repo.path(name), 0o755);
    const diff = stagedDiff(repo, { empty: null }, 'diff', '--cached');
    expect(lostIn(repo, diff)).toEqual([]);
    const stored = repo.expectApplies(diff, { empty: null, 'logo.png': null });
    expect(stored.map(describeChange)).toEqual([
      'deleted',
      `renamed from ${repo.path('logo.png')}`,
      'new file, executable',
      'made executable',
    ]);
    for (const name of ['run.sh', 'new.sh']) expect(statSync(repo.path(name)).mode & 0o100).toBe(0o100);
  });

  it('turns a copy into a new file', () => {
    const repo = project({ f: numbered(20) }, { git: true });
    const after = { f: `x\n${numbered(20)}`, g: numbered(21) };
    const diff = stagedDiff(repo, after, 'diff', '--cached', '-C');
    expect(diff).toContain('copy from');
    repo.expectApplies(diff, after);
  });

  it("resolves git's paths by their hash, and others by where their lines are", () => {
    const repo = project({ f: 'a\n', 'sub/f': 'a\nz\n', top: 'a\n' }, { git: true });
    const pathOf = (input) => repo.accept(input, 'sub')[0].path;
    expect(pathOf(stagedDiff(repo, { f: 'b\n' }, 'diff', '--cached'))).toBe(repo.path('f'));
    expect(pathOf('--- a/f\n+++ b/f\n@@\n-z\n+b\n')).toBe(repo.path('sub/f'));
    expect(pathOf([{ path: 'top', content: 'b\n' }])).toBe(repo.path('top'));
    expect(repo.gather([], 'sub').projectRoot).toBe(repo.root);
  });

  it.each([[[]], [['--binary']]])('refuses a binary change and still checks the next file %j', (flags) => {
    const repo = project({ bin: Buffer.from([0, 1]), text: 'a\n' }, { git: true });
    const diff = stagedDiff(repo, { bin: Buffer.from([0, 2]), text: 'b\n' }, 'diff', '--cached', ...flags);
    expect(repo.refusal(diff)).toMatch(/bin: a binary change/);
    expect(repo.gather(diff).files).toHaveLength(1);
  });

  it('lists the deleted files that git could not restore', () => {
    const repo = project({ clean: 'x\n', modified: 'y\n' }, { git: true });
    repo.write({ modified: 'x\n', untracked: 'x\n' });
    const deleting = (name) => `--- a/${name}\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n`;
    const unrestorable = lostIn(repo, ['clean', 'modified', 'untracked'].map(deleting).join(''));
    expect(unrestorable).toEqual([repo.path('modified'), repo.path('untracked')]);
    const plain = project({ f: 'x\n' });
    expect(lostIn(plain, deleting('f'))).toEqual([plain.path('f')]);
  });

  it('applies byte for byte for random files and edits', () => {
    const line = fc.constantFrom(
      'a',
      'a',
      'b',
      '',
      ' ',
      '-- x',
      '++ y',
      '- ',
      '@@ -1 +1 @@',
      '\\ z',
      '```',
      'é',
      '\uFEFFa',
    );
    const lines = fc.array(
      fc.tuple(line, fc.constantFrom('\n', '\n', '\n', '\r\n')).map((parts) => parts.join('')),
      { maxLength: 6 },
    );
    const pair = fc
      .tuple(fc.array(fc.tuple(lines, lines, lines), { maxLength: 4 }), line, line)
      .map(([blocks, ...tails]) =>
        [1, 2].map((side) => blocks.flatMap((block) => [...block[0], ...block[side]]).join('') + tails[side - 1]),
      )
      .filter(([before, after]) => before !== after);
    for (const context of [0, 1, 3]) {
      const pairs = fc.sample(pair, { seed: 7 + context, numRuns: 150 });
      const [before, after] = [0, 1].map((side) =>
        Object.fromEntries(pairs.map((texts, index) => [`f${index}`, texts[side]])),
      );
      const repo = project(before, { git: true });
      repo.expectApplies(stagedDiff(repo, after, 'diff', '--cached', `-U${context}`), after);
    }
  });
});

describe('what diff -u prints', () => {
  it.each([
    ['my file', 'my file.new'],
    ['my file', 'proposal'],
  ])('changes %s, not %s', (name, copy) => {
    const folder = project({ [name]: 'a\nb', [copy]: 'a\nc' });
    folder.expectApplies(folder.run('diff', '-u', name, copy), { [name]: 'a\nc' });
  });

  it('sees that the file was edited after its backup was taken', () => {
    const folder = project({ 'f.orig': 'a\n', f: 'b\n' });
    expect(folder.refusal(folder.run('diff', '-u', 'f.orig', 'f'))).toContain('already applied');
  });

  it('takes new and deleted files from diff -ruN', () => {
    const trees = project({ 'a/f': '1\n', 'b/f': '2\n', 'a/gone': 'x\n', 'b/born': 'y\n' });
    const diff = trees.run('diff', '-ruN', 'a', 'b');
    project({ f: '1\n', gone: 'x\n' }).expectApplies(diff, { f: '2\n', gone: null, born: 'y\n' });
  });
});
