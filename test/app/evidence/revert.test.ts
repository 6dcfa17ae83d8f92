import * as fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyEvidence, evidenceStateOf, revertEvidence } from '../../../src/app/evidence/apply';
import { Refused } from '../../../src/domain/errors';
import { writeAllOrNone } from '../../../src/system/files/write-work-files';
import { numbered, project } from './project';

const NOTHING = { originals: [], folders: [] };
const edit = (path) => ({ path, old: 'a', new: 'b' });
const removal = (name) => ({ diff: `--- a/${name}\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n` });
const RENAME = { diff: 'diff --git a/from b/to\nrename from from\nrename to to\n' };

function tree({ root, path }) {
  const names = fs.readdirSync(root, { recursive: true }).filter((name) => !name.startsWith('.git'));
  return names.sort().map((name) => {
    const stats = fs.lstatSync(path(name));
    return [name, stats.mode, stats.isFile() && fs.readFileSync(path(name), 'hex')];
  });
}

function expectRoundTrip(folder, input) {
  const before = tree(folder);
  const files = folder.accept(input);
  let wayBack = NOTHING;
  applyEvidence(files, (given) => {
    wayBack = given;
  });
  expect(tree(folder)).not.toEqual(before);
  revertEvidence(files, wayBack);
  expect(tree(folder)).toEqual(before);
  expect(evidenceStateOf(files)).toBe('fresh');
  expect(revertEvidence(files, wayBack)).toEqual({ changed: [] });
}

describe('reverting', () => {
  it('gives back the bytes and mode of every kind of change', () => {
    const start = { gone: '\uFEFFx\r\ny', empty: '', from: numbered(9), run: 'r\n', both: 'a\n', emptied: 'e\n' };
    const folder = project(start, { git: true });
    fs.chmodSync(folder.path('run'), 0o755);
    folder.commit();
    folder.write({ gone: null, empty: null, from: null, 'd/to': `${numbered(9)}more`, both: 'b', emptied: '' });
    folder.write({ 'new/deep/file': '\uFEFFn\r\n' });
    fs.chmodSync(folder.path('run'), 0o644);
    fs.chmodSync(folder.path('both'), 0o755);
    folder.git('add', '-A');
    const diff = folder.git('diff', '--cached', '-M');
    folder.git('reset', '-q', '--hard');
    for (const [name, mode] of Object.entries({ gone: 0o600, run: 0o744, from: 0o640, both: 0o654 })) {
      fs.chmodSync(folder.path(name), mode);
    }
    expectRoundTrip(folder, diff);
  });

  it('gives back any text', () => {
    const piece = fc.constantFrom('a\n', 'a\r\n', 'b\n', '\n', '--\n', '-\n', 'c', '\r', '\uFEFF');
    const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
    const folder = project();
    const property = fc.property(fc.option(text), text, (before, content) => {
      folder.write({ f: before });
      fc.pre(folder.gather([{ path: 'f', content }]).problems.length === 0);
      expectRoundTrip(folder, [{ path: 'f', content }]);
    });
    fc.assert(property, { seed: 12, numRuns: 150 });
  });

  it('makes a deleted link a link again', () => {
    const folder = project({ real: 'a\n' });
    fs.symlinkSync('real', folder.path('link'));
    expectRoundTrip(folder, [removal('link')]);
  });

  it('keeps later edits elsewhere, and refuses all where one is in the way', () => {
    const folder = project({ f: `a\n${numbered(9)}` });
    const files = folder.accept([edit('f'), { path: 'made', content: 'm\n' }]);
    applyEvidence(files);
    folder.write({ f: `b\n${numbered(10)}`, made: 'm\nprecious\n' });
    expect(() => revertEvidence(files, NOTHING)).toThrow(Refused);
    expect(folder.read('f')).toBe(`b\n${numbered(10)}`);
    folder.write({ made: 'm\n' });
    revertEvidence(files, NOTHING);
    expect(['f', 'made'].map(folder.read)).toEqual([`a\n${numbered(10)}`, null]);
  });

  it.each([{ f: 'b\n' }, { f: 'b\n', to: 'a\n' }, { to: 'a\n' }])('takes out a run that stopped at %j', (done) => {
    const folder = project({ f: 'a\n', from: 'a\n' });
    const [before, files] = [tree(folder), folder.accept([edit('f'), RENAME])];
    folder.write(done);
    expect(evidenceStateOf(files)).toBe('partly-applied');
    revertEvidence(files, NOTHING);
    expect(tree(folder)).toEqual(before);
  });
});

describe('a save while the files are staged', () => {
  const relink = ({ path }, name) => {
    fs.rmSync(path(name), { force: true });
    fs.symlinkSync('other', path(name));
  };
  const save = (folder, name) => folder.write({ [name]: 'saved\n' });
  const cases = ['g', 'made', 'gone', 'from', 'to'].flatMap((name) => [
    [name, 'saved', save],
    [name, 'made a link', relink],
  ]);

  it.each(cases)('is kept, and nothing else changes: %s is %s', (name, _, meddle) => {
    const start = { f: 'a\n', g: 'a\n', gone: 'a\n', from: 'a\n', other: 'a\n' };
    const [folder, expected] = [project(start), project(start)];
    const files = folder.accept([edit('f'), edit('g'), { path: 'made', content: 'm\n' }, removal('gone'), RENAME]);
    expect(() => applyEvidence(files, () => meddle(folder, name))).toThrow(/stale.*no file was changed/);
    meddle(expected, name);
    expect(tree(folder)).toEqual(tree(expected));
  });

  it('stops a revert too', () => {
    const folder = project({ f: 'a\n', g: 'a\n' });
    const files = folder.accept([edit('f'), edit('g')]);
    applyEvidence(files);
    expect(() => revertEvidence(files, NOTHING, () => save(folder, 'g'))).toThrow(/stale/);
    expect(['f', 'g'].map(folder.read)).toEqual(['b\n', 'saved\n']);
  });

  it('is not overwritten when the other files are put back', () => {
    const folder = project({ f: 'a\n' });
    // The check of the second file reads this, just after the first has changed.
    const from = {
      get destination() {
        save(folder, 'f');
        return 'elsewhere';
      },
    };
    const writes = [
      { path: folder.path('f'), bytes: Buffer.from('b\n') },
      { path: folder.path('g'), bytes: undefined, from },
    ];
    expect(() => writeAllOrNone(writes)).toThrow(expect.objectContaining({ kept: [folder.path('f')] }));
    expect([folder.read('f'), fs.readdirSync(folder.root)]).toEqual(['saved\n', ['f']]);
  });
});
