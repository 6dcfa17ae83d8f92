import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errnoOf, type NeedsError, orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { MINUTE, SECOND } from '../../domain/time';
import { MOST_RECORD_BYTES } from '../../system/files/rooted-files';
import type { RunResult } from '../../system/programs/run';
import { tryProcessLock } from '../../system/state/folder';
import type { Local } from '../peer';
import type { Clone, GitStep, Steps } from './commands';
import { remoteAt, remoteFault } from './keys';

// The private clone: a bare repository in the cache, worked by git's plumbing. Nothing of the remote's is checked out.

const BRANCH = 'refs/heads/needs';
const FETCHED = 'refs/remotes/peer/needs';
const DRAFT = 'refs/needs/draft';
/** The last commit that this host found to come from somebody with the key. */
export const VERIFIED = 'refs/needs/verified';
const SCRATCH = 'scratch';
const ANSWERS_WITHIN_MS = 18 * SECOND;
const TRANSFERS_WITHIN_MS = 10 * MINUTE;
/** Beside the record, a blob contains its name, a nonce and a tag. */
const MOST_BLOB_BYTES = MOST_RECORD_BYTES + 1024;

export function cloneFor(target: string, { store, env }: Pick<Local, 'store' | 'env'>): Clone {
  const folder = join(store.cache, 'git', fingerprint(target));
  return { ...remoteAt(target, env), folder, gitFolder: `${folder}/clone.git` };
}

export function failure(clone: Clone, { stderr, error }: RunResult): NeedsError {
  const said = (stderr ?? '').split('\n').filter((line) => line.trim() !== '' && !line.startsWith('hint:'));
  const cause = error?.message.includes('ENOENT')
    ? 'git is not installed'
    : error?.message.includes('ETIMEDOUT')
      ? 'it did not answer in time'
      : said.slice(0, 3).join(' ');
  return remoteFault(clone, `failed: ${cause}`, 'See that `git ls-remote URL` and a push work here with no prompt.');
}

export function* tryGit(args: string[], options: Partial<GitStep> = {}): Steps<RunResult> {
  return yield { git: args, timeoutMs: TRANSFERS_WITHIN_MS, ...options };
}

function discard({ folder }: Clone): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** For work inside the clone, which fails only if the clone is damaged. The next sync then makes a new one. */
export function* git(clone: Clone, args: string[], options: Partial<GitStep> = {}): Steps<string> {
  const result = yield* tryGit(args, options);
  if (result.status === 0) return result.stdout;
  discard(clone);
  throw failure(clone, result);
}

/** Takes a lock among this machine's processes, and gives the function that releases it. */
export function* lock(clone: Clone, path: string): Steps<() => void> {
  for (const start = performance.now(); performance.now() - start < MINUTE; yield { pauseMs: 100 }) {
    try {
      const release = tryProcessLock(path, clone.env);
      if (release) return release;
    } catch (error) {
      const hint = 'Check that folder. For an agent in a sandbox, `needs link` or `needs tick` syncs from outside it.';
      throw remoteFault(clone, `cannot be synced from here, as ${path} cannot be written (${errnoOf(error)}).`, hint);
    }
  }
  throw remoteFault(clone, 'is busy: another sync with it is still running.', 'Try again.');
}

