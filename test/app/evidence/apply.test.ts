import * as fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { applyEvidence, evidenceStateOf } from '../../../src/app/evidence/apply';
import { Refused } from '../../../src/domain/errors';
import { writeAllOrNone } from '../../../src/system/files/write-work-files';
import { numbered, project } from './project';

const replacing = (...paths) => paths.map((path) => ({ path, old: 'a', new: 'b' }));
const withoutHashes = (files) => files.map(({ path, diff }) => ({ path, diff }));

describe('the state of evidence', () => {
  it('is none without files, and stale for a missing, changed or unreadable one', () => {
    const folder = project({ f: 'a\n' });
    const files = folder.accept(replacing('f'));
    expect(evidenceStateOf([])).toBe('none');
    expect(evidenceStateOf([{ path: folder.path('f'), diff: 'prose' }])).toBe('stale');
    for (const f of ['other\n', null]) {
      folder.write({ f });
      expect(evidenceStateOf(files)).toBe('stale');
    }
    folder.run('mkfifo', 'f');
    expect(evidenceStateOf(files)).toBe('stale');
  });

  describe.each([
    ['with hashes', (files) => files],
    ['without hashes', withoutHashes],
  ])('%s', (_, stored) => {
    it.each([
      ['a line added at the top', (text) => text.replace('line 1\n', 'new\nline 1\n')],
      ['a line added in the middle', (text) => text.replace('line 9\n', 'line 9\nnew\n')],
      ['a line added at the end', (text) => text.replace('line 20\n', 'line 20\nnew\n')],
      ['a line removed', (text) => text.replace('line 9\n', '')],
      ['the last line removed', (text) => text.replace('line 20\n', '')],
    ])('follows %s through changes elsewhere, and applies it once', (_, edit) => {
      const folder = project({ f: numbered(20) });
      const files = stored(folder.accept([{ path: 'f', content: edit(numbered(20)) }]));
      folder.write({ f: `first\n${numbered(20)}` });
      expect(evidenceStateOf(files)).toBe('fresh');
      applyEvidence(files);
      expect(folder.read('f')).toBe(`first\n${edit(numbered(20))}`);
      folder.write({ f: `second\n${folder.read('f')}` });
      expect(evidenceStateOf(files)).toBe('applied');
      expect(applyEvidence(files).changed).toEqual([]);
    });
  });

  it('does not slip to a twin of the lines that changed', () => {
    const twin = numbered(7);
    const folder = project({ f: `one\n${twin}two\n${twin}` });
    const files = folder.accept([{ path: 'f', diff: '@@ -13 +13 @@\n-line 4\n+four\n' }]);
    folder.write({ f: `one\n${twin}two\n${twin.replace('4', 'IV')}` });
    expect(evidenceStateOf(files)).toBe('stale');
  });

  it('does not append again once a line has come between', () => {
    const folder = project({ f: 'a\n' });
    const files = folder.expectApplies([{ path: 'f', content: 'a\nnew\n' }], {});
    folder.write({ f: 'a\nbetween\nnew\n' });
    expect(evidenceStateOf(files)).toBe('stale');
  });

  it('follows a diff that was edited after its hashes were taken', () => {
    const folder = project({ f: 'a\n' });
    const [file] = folder.accept(replacing('f'));
    expect(evidenceStateOf([{ ...file, diff: file.diff.replace('-a', '-z') }])).toBe('stale');
    const edited = [{ ...file, diff: file.diff.replace('+b', '+c') }];
    applyEvidence(edited);
    expect([folder.read('f'), evidenceStateOf(edited)]).toEqual(['c\n', 'applied']);
    folder.write({ f: 'b\n' });
    expect(evidenceStateOf(edited)).toBe('stale');
  });

  it("applies another tool's records", () => {
    const folder = project({ f: 'a\r\nb\r\nc\r\n', gone: 'x\n', from: 'r\n' });
    const files = [
      { path: folder.path('f'), diff: '--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+A\n' },
      { path: folder.path('f'), diff: '--- a/f\n+++ b/f\n@@ -3 +3 @@\n-c\n+C' },
      { path: folder.path('born'), diff: '@@ -0,0 +1 @@\n+y\n' },
      { path: folder.path('gone'), diff: '--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n' },
      { path: folder.path('to'), diff: 'diff --git a/from b/to\nrename from from\nrename to to\n' },
    ];
    applyEvidence(files);
    expect(['f', 'born', 'gone', 'from', 'to'].map(folder.read)).toEqual(['A\r\nb\r\nC\r\n', 'y\n', null, null, 'r\n']);
    expect(evidenceStateOf(files)).toBe('applied');
  });
});

describe('applying', () => {
  it('changes nothing when one file is stale', () => {
    const folder = project({ f: 'a\n', g: 'a\n' });
    const files = folder.accept(replacing('f', 'g'));
    folder.write({ g: 'z\n' });
    expect(() => applyEvidence(files)).toThrow(Refused);
    expect(folder.read('f')).toBe('a\n');
  });

  it('does not delete a file that has gained lines', () => {
    const folder = project({ f: 'a\n' });
    const files = folder.accept('--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n');
    folder.write({ f: 'a\nprecious\n' });
    expect(() => applyEvidence(files)).toThrow(Refused);
  });

  it('keeps modes and links, and leaves no other file behind', () => {
    const folder = project({ real: 'a\n' });
    fs.chmodSync(folder.path('real'), 0o770);
    fs.symlinkSync('real', folder.path('link'));
    folder.expectApplies(replacing('link'), { real: 'b\n' });
    expect(fs.readlinkSync(folder.path('link'))).toBe('real');
    expect(fs.statSync(folder.path('real')).mode & 0o777).toBe(0o770);
    expect(fs.readdirSync(folder.root)).toEqual(['link', 'real']);
  });

  it('finishes a run that stopped midway, even inside a rename', () => {
    const folder = project({ f: 'a\n', g: 'a\n', from: 'r\n' });
    const rename = { diff: 'diff --git a/from b/to\nrename from from\nrename to to\n' };
    const files = folder.accept([...replacing('f', 'g'), rename]);
    folder.write({ f: 'b\n', to: 'r\n' });
    expect(applyEvidence(files).changed).toEqual([folder.path('g'), folder.path('from')]);
    expect(evidenceStateOf(files)).toBe('applied');
  });

  it('takes back every write when the last one fails', () => {
    const folder = project({ f: 'a\n', gone: 'x\n' });
    const bytes = Buffer.from('b\n');
    const writes = [
      { path: folder.path('f'), bytes },
      { path: folder.path('new/deep/file'), bytes },
      { path: folder.path('gone'), bytes: undefined },
      { path: folder.path('never there'), bytes: undefined },
    ];
    expect(() => writeAllOrNone(writes)).toThrow(/ENOENT/);
    expect(fs.readdirSync(folder.root)).toEqual(['f', 'gone']);
    expect(folder.read('f')).toBe('a\n');
  });
});
