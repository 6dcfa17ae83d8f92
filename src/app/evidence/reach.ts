import { closeSync, constants, fstatSync, lstatSync, openSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Need } from '../../../schemas/need';
import type { Caller } from '../../domain/caller';
import { errnoOf, messageOf, orNothing } from '../../domain/errors';
import type { Flaw } from '../../domain/evidence/patch';
import { type FileChange, storedChangeOf } from '../../domain/evidence/stored';
import { fileChangeOf } from '../../domain/needs/file-change';
import { insideProject } from '../../domain/needs/schema-paths';
import { clipped } from '../../domain/text/on-demand';
import { areOneFileByCase, isPresent, readWorkFile, realFileOf, type WorkFile } from '../../system/files/work-files';
import type { Context } from '../context/context';

/**
 * The files that may be looked at for a caller. A command has the whole disk, as its own sandbox limits it. A server
 * runs outside that sandbox, so it keeps to the project, and says the same of any other path, be there a file or not.
 */
export interface Reach {
  whyNot(path: string): Flaw | undefined;
  has(path: string): boolean;
  read(path: string): WorkFile;
}

export const WHOLE_DISK: Reach = { whyNot: () => undefined, has: isPresent, read: readWorkFile };

const IN_SHELL = 'run `needs add` in your own shell, which reads what you may read';
const NO_PROJECT: Flaw = {
  message: "this server was not started in a project's folder, so it reads no file",
  mend: `Have it started in the project's folder, or ${IN_SHELL}.`,
};
const HARD_LINK: Flaw = {
  message: 'it is a hard link, so it may be a file from outside the project',
  mend: `Leave this file out, or ${IN_SHELL}.`,
};

/** The system's own limits. */
const MOST_LINKS = 40;
const MOST_PATH = 4096;
/** macOS has no /proc to tell what was opened, but can refuse a link anywhere in the path. Node has no name for that. */
const O_NOFOLLOW_ANY = 0x20000000;

function isWithin(path: string, folder: string): boolean {
  return insideProject(`${path}/`, folder) !== undefined;
}

/** Follows links as `realpath` does, but takes no `..` outside: a way back in would show that a folder there exists. */
function followed(path: string, root: string): string | undefined {
  const ahead = path.split('/').reverse();
  let [at, links] = ['/', 0];
  for (let part = ahead.pop(); part !== undefined; part = ahead.pop()) {
    if (part === '..' && !isWithin(at, root) && !isWithin(root, at)) return undefined;
    const next = join(at, part);
    const target = orNothing(() => readlinkSync(next));
    if (target === undefined) at = next;
    else if (++links > MOST_LINKS) return undefined;
    else ahead.push(...target.split('/').reverse());
    if (target?.startsWith('/')) at = '/';
  }
  return at;
}