/** Runs `work` as the only user of the clone. */
export function* withClone<T>(clone: Clone, work: Steps<T>): Steps<T> {
  const release = yield* lock(clone, `${clone.folder}.lock`);
  const folder = clone.gitFolder;
  try {
    // No git of ours runs here now, so any lock of git's own was left by a kill.
    const names = orNothing(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
    for (const name of names.filter((each) => each.endsWith('.lock'))) rmSync(`${folder}/${name}`);
    if (!existsSync(`${folder}/HEAD`)) {
      discard(clone);
      yield* git(clone, ['init', '--quiet', '--bare', '--template=']);
    }
    return yield* work;
  } finally {
    orNothing(() => rmSync(join(clone.folder, SCRATCH), { recursive: true, force: true }));
    release();
  }
}

function scratchFile(clone: Clone, name: string, content = ''): string {
  const file = join(clone.folder, SCRATCH, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

/** The remote's newest commit of ours; empty where it has none. */
export function* remoteTip(clone: Clone): Steps<string> {
  mkdirSync(clone.folder, { recursive: true, mode: 0o700 });
  const result = yield* tryGit(['ls-remote', '--', clone.url, BRANCH], { timeoutMs: ANSWERS_WITHIN_MS });
  if (result.status !== 0) throw failure(clone, result);
  const lines = result.stdout.split('\n');
  return lines.find((line) => line.endsWith(`\t${BRANCH}`))?.split('\t')[0] ?? '';
}

export function* commitAt(clone: Clone, ref: string): Steps<string> {
  return (yield* git(clone, ['for-each-ref', '--format=%(objectname)', ref])).trim();
}

/** As `remoteTip`, and the clone then has that commit. */
export function* fetchTip(clone: Clone): Steps<string> {
  const tip = yield* remoteTip(clone);
  if (tip === '' || tip === (yield* commitAt(clone, FETCHED))) return tip;
  const result = yield* tryGit(['fetch', '--quiet', '--no-tags', '--', clone.url, `+${BRANCH}:${FETCHED}`]);
  if (result.status === 0) return yield* commitAt(clone, FETCHED);
  // A damaged clone fails a fetch too, and would for ever.
  yield* git(clone, ['fsck', '--connectivity-only', '--no-dangling']);
  throw failure(clone, result);
}

/** An empty `commit` forgets that the branch was ever encrypted. */
export function* noteVerified(clone: Clone, commit: string): Steps<void> {
  yield* git(clone, ['update-ref', ...(commit ? [VERIFIED, commit] : ['-d', VERIFIED])]);
}

/** Never forced, so it fails where the branch has moved since the commit's parent. */
export function* pushCommit(clone: Clone, commit: string): Steps<RunResult> {
  const result = yield* tryGit(['push', '--quiet', '--no-follow-tags', '--', clone.url, `${commit}:${BRANCH}`]);
  if (result.status !== 0) return result;
  yield* git(clone, ['update-ref', FETCHED, commit]);
  yield* tryGit(['gc', '--auto', '--quiet']);
  return result;
}

export interface Entry {
  path: string;
  /** Its id, or `COMMIT:PATH` for one that need not exist. */
  blob: string;
}

export interface Change {
  path: string;
  /** The blobs' ids; empty where there is no file. */
  before: string;
  after: string;
}

/** Reads `git diff-tree -z`. */
function changesIn(text: string): Change[] {
  // The other modes are those of no file and of a submodule.
  const blobOf = (mode = '', id = ''): string => (/^1[02]/.test(mode) ? id : '');
  return Array.from(text.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g), (match) => {
    const [, oldMode, newMode, oldId, newId, path = ''] = match;
    return { path, before: blobOf(oldMode, oldId), after: blobOf(newMode, newId) };
  }).filter(({ before, after }) => before || after);
}

const DIFF = ['diff-tree', '-r', '-z', '--no-renames'];

/** With no `from`, every file of `to` is new. */
export function* changesBetween(clone: Clone, from: string, to: string): Steps<Change[]> {
  if (from === to) return [];
  const start = from || (yield* git(clone, ['mktree'])).trim();
  return changesIn(yield* git(clone, [...DIFF, start, to]));
}

/** Each removal of a file by a commit after `from`. */
export function* removalsBetween(clone: Clone, from: string, to: string): Steps<Change[]> {
  const input = scratchFile(clone, 'commits', yield* git(clone, ['rev-list', `${from}..${to}`]));
  return changesIn(yield* git(clone, [...DIFF, '--stdin', '--no-commit-id', '--diff-filter=D'], { input }));
}

/** An entry whose blob is missing has no `bytes`, and one that is no blob or too large for a record has `null`. */
export type ReadEntry = Entry & { bytes: Buffer | null | undefined };

/** Reads what `git cat-file --batch` wrote, one blob at a time. */
function* blobsIn(clone: Clone, file: string, entries: readonly Entry[]): Generator<ReadEntry> {
  const descriptor = openSync(file, 'r');
  const read = (position: number, length: number): Buffer => {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
  };
  try {
    let position = 0;
    for (const entry of entries) {
      const head = read(position, entry.blob.length + 128).toString('latin1');
      const line = head.slice(0, head.indexOf('\n') + 1);
      const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(line) ?? [];
      if (!type && !entry.blob.includes(':')) {
        discard(clone);
        throw remoteFault(clone, 'could not be read, as its clone in the cache was damaged.', 'Sync again.');
      }
      position += line.length;
      const isRecord = type === 'blob' && Number(size) <= MOST_BLOB_BYTES;
      yield { ...entry, bytes: isRecord ? read(position, Number(size)) : type ? null : undefined };
      if (type) position += Number(size) + 1;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** The blobs wait in the scratch file `name`, so that only one is in memory at a time. */
export function* readBlobs(clone: Clone, name: string, entries: readonly Entry[]): Steps<Iterable<ReadEntry>> {
  if (entries.length === 0) return [];
  const input = scratchFile(clone, 'wanted', entries.map(({ blob }) => `${blob}\n`).join(''));
  const output = scratchFile(clone, name);
  yield* git(clone, ['cat-file', '--batch', '--buffer'], { input, output });
  return blobsIn(clone, output, entries);
}

/** A path with its new content, or with none to remove it. */
export type Edit = [path: string, bytes: Buffer | undefined];

/** Gives the tree that the edits make of the commit `base`, or of nothing where that is empty. */
export function* writeTree(clone: Clone, base: string, edits: Iterable<Edit>): Steps<string> {
  const start = `commit ${DRAFT}\nmark :1\ncommitter needs <needs@localhost> 0 +0000\ndata 0\n`;
  const input = scratchFile(clone, 'edits', start + (base && `from ${base}\n`));
  const descriptor = openSync(input, 'a');
  try {
    for (const [path, bytes] of edits) {
      const command = Buffer.from(bytes ? `M 100644 inline ${path}\ndata ${bytes.length}\n` : `D ${path}\n`);
      writeFileSync(descriptor, bytes ? Buffer.concat([command, bytes]) : command);
    }
    writeFileSync(descriptor, '\ndone\n');
  } finally {
    closeSync(descriptor);
  }
  yield* git(clone, ['fast-import', '--quiet', '--force', '--done'], { input });
  return (yield* git(clone, ['rev-parse', `${DRAFT}^{tree}`])).trim();
}
