import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type Environment, runProgram } from './programs';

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
  const options = ['--literal-pathspecs', '-c', 'core.fsmonitor=false'];
  const listing = runProgram('git', [...options, 'ls-files', '-z', '-v', '--cached', '--modified', '--', ...names], {
    env,
    cwd: root,
  });
  if (listing.status !== 0) return [];
  // `H` is tracked. Any other tag means modified, unmerged, or that git was told not to look.
  const entries = listing.stdout.split('\0');
  const doubted = new Set(entries.filter((entry) => !entry.startsWith('H ')).map((entry) => entry.slice(2)));
  return entries.map((entry) => entry.slice(2)).filter((name) => !doubted.has(name));
}
