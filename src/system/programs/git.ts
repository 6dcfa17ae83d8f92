import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { Checkout } from '../../../schemas/need';
import { orNothing } from '../../domain/errors';
import { projectName } from '../../domain/projects';
import { isPresent, readWorkFile, realPathOf } from '../files/work-files';
import { type Environment, type RunResult, runProgram } from './run';

/** The nearest folder at or above `folder` that has `.git`. Git is not started. */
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

/** Those of the files whose present content git does not have. Where git cannot say, that is all of them. */
export function notRestorable(paths: string[], env: Environment): string[] {
  const roots = paths.map((path) => gitRootOf(dirname(path)));
  const under = (root: string): string[] =>
    paths.flatMap((path, at) => (roots[at] === root ? relative(root, path) : []));
  const clean = new Set([...new Set(roots)].flatMap((root) => (root ? cleanFiles(root, under(root), env) : [])));
  return paths.filter((path) => !clean.has(path));
}

/** The ids are compared here: to compare a file itself, git would run the filters that the project's config names. */
function cleanFiles(root: string, names: string[], env: Environment): string[] {
  const listing = git(root, ['--literal-pathspecs', 'ls-files', '-z', '-v', '--stage', '--', ...names], env);
  if (listing.status !== 0) return [];
  return listing.stdout.split('\0').flatMap((entry) => {
    // `H` is tracked. Any other tag means unmerged, or that git was told not to look.
    const [, id = '', name = ''] = /^H \d+ (\w+) 0\t(.*)$/s.exec(entry) ?? [];
    return names.includes(name) && isBlob(join(root, name), id) ? [join(root, name)] : [];
  });
}

/** A checkout may have turned LF into CRLF. */
function isBlob(path: string, id: string): boolean {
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
export function git(
  root: string,
  args: string[],
  env: Environment,
  input = '',
  variables: Environment = {},
): RunResult {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_LITERAL_PATHSPECS, ...own } = env;
  const offline = { ...own, ...variables, GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };
  return runProgram('git', ['-c', 'core.fsmonitor=false', ...args], { env: offline, cwd: root, input });
}

function textOf(path: string): string {
  return orNothing(() => (statSync(path).isFile() ? readFileSync(path, 'utf8') : '')) ?? '';
}

/** `billing/.git`, `billing/.bare`, `billing/.git-bare` and `billing.git` are all `billing`. */
function withoutGit(path: string): string {
  return path.replace(/\/$/, '').replace(/\/?\.(git|bare)([._-](git|bare))?$/, '');
}

/** In a worktree or a submodule, `.git` is a file that points on. */
export function gitFolder(root: string): string {
  return resolve(root, /^gitdir: (.+)/.exec(textOf(`${root}/.git`))?.[1] ?? '.git');
}

/** The git folder that all worktrees share. */
export function commonFolder(root: string): string {
  const own = gitFolder(root);
  const named = resolve(own, textOf(`${own}/commondir`).trim());
  // An agent can make `commondir` a link to any file, whose text must not come back as a path.
  return realPathOf(isPresent(named) ? named : own);
}

/** A path, or `owner/name`: that is the same over ssh and https, and leaves out any password in the URL. */
function addressOf(url: string, repository: string): string {
  const path = url.replace(/^file:\/\//, '');
  if (!/^[^/]+:/.test(path)) return withoutGit(realPathOf(resolve(repository, path)));
  const onServer = path.replace(/^\w+:\/\/[^/]*|^[^/]*:/, '').replace(/[?#].*/, '');
  return withoutGit(onServer).toLowerCase().split('/').filter(Boolean).slice(-2).join('/');
}

function remotesIn(config: string, repository: string): string[] {
  const remotes = config.split(/^[ \t]*\[/m).filter((section) => /^remote /i.test(section));
  const urls = remotes.flatMap((section) => /^[ \t]*url[ \t]*=[ \t]*"?([^"\r\n]+)/im.exec(section)?.[1] ?? []);
  return urls.map((url) => addressOf(url.trim(), repository)).filter(Boolean);
}

/** The project that a folder belongs to, read from `.git`. Git is not started. */
export function checkoutOf(folder: string): Checkout {
  const root = gitRootOf(folder);
  if (root === undefined) return { root: folder };
  const common = commonFolder(root);
  const repository = withoutGit(common) || '/';
  const remotes = remotesIn(textOf(`${common}/config`), repository);
  return { root, repository, ...(remotes.length > 0 && { remotes }) };
}

/** The folder that a project is named for, where its git folder is not the usual `.git` and may have any name. */
function mainFolder(root: string): string | undefined {
  if (/\/\.git(\/worktrees\/[^/]+)?$/.test(gitFolder(root))) return undefined;
  const common = commonFolder(root);
  const [config, parent] = [textOf(`${common}/config`), dirname(common)];
  const pointsHere = (folder: string): boolean => realPathOf(gitFolder(folder)) === common;
  if (/^\s*bare\s*=\s*true/m.test(config)) {
    // A hidden repository in the home folder, such as `.dotfiles`, is a project of its own.
    const isHidden = /\/\.[^/.]+$/.test(common) && parent !== realPathOf(process.env.HOME ?? '/');
    return isHidden || pointsHere(parent) ? parent : undefined;
  }
  // A submodule's config names its checkout. That of a separate git folder does not, so it is sought around a worktree.
  const named = /^\s*worktree\s*=\s*"?([^"\r\n]+)/m.exec(config)?.[1];
  if (named) return resolve(common, named);
  const near = [root, parent, gitRootOf(dirname(root)) ?? root].find(pointsHere);
  return (
    near ??
    orNothing(() => readdirSync(dirname(root)))
      ?.map((name) => join(root, '..', name))
      .find(pointsHere)
  );
}

/** There is no branch outside a repository, on a detached head, or with reftable, whose HEAD names `.invalid`. */
export function projectAndBranch(checkout: Checkout): { project: string; branch: string | undefined } {
  const head = checkout.repository ? textOf(`${gitFolder(checkout.root)}/HEAD`) : '';
  const repository = checkout.repository && (mainFolder(checkout.root) ?? checkout.repository);
  return { project: projectName({ ...checkout, repository }), branch: /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] };
}
