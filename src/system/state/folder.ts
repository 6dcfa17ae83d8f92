import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { errnoOf, orNothing } from '../../domain/errors';
import { WEEK } from '../../domain/time';
import { removeIfThere, uniqueWord, type WriteOptions, writeAtomically } from '../files/atomic-write';
import { ourFolder } from '../files/places';
import { readJsonFile } from '../files/read';
import { hasLeaseLapsed, keepRenewing, leaseText } from '../programs/lease';
import type { Environment } from '../programs/run';

// The state folder has what one machine remembers for itself. No sync carries it, and an agent's sandbox cannot write
// it, so what is found there was put there by the person or by one of our hooks.

/** One subject's folder in the state folder, with a file for each entry. Only the user can read it. */
export class StateFolder<Entry = unknown> {
  readonly path: string;

  /** Without `subject`, it is the state folder itself. */
  constructor(env: Environment, subject?: string) {
    this.path = ourFolder(env, 'STATE') + (subject ? `/${subject}` : '');
  }

  fileOf(name: string): string {
    return `${this.path}/${name}`;
  }

  /** Gives true where the folder is new. */
  make(): boolean {
    return mkdirSync(this.path, { recursive: true, mode: 0o700 }) !== undefined;
  }

  names(): string[] {
    return existsSync(this.path) ? readdirSync(this.path) : [];
  }

  has(name: string): boolean {
    return existsSync(this.fileOf(name));
  }

  writtenAt(name: string): number | undefined {
    return statSync(this.fileOf(name), { throwIfNoEntry: false })?.mtimeMs;
  }

  read(name: string): Entry | undefined {
    return readJsonFile<Entry>(this.fileOf(name));
  }

  write(name: string, entry: Entry, options?: WriteOptions): boolean {
    return this.writeText(name, JSON.stringify(entry), options);
  }

  writeText(name: string, text: string, options?: WriteOptions): boolean {
    this.make();
    return writeAtomically(this.fileOf(name), text, { mode: 0o600, ...options });
  }

  /** Of several processes that move one entry, only one gets true. */
  move(name: string, to: StateFolder, newName = name): boolean {
    try {
      to.make();
      renameSync(this.fileOf(name), to.fileOf(newName));
      return true;
    } catch {
      return false;
    }
  }

  remove(name: string): void {
    removeIfThere(this.fileOf(name));
  }

  /** Removes the entries that are too old. One that cannot be removed is left for the next time. */
  expire(isOld: (times: { mtimeMs: number; ctimeMs: number }, name: string) => boolean): void {
    for (const name of this.names()) {
      const stats = statSync(this.fileOf(name), { throwIfNoEntry: false });
      if (stats && isOld(stats, name)) orNothing(() => rmSync(this.fileOf(name), { recursive: true }));
    }
  }
}

/** Gives a claim up. */
export type Release = () => void;

/** How a rename fails where the name is claimed. Release 1.1 left its claims as plain files. */
const CLAIMED = ['ENOTEMPTY', 'EEXIST', 'EPERM', 'ENOTDIR'];

/**
 * Claims a path for this process, and gives nothing where another has it. A claim is a directory with its owner's token,
 * and is renamed into place, which fails while a token is there. A claim that has lapsed is broken by removing that one
 * token, so two processes can never break each other's fresh claim.
 */
export function claim(path: string, hasLapsed?: (token: string) => boolean, owner = ''): Release | undefined {
  for (const name of orNothing(() => readdirSync(path)) ?? []) {
    if (!hasLapsed?.(`${path}/${name}`)) return undefined;
    removeIfThere(`${path}/${name}`);
  }
  const token = uniqueWord();
  const candidate = `${path}.${token}`;
  mkdirSync(candidate, { recursive: true, mode: 0o700 });
  try {
    writeFileSync(`${candidate}/${token}`, owner);
    renameSync(candidate, path);
  } catch (error) {
    rmSync(candidate, { recursive: true, force: true });
    if (CLAIMED.includes(errnoOf(error) ?? '')) return undefined;
    throw error;
  }
  return () => {
    removeIfThere(`${path}/${token}`);
    orNothing(() => rmdirSync(path));
  };
}

/** A claim for what must happen only once on this machine. It is remembered for a week. */
export function claimOnce(env: Environment, topic: string, name: string): Release | undefined {
  const claims = new StateFolder(env, topic);
  claims.expire(({ mtimeMs }) => mtimeMs < Date.now() - WEEK);
  return claim(claims.fileOf(name));
}

export function isClaimed(env: Environment, topic: string, name: string): boolean {
  return new StateFolder(env, topic).has(name);
}

/** A claim for long work on this machine. It lapses when its owner's process ends, which a store's lock cannot know. */
export function tryProcessLock(path: string, env: Environment): Release | undefined {
  const release = claim(path, (token) => hasLeaseLapsed(token, env), leaseText(env));
  if (!release) return undefined;
  const stopRenewing = keepRenewing(`${path}/${orNothing(() => readdirSync(path)[0])}`);
  return () => {
    stopRenewing();
    release();
  };
}
