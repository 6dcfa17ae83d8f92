import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type Environment, type RunResult, runProgram } from './programs';
import { readWorkFile } from './work-files';

/** The nearest folder at or above `folder` that holds `.git`. Git is not started. */
export function gitRootOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : gitRootOf(dirname(folder));
}

/** The id that git gives to a file with this text, as on a diff's `index` line. */
export function blobIdOf(text: string | Uint8Array, hash = 'sha1'): string {
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash(hash)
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

/** The ids are compared here: to compare a file itself, git would run the filters that the project's config names. */
function cleanFiles(root: string, names: string[], env: Environment): string[] {
  const listing = git(root, ['--literal-pathspecs', 'ls-files', '-z', '-v', '--stage', '--', ...names], env);
  if (listing.status !== 0) return [];
  return listing.stdout.split('\0').flatMap((entry) => {
    // `H` is tracked. Any other tag means unmerged, or that git was told not to look.
    const [, id = '', name = ''] = /^H \d+ (\w+) 0\t(.*)$/s.exec(entry) ?? [];
    return names.includes(name) && holdsBlob(join(root, name), id) ? [name] : [];
  });
}

/** A checkout may have turned LF into CRLF. */
function holdsBlob(path: string, id: string): boolean {
  const found = readWorkFile(path);
  if (found.kind !== 'file') return false;
  const isIt = (bytes: Uint8Array): boolean => blobIdOf(bytes, id.length === 40 ? 'sha1' : 'sha256') === id;
  return isIt(found.bytes) || isIt(Buffer.from(found.bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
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

/**
 * An agent may have written the project's config, and we may be outside its sandbox, so git must start no program: no
 * monitor, and no fetch of a missing object. Inside one of git's hooks, the variables may point at another repository.
 */
function git(root: string, args: string[], env: Environment, input = ''): RunResult {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_LITERAL_PATHSPECS, ...own } = env;
  const offline = { ...own, GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };
  return runProgram('git', ['-c', 'core.fsmonitor=false', ...args], { env: offline, cwd: root, input });
}
