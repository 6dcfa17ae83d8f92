import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type Environment, type RunResult, runProgram } from './programs';

/** The nearest folder at or above `folder` that holds `.git`. Git is not started. */
export function gitRootOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : gitRootOf(dirname(folder));
}

/** The id that git gives to a file with this text, as on a diff's `index` line. */
export function blobIdOf(text: string): string {
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0`)
    .update(text)
    .digest('hex');
}

/** Those of the files whose present content git does not hold. Where git cannot say, that is all of them. */
export function notRestorable(paths: string[], env: Environment): string[] {
  const rootOf = new Map(paths.map((path) => [path, gitRootOf(dirname(path))]));
  const restorable = new Set<string>();
  for (const root of new Set(rootOf.values())) {
    if (root === undefined) continue;
    const names = paths.filter((path) => rootOf.get(path) === root).map((path) => relative(root, path));
    for (const name of cleanFiles(root, names, env)) restorable.add(join(root, name));
  }
  return paths.filter((path) => !restorable.has(path));
}

function cleanFiles(root: string, names: string[], env: Environment): string[] {
  const listing = git(
    root,
    ['--literal-pathspecs', 'ls-files', '-z', '-v', '--cached', '--modified', '--', ...names],
    env,
  );
  if (listing.status !== 0) return [];
  // `H` is tracked. Any other tag means modified, unmerged, or that git was told not to look.
  const entries = listing.stdout.split('\0');
  const doubted = new Set(entries.filter((entry) => !entry.startsWith('H ')).map((entry) => entry.slice(2)));
  return entries.map((entry) => entry.slice(2)).filter((name) => !doubted.has(name));
}

/** Those of the names that git ignores; undefined where git cannot say. */
export function ignoredNames(root: string, names: string[], env: Environment): string[] | undefined {
  // With `./` in front, a name that starts with a colon is not read as pathspec magic.
  const input = names.map((name) => `./${name}\0`).join('');
  const { status, stdout, error } = git(root, ['check-ignore', '-z', '--stdin'], env, input);
  if (error || (status !== 0 && status !== 1)) return undefined;
  const ignored = new Set(stdout.split('\0'));
  return names.filter((name) => ignored.has(`./${name}`));
}

/** Inside one of git's hooks, the caller's variables may point at another repository or index. */
function git(root: string, args: string[], env: Environment, input = ''): RunResult {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_LITERAL_PATHSPECS, ...own } = env;
  return runProgram('git', ['-c', 'core.fsmonitor=false', ...args], { env: own, cwd: root, input });
}
