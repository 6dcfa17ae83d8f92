import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { errnoOf, messageOf, NeedsError, orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { MINUTE, SECOND } from '../../domain/time';
import { uniqueWord } from '../../system/files/atomic-write';
import { MOST_RECORD_BYTES } from '../../system/files/rooted-files';
import { blobIdOf } from '../../system/programs/git';
import type { RunResult } from '../../system/programs/run';
import { tryProcessLock } from '../../system/state/folder';
import { assertNotStuck, HUNG_AFTER_MS, hungPeer } from '../hung';
import { type Local, mayBeOnMount } from '../peer';
import { refusalIn } from '../ssh/unattended';
import type { Clone, GitStep, Steps } from './commands';
import { keptSettings, ourEnvironment, personsEnvironment } from './environment';
import { remoteAt, remoteFault } from './keys';

// The private clone: a bare repository in the cache, worked by git's plumbing. Nothing of the remote's is checked out.

const BRANCH = 'refs/heads/needs';
const FETCHED = 'refs/remotes/peer/needs';
const DRAFT = 'refs/needs/draft';
const SCRATCH = 'scratch';
const ANSWERS_WITHIN_MS = 18 * SECOND;
const TRANSFERS_WITHIN_MS = 10 * MINUTE;
/** Beside the record, a blob contains its name, a nonce and a tag. */
const MOST_BLOB_BYTES = MOST_RECORD_BYTES + 1024;

export function cloneFor(target: string, { store, env }: Pick<Local, 'store' | 'env'>): Clone {
  const folder = join(store.cache, 'git', fingerprint(target));
  return { ...remoteAt(target, env), folder, gitFolder: `${folder}/clone.git` };
}

/** Git's own words, without its hints and its meters of progress. */
function causeOf({ stderr, error }: RunResult): string {
  if (error?.message.includes('ENOENT')) return 'git is not installed';
  if (error?.message.includes('ETIMEDOUT')) return 'it did not answer in time';
  const noise = /^hint:|^(?:remote: )?(?:\w+ (?:objects|deltas):|Total \d|Delta compression|\s*$)/;
  const said = (stderr ?? '').split(/[\r\n]/).filter((line) => !noise.test(line));
  return said.slice(0, 3).join(' ').replace(/ +/g, ' ') || (error?.message ?? 'git gave no cause');
}

export function failure(clone: Clone, result: RunResult): NeedsError {
  if (mayBeOnMount(clone.target) && result.error?.message.includes('ETIMEDOUT')) return hungPeer(clone.target);
  const hint = 'See that `git ls-remote URL` and a push work here with no prompt.';
  return remoteFault(clone, `failed: ${causeOf(result)}`, hint);
}

export function* tryGit(args: string[], options: Partial<GitStep> = {}): Steps<RunResult> {
  return yield { git: args, timeoutMs: TRANSFERS_WITHIN_MS, ...options };
}

/** Thrown where the clone must be made again. `lasting` is the error to give where a new one fails too. */
class Damage extends Error {
  constructor(
    cause: string,
    readonly lasting?: NeedsError,
  ) {
    super(cause);
  }
}

/** For work inside the clone, which fails only if the clone is damaged. */
export function* git(args: string[], options: Partial<GitStep> = {}): Steps<string> {
  const result = yield* tryGit(args, options);
  if (result.status === 0) return result.stdout;
  throw new Damage(causeOf(result));
}

/** For a git that needs no repository, and so must not stumble over ours. */
const NO_REPOSITORY = { GIT_DIR: '/dev/null' };

/** Runs a git that talks to the remote. `last` follows the URL. */
function* reach(clone: Clone, command: string, flags: string[], last: string): Steps<RunResult> {
  assertNotStuck(clone.env, clone.target);
  if (!clone.settings) {
    const env = { ...personsEnvironment(clone.env), ...NO_REPOSITORY };
    const listed = yield* tryGit(['config', '--list', '-z'], { env, timeoutMs: ANSWERS_WITHIN_MS });
    if (listed.status !== 0)
      throw new NeedsError('fault', `git does not run here: ${causeOf(listed)}`, 'See that `git config --list` works.');
    clone.settings = keptSettings(listed.stdout);
  }
  const [isLook, isLocal] = [command === 'ls-remote', mayBeOnMount(clone.target)];
  const timeoutMs = isLook ? (isLocal ? HUNG_AFTER_MS : ANSWERS_WITHIN_MS) : TRANSFERS_WITHIN_MS;
  const silentMs = isLocal ? HUNG_AFTER_MS : timeoutMs;
  function* attempt(viaMaster: boolean): Steps<RunResult> {
    const env = { ...ourEnvironment(clone.env, clone.settings, viaMaster), ...(isLook && NO_REPOSITORY) };
    // Git hides our settings from a remote on this machine, which needs `safe.directory` where it is another user's.
    const server = command === 'push' ? 'receive-pack' : 'upload-pack';
    const serve = isLocal ? [`--${server}=GIT_CONFIG_COUNT=${clone.settings?.length} git-${server}`] : [];
    return yield* tryGit([command, ...flags, ...serve, '--', clone.url, last], { env, timeoutMs, silentMs });
  }
  const result = yield* attempt(false);
  return result.status !== 0 && refusalIn(result.stderr ?? '') ? yield* attempt(true) : result;
}

/** Takes a lock among this machine's processes, and gives the function that releases it. */
export function* lock(clone: Clone, path: string): Steps<() => void> {
  // A lock is a folder. A file in its place would never lapse.
  orNothing(() => unlinkSync(path));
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

/** All that makes an empty repository, by the remote's kind of hash. `git init` would add the person's defaults. */
const HEAD = `ref: ${BRANCH}\n`;
const CONFIGS = {
  sha1: '[core]\nrepositoryformatversion = 0\nbare = true\n',
  sha256: '[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\nobjectformat = sha256\n',
};
type Hash = keyof typeof CONFIGS;
const OTHER_HASH = /mismatched algorithms|this repository's hash algorithm/;
/** These would change what git takes the history to be. */
const FOREIGN = /\/(?:shallow|commondir|grafts|alternates|replace)$/;

/** Gives the kind of hash, and nothing where the clone is not as we made it. It clears the locks that a kill has left. */
function hashOfSound({ folder, gitFolder }: Clone): Hash | undefined {
  for (const entry of readdirSync(gitFolder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (FOREIGN.test(path) || !(entry.isFile() || entry.isDirectory())) return undefined;
    if (path.endsWith('.lock')) rmSync(path);
  }
  rmSync(join(folder, SCRATCH), { recursive: true, force: true });
  const [head, config] = ['HEAD', 'config'].map((file) => readFileSync(`${gitFolder}/${file}`, 'utf8'));
  return head === HEAD ? (['sha1', 'sha256'] as const).find((hash) => CONFIGS[hash] === config) : undefined;
}

/** The mirror goes with the clone. The old folder is first moved away, as a part of it may be impossible to remove. */
function makeAgain({ folder, gitFolder }: Clone, hash: Hash): Hash {
  const old = `${folder}.${uniqueWord()}`;
  orNothing(() => renameSync(folder, old));
  orNothing(() => rmSync(old, { recursive: true, force: true }));
  for (const name of ['objects', 'refs']) mkdirSync(`${gitFolder}/${name}`, { recursive: true, mode: 0o700 });
  writeFileSync(`${gitFolder}/config`, CONFIGS[hash]);
  writeFileSync(`${gitFolder}/HEAD`, HEAD);
  return hash;
}

/** Runs `work` as the only user of the clone. Where it meets damage there, it runs again with a new clone. */
export function* withClone<T>(clone: Clone, work: () => Steps<T>): Steps<T> {
  const release = yield* lock(clone, `${clone.folder}.lock`);
  const isDamage = (error: unknown): boolean => error instanceof Damage || messageOf(error).includes(clone.folder);
  let hash: Hash = 'sha1';
  try {
    try {
      hash = orNothing(() => hashOfSound(clone)) ?? makeAgain(clone, hash);
      return yield* work();
    } catch (error) {
      if (!isDamage(error)) throw error;
      const other = hash === 'sha1' ? 'sha256' : 'sha1';
      makeAgain(clone, OTHER_HASH.test(messageOf(error)) ? other : hash);
      return yield* work();
    }
  } catch (error) {
    if (!isDamage(error)) throw error;
    const message = `The clone in ${clone.folder} cannot be used, even when it is made again: ${messageOf(error)}`;
    throw (error as Damage).lasting ?? new NeedsError('fault', message, 'Check that disk. Nothing is lost.');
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
  const result = yield* reach(clone, 'ls-remote', [], BRANCH);
  if (result.status !== 0) throw failure(clone, result);
  const lines = result.stdout.split('\n');
  return lines.find((line) => line.endsWith(`\t${BRANCH}`))?.split('\t')[0] ?? '';
}

function* commitAt(ref: string): Steps<string> {
  return (yield* git(['for-each-ref', '--format=%(objectname)', ref])).trim();
}

/** As `remoteTip`, and the clone then has that commit. */
export function* fetchTip(clone: Clone): Steps<string> {
  const tip = yield* remoteTip(clone);
  if (tip === '' || tip === (yield* commitAt(FETCHED))) return tip;
  const result = yield* reach(clone, 'fetch', ['--progress', '--no-tags'], `+${BRANCH}:${FETCHED}`);
  if (result.status === 0) return yield* commitAt(FETCHED);
  // The remote has just answered, so the fault may well be the clone's.
  throw result.error ? failure(clone, result) : new Damage(result.stderr, failure(clone, result));
}

/** Never forced, so it fails where the branch has moved since the commit's parent. */
export function* pushCommit(clone: Clone, commit: string): Steps<RunResult> {
  const result = yield* reach(clone, 'push', ['--progress'], `${commit}:${BRANCH}`);
  if (result.status === 0) {
    yield* git(['update-ref', FETCHED, commit]);
    yield* git(['gc', '--auto', '--quiet']);
  } else if (OTHER_HASH.test(result.stderr ?? '')) throw new Damage(result.stderr, failure(clone, result));
  else if (!result.error && !/\[rejected\]|declined|cannot lock ref/.test(result.stderr))
    yield* git(['fsck', '--no-dangling']);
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
export function* changesBetween(from: string, to: string): Steps<Change[]> {
  if (from === to) return [];
  const start = from || (yield* git(['mktree'])).trim();
  return changesIn(yield* git([...DIFF, start, to]));
}

/** Each removal of a file by a commit after `from`. */
export function* removalsBetween(clone: Clone, from: string, to: string): Steps<Change[]> {
  const input = scratchFile(clone, 'commits', yield* git(['rev-list', `${from}..${to}`]));
  return changesIn(yield* git([...DIFF, '--stdin', '--no-commit-id', '--diff-filter=D'], { input }));
}

/** An entry whose blob is missing has no `bytes`, and one that is no blob or too large for a record has `null`. */
export type ReadEntry = Entry & { bytes: Buffer | null | undefined };

/** Reads what `git cat-file --batch` wrote, one blob at a time. */
function* blobsIn(file: string, entries: readonly Entry[]): Generator<ReadEntry> {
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
      if (!type && !entry.blob.includes(':')) throw new Damage(`it lacks the object ${entry.blob}`);
      position += line.length;
      const isRecord = type === 'blob' && Number(size) <= MOST_BLOB_BYTES;
      const bytes = isRecord ? read(position, Number(size)) : type ? null : undefined;
      // Git does not check that what it reads is what the id stands for.
      if (bytes && !line.startsWith(blobIdOf(bytes, line.indexOf(' ') > 40 ? 'sha256' : 'sha1')))
        throw new Damage(`its object ${entry.blob} has changed`);
      yield { ...entry, bytes };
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
  yield* git(['cat-file', '--batch', '--buffer'], { input, output });
  return blobsIn(output, entries);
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
  yield* git(['fast-import', '--quiet', '--force', '--done'], { input });
  return (yield* git(['rev-parse', `${DRAFT}^{tree}`])).trim();
}
