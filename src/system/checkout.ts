import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Checkout } from '../../schemas/need';
import { orNothing } from '../domain/errors';
import { projectName } from '../domain/repeats/project';
import { gitRootOf } from './git';
import { isPresent, realPathOf } from './work-files';

function textOf(path: string): string {
  return orNothing(() => (statSync(path).isFile() ? readFileSync(path, 'utf8') : '')) ?? '';
}

function withoutGit(path: string): string {
  return path.replace(/\/$/, '').replace(/\/?\.(git|bare)$/, '');
}

/** In a worktree or a submodule, `.git` is a file that points on. */
function gitFolder(root: string): string {
  return resolve(root, /^gitdir: (.+)/.exec(textOf(`${root}/.git`))?.[1] ?? '.git');
}

/** The git folder that all worktrees share. */
function commonFolder(root: string): string {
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

/** There is no branch outside a repository, on a detached head, or with reftable, whose HEAD names `.invalid`. */
export function projectAndBranch(checkout: Checkout): { project: string; branch: string | undefined } {
  const head = checkout.repository ? textOf(`${gitFolder(checkout.root)}/HEAD`) : '';
  return { project: projectName(checkout), branch: /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] };
}