function projectReach(root: string, except: readonly string[]): Reach {
  function whyNot(path: string): Flaw | undefined {
    const real = realPathInside(path);
    if (real === undefined) {
      return {
        message: `it is not in the project, and this server reads only inside ${root}`,
        mend: `Name a file of the project, by a path that no link leads out of. For any other, ${IN_SHELL}.`,
      };
    }
    const stats = orNothing(() => lstatSync(real));
    return stats?.isFile() && stats.nlink > 1 ? HARD_LINK : undefined;
  }

  /** A name in the project that leads out counts as taken, so that it is refused and no other file is meant instead. */
  function has(path: string): boolean {
    return whyNot(path) ? isWithin(path, root) : isPresent(path);
  }

  /** The asker can swap a file or a folder for a link at any moment, so it is the open file that is checked. */
  function read(path: string): WorkFile {
    const real = realPathInside(path);
    const refused = { kind: 'unusable', reason: 'it is not a file of the project alone' } as const;
    if (real === undefined) return refused;
    const isMac = process.platform === 'darwin';
    let descriptor: number | undefined;
    try {
      descriptor = openSync(real, constants.O_NONBLOCK | (isMac ? O_NOFOLLOW_ANY : constants.O_NOFOLLOW));
      const stats = fstatSync(descriptor);
      const opened = `${isMac ? '/dev' : '/proc/self'}/fd/${descriptor}`;
      if (stats.isFile() && stats.nlink !== 1) return refused;
      if (!isMac && readlinkSync(opened).toLowerCase() !== real.toLowerCase()) return refused;
      const found = readWorkFile(opened);
      return found.kind === 'file' ? { ...found, mode: stats.mode & 0o7777 } : found;
    } catch (error) {
      if (errnoOf(error) === 'ENOENT' && !isPresent(path)) return { kind: 'missing' };
      return { kind: 'unusable', reason: `it cannot be read (${errnoOf(error) ?? messageOf(error)})` };
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  function realPathInside(path: string): string | undefined {
    const real = path.startsWith('/') && path.length <= MOST_PATH ? followed(path, root) : undefined;
    if (real === undefined || !isWithin(real, root)) return undefined;
    // No shell has expanded `~/x`. It means the home folder, and not a new folder of that name.
    const meansHome = /(?:^|\/)~[^/]*\//.test(insideProject(real, root) ?? '') && !isPresent(dirname(real));
    const isExcepted = except.some((folder) => isWithin(real.toLowerCase(), folder.toLowerCase()));
    return meansHome || isExcepted ? undefined : real;
  }

  return { whyNot, has, read };
}

export function reachOf({ confinement }: Caller): Reach {
  if (!confinement) return WHOLE_DISK;
  if (confinement.project !== undefined) return projectReach(confinement.project, confinement.except);
  return { whyNot: () => NO_PROJECT, has: () => false, read: () => ({ kind: 'unusable', reason: NO_PROJECT.message }) };
}

/**
 * Why the files of a need, asked in `cwd`, may not be looked at for this caller. Ask it of every stored need: an agent
 * can write one by hand that names any path.
 */
export function whyOutOfReach(caller: Caller, cwd: string, evidence: Need['evidence']): Flaw | undefined {
  if (!caller.confinement) return undefined;
  const reach = reachOf(caller);
  const named = evidence.files.flatMap((file) => [
    file.path,
    ...(fileChangeOf(file)?.sources ?? []),
    storedChangeOf(file)?.renamedFrom ?? file.path,
  ]);
  for (const path of new Set([...named, ...(evidence.copies ?? []), cwd])) {
    const flaw = reach.whyNot(path);
    if (flaw) return { ...flaw, message: `${clipped(path)}: ${flaw.message}` };
  }
  return undefined;
}

/** Whether the need's files are on this host, and may be looked at for this caller. */
export function hasFilesHere({ store, caller }: Context, { pane, evidence }: Pick<Need, 'pane' | 'evidence'>): boolean {
  return pane.host === store.host && !whyOutOfReach(caller, pane.cwd, evidence);
}

export type Links = Need['evidence']['links'];

export function targetOf(path: string): string {
  return realFileOf(path)?.path ?? path;
}

/** The links as they were at `add`. Undefined for a record with no `checkout`, whose writer did not note them. */
export function linksAtAdd({ evidence, checkout }: Need): Links {
  return evidence.links ?? (checkout && []);
}

export function targetAtAdd(path: string, links: NonNullable<Links>): string {
  return links.find((link) => link.path === path)?.target ?? path;
}

/** Why a change would now land in another file than the one that was asked about. */
export function whyRedirected({ path, patch, renamedFrom }: FileChange, links: Links): string | undefined {
  if (!links) return undefined;
  const removed = patch.action === 'delete' ? path : renamedFrom;
  for (const name of renamedFrom ? [path, renamedFrom] : [path]) {
    const then = targetAtAdd(name, links);
    const now = targetOf(name);
    // A link that the diff itself removes leads nowhere once that is done.
    const isRemoved = name === removed && now === name && !isPresent(name);
    if (now === then || isRemoved || areOneFileByCase(now, then)) continue;
    return `a link has changed: ${name === path ? 'it' : name} is now ${now}, and the ask was about ${then}`;
  }
  return undefined;
}
