import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isSameProject } from '../../src/domain/projects';
import { checkoutOf, projectAndBranch } from '../../src/system/programs/git';
import { sandbox, which } from '../support/sandbox';

function origin() {
  const box = sandbox();
  box.git('init', '-b', 'main');
  box.git('commit', '--allow-empty', '-m', 'Start');
  box.at = (path) => join(box.home, path);
  box.nameOf = (path) => projectAndBranch(checkoutOf(box.at(path))).project;
  box.worktree = (from, path) => box.git('-C', box.at(from), 'worktree', 'add', '--detach', box.at(path));
  return box;
}

test.each([
  'billing/.git',
  'billing/.bare',
  'billing/.git-bare',
  'billing/.bare.git',
  'billing/.repo',
  'billing.git',
  'billing',
])('a worktree of the bare repository %s is the project billing', (bare) => {
  const box = origin();
  box.git('clone', '--bare', '.', box.at(bare));
  box.worktree(bare, 'trees/fix');
  expect(box.nameOf('trees/fix')).toBe('billing');
});

test('a bare repository of any name is the project whose `.git` points to it', () => {
  const box = origin();
  box.git('clone', '--bare', '.', box.at('billing/repo.git'));
  box.write(box.at('billing/.git'), 'gitdir: ./repo.git\n');
  box.worktree('billing', 'billing/fix');
  expect(['billing', 'billing/fix'].map(box.nameOf)).toEqual(['billing', 'billing']);
});

test('a hidden repository in the home folder keeps its own name', () => {
  const box = origin();
  box.git('clone', '--bare', '.', box.at('.dotfiles'));
  box.worktree('.dotfiles', 'fix');
  expect(box.add({}, { cwd: box.at('fix') }).project).toBe('.dotfiles');
});

test('a checkout with a separate git folder names itself and the worktrees around it', () => {
  const box = origin();
  box.git('clone', '--separate-git-dir', box.at('store.git'), '.', box.at('work/billing'));
  const trees = ['work/billing-fix', 'work/billing/.trees/fix'];
  for (const tree of [...trees, 'far/fix']) box.worktree('work/billing', tree);
  expect(['work/billing', ...trees].map(box.nameOf)).toEqual(['billing', 'billing', 'billing']);
  const [main, far] = ['work/billing', 'far/fix'].map((path) => ({ host: 'desk', checkout: checkoutOf(box.at(path)) }));
  expect(isSameProject(main, far)).toBe(true);
});

test("a submodule and its worktrees have the name of the submodule's folder", () => {
  const box = origin();
  // `git submodule` is a shell script.
  for (const tool of ['sed', 'basename']) symlinkSync(which(tool), join(box.bin, tool));
  box.git('clone', '.', box.at('shop'));
  const add = ['submodule', 'add', '--name', 'old-name', box.project, 'libs/billing'];
  box.git('-C', box.at('shop'), '-c', 'protocol.file.allow=always', ...add);
  box.worktree('shop/libs/billing', 'fix');
  expect(['shop', 'shop/libs/billing', 'fix'].map(box.nameOf)).toEqual(['shop', 'billing', 'billing']);
});
