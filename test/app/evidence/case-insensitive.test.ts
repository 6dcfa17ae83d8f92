import * as fs from 'node:fs';
import { afterAll, expect, it, vi } from 'vitest';
import { evidenceStateOf, revertEvidence } from '../../../src/app/evidence/apply';
import { isPresent } from '../../../src/system/files/work-files';
import { project } from './project';

// Test files share their modules, and these must load with this file's `fs` alone.
vi.hoisted(() => vi.resetModules());
afterAll(() => void vi.resetModules());

// Real files, looked up as a Mac's disk does: a name finds its file in any case, and a rename sets the case.
vi.mock('node:fs', async (original) => {
  const real = await original();
  const { basename, dirname, join } = await import('node:path');
  const found = (path) => {
    if (typeof path !== 'string' || !real.existsSync(dirname(path))) return path;
    const name = real.readdirSync(dirname(path)).find((each) => each.toLowerCase() === basename(path).toLowerCase());
    return name ? join(dirname(path), name) : path;
  };
  const folded =
    (call) =>
    (path, ...rest) =>
      call(found(path), ...rest);
  const names = ['statSync', 'lstatSync', 'readFileSync', 'readlinkSync', 'copyFileSync', 'unlinkSync', 'rmSync'];
  return {
    ...real,
    ...Object.fromEntries(names.map((name) => [name, folded(real[name])])),
    realpathSync: Object.assign(folded(real.realpathSync), { native: folded(real.realpathSync.native) }),
    renameSync(from, to) {
      const replaced = found(to);
      real.renameSync(found(from), replaced);
      real.renameSync(replaced, to);
    },
  };
});

const RENAME = 'diff --git a/readme.md b/README.md\nrename from readme.md\nrename to README.md\n';
const EDITED = `${RENAME}--- a/readme.md\n+++ b/README.md\n@@ -1 +1 @@\n-a\n+b\n`;
const NOTHING = { originals: [], folders: [] };
const listing = (folder) => fs.readdirSync(folder.root).map((name) => [name, folder.read(name)]);

it.each([
  [RENAME, 'a\n'],
  [EDITED, 'b\n'],
])('applies and reverts a rename that changes only case', (diff, text) => {
  const folder = project({ 'readme.md': 'a\n' });
  expect(isPresent(folder.path('README.md'))).toBe(true);
  const files = folder.expectApplies(diff, {});
  expect(listing(folder)).toEqual([['README.md', text]]);
  expect(folder.refusal(diff)).toMatch(/already applied/);
  revertEvidence(files, NOTHING);
  expect(listing(folder)).toEqual([['readme.md', 'a\n']]);
});

it.each([
  ['readme.md', 'b\n'],
  ['README.md', 'a\n'],
])('takes out one that stopped between its edit and its rename, at %s', (name, text) => {
  const folder = project({ 'readme.md': 'a\n' });
  const files = folder.accept(EDITED);
  folder.write({ 'readme.md': null, [name]: text });
  expect(evidenceStateOf(files)).toBe('partly-applied');
  revertEvidence(files, NOTHING);
  expect(listing(folder)).toEqual([['readme.md', 'a\n']]);
});
