import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { ROOT } from './support/sandbox';
import { TIERS } from './vitest.config.mts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const FILES = readdirSync(join(ROOT, 'test'), { recursive: true })
  .filter((name) => /\.(test|spec)\.\w+$/.test(name))
  .map((name) => `test/${name}`);

function filesOf({ include, exclude = [] }) {
  const isInTier = picomatch(include, { ignore: exclude });
  return FILES.filter((file) => isInTier(file));
}

test('each test file is in exactly one tier', () => {
  expect(Object.values(TIERS).flatMap(filesOf).sort()).toEqual(FILES.toSorted());
});

test('each name in a tier still matches a file', () => {
  const patterns = Object.values(TIERS).flatMap(({ include }) => include);
  expect(patterns.filter((pattern) => filesOf({ include: pattern }).length === 0)).toEqual([]);
});

test('CI runs every tier', () => {
  const { scripts } = JSON.parse(read('package.json'));
  const commands = read('.ci/run').replace(/^npm test$/m, scripts.test);
  const run = [...commands.matchAll(/--project (\w+)/g)].map(([, name]) => name);
  expect(run).toEqual(Object.keys(TIERS));
});

test('no file of `npm test` starts sshd, tmux, a browser or Syncthing, or builds a release', () => {
  const needsMore = /support\/(sshd|tmux|browser|firefox|syncthing|release)'/;
  expect(filesOf(TIERS.main).filter((file) => needsMore.test(read(file)))).toEqual([]);
});
