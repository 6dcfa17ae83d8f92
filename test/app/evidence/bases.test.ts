import { expect, it } from 'vitest';
import { project } from './project';

const CONF = 'a\nb\nc\nd\nsize = 1\n';
const GROWN = CONF.replace('1', '2');

/** What git prints in `pkg/` for these edits, which are then taken back. */
function diffOf(folder, edits, ...flags) {
  folder.write(edits);
  folder.git('add', '-A');
  const diff = folder.git('-C', 'pkg', 'diff', '--cached', ...flags);
  folder.git('reset', '-q', '--hard');
  return diff;
}

const twins = (root = `root\n${CONF}`) =>
  project({ 'app.conf': root, 'pkg/app.conf': `pkg\n${CONF}`, 'pkg/own': 'x\n' }, { git: true });

it('lets the index hash choose between two files that the lines fit', () => {
  const folder = twins();
  const [inPkg, atRoot] = [{ 'pkg/app.conf': `pkg\n${GROWN}` }, { 'app.conf': `root\n${GROWN}` }];
  const [relative, rooted] = [diffOf(folder, inPkg, '--relative'), diffOf(folder, atRoot)];
  expect(folder.accept(rooted, 'pkg').map(({ path }) => path)).toEqual([folder.path('app.conf')]);
  folder.expectApplies(relative, { ...inPkg, 'app.conf': `root\n${CONF}` }, 'pkg');
  expect(folder.gather(relative, 'pkg').problems[0].message).toMatch(/pkg\/app.conf: .*already applied/);
});

it.each([
  ['a change', { 'pkg/app.conf': `pkg\n${GROWN}` }],
  ['a deletion', { 'pkg/app.conf': null }],
  ['a rename', { 'pkg/app.conf': null, 'pkg/b.conf': `pkg\n${CONF}` }],
  ['a new file', { 'pkg/new.conf': 'new\n' }],
  ['a new folder', { 'pkg/lib/new.conf': 'new\n' }],
])('refuses %s that fits both, unless the rest of the diff tells', (_, edits) => {
  const folder = twins(`pkg\n${CONF}`);
  const { problems } = folder.gather(diffOf(folder, edits, '--relative'), 'pkg');
  expect(problems[0].message).toMatch(/both .*pkg.* and /);
  expect(folder.gather(diffOf(folder, edits), 'pkg').problems).toEqual([]);
  const more = { ...edits, 'pkg/own': 'y\n' };
  folder.expectApplies(diffOf(folder, more, '--relative'), { ...more, 'app.conf': `pkg\n${CONF}` }, 'pkg');
});

it('takes a diff with no hash only where its lines fit one file', () => {
  const diff = '--- a/app.conf\n+++ b/app.conf\n@@ -6 +6 @@\n-size = 1\n+size = 2\n';
  expect(twins().gather(diff, 'pkg').problems[0].message).toMatch(/fits both/);
  twins('other\n').expectApplies(
    `diff --git a/app.conf b/app.conf\n${diff}`,
    { 'pkg/app.conf': `pkg\n${GROWN}` },
    'pkg',
  );
});
