import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { NeedsError, orNothing } from '../../domain/errors';
import { redact } from '../../domain/text/secrets';
import { MINUTE, SECOND } from '../../domain/time';
import { tryProcessLock } from '../../system/process-lock';
import type { RunResult } from '../../system/programs';
import type { Place, Steps } from './commands';
import { canWait, mayBeHeartbeat } from './heartbeats';

// The private clone is only a copy of the remote's branch, and the store holds everything. So each try starts from the
// remote's tip, merges by our own rules, and adds one commit to that tip. Git never merges, and nothing is forced.

const BRANCH = 'refs/heads/needs';
const FETCHED = 'refs/remotes/peer/needs';
const MOST_TRIES = 8;
const ANSWERS_WITHIN_MS = 18 * SECOND;
const TRANSFERS_WITHIN_MS = 10 * MINUTE;

export interface Clone extends Place {
  url: string;
}

function failure({ url }: Clone, { stderr, error }: RunResult): NeedsError {
  const said = (stderr ?? '').split('\n').filter((line) => line.trim() !== '' && !line.startsWith('hint:'));
  const cause = error?.message.includes('ENOENT')
    ? 'git is not installed'
    : error?.message.includes('ETIMEDOUT')
      ? 'it did not answer in time'
      : said.slice(0, 3).join(' ');
  const hint = 'See that `git ls-remote URL` and a push work here with no prompt.';
  return new NeedsError('fault', redact(`The git remote ${url} failed: ${cause}`), hint);
}

function* git(clone: Clone, args: string[], timeoutMs = TRANSFERS_WITHIN_MS): Steps<string> {
  const result = yield { git: args, timeoutMs };
  if (result.status !== 0) throw failure(clone, result);
  return result.stdout;
}

/** The remote's newest commit of ours; empty where it has none. */
export function* remoteTip(clone: Clone): Steps<string> {
  mkdirSync(clone.folder, { recursive: true, mode: 0o700 });
  const lines = (yield* git(clone, ['ls-remote', '--', clone.url, BRANCH], ANSWERS_WITHIN_MS)).split('\n');
  return lines.find((line) => line.endsWith(`\t${BRANCH}`))?.split('\t')[0] ?? '';
}

function discard({ folder }: Clone): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Makes the clone's files those of the remote's tip, whatever a killed run has left. */
function* checkOut(clone: Clone, tip: string): Steps<void> {
  const attributes = `${clone.folder}/.git/info/attributes`;
  if (tip === '' || !existsSync(attributes)) {
    discard(clone);
    yield* git(clone, ['init', '--quiet', '--template=']);
    mkdirSync(`${clone.folder}/.git/info`, { recursive: true });
    writeFileSync(attributes, '* -text -filter -ident -working-tree-encoding\n');
  }
  if (tip === '') return;
  const isHere = (yield { git: ['cat-file', '-e', tip], timeoutMs: ANSWERS_WITHIN_MS }).status === 0;
  if (!isHere) yield* git(clone, ['fetch', '--quiet', '--no-tags', '--', clone.url, `+${BRANCH}:${FETCHED}`]);
  try {
    yield* git(clone, ['reset', '--quiet', '--hard', tip]);
    yield* git(clone, ['clean', '--quiet', '-fdx']);
  } catch (error) {
    discard(clone);
    throw error;
  }
}

function* hasNews(clone: Clone): Steps<boolean> {
  yield* git(clone, ['add', '--all', '--force']);
  const files = (yield* git(clone, ['diff', '--cached', '--name-only', '--no-renames', '-z']))
    .split('\0')
    .filter(Boolean);
  if (!files.every(mayBeHeartbeat)) return true;
  for (const file of files) {
    const pushed = yield { git: ['cat-file', 'blob', `HEAD:${file}`], timeoutMs: ANSWERS_WITHIN_MS };
    const present = orNothing(() => readFileSync(`${clone.folder}/${file}`, 'utf8')) ?? '';
    if (!canWait(file, pushed.stdout, present, Date.now())) return true;
  }
  return false;
}

function* locked(clone: Clone): Steps<() => void> {
  for (const start = performance.now(); performance.now() - start < MINUTE; yield { pauseMs: 100 }) {
    const release = tryProcessLock(`${clone.folder}.lock`, clone.env);
    if (!release) continue;
    // No git of ours runs here now, so any lock of git's own was left by a kill.
    const names = orNothing(() => readdirSync(`${clone.folder}/.git`, { recursive: true, encoding: 'utf8' })) ?? [];
    for (const name of names.filter((each) => each.endsWith('.lock'))) rmSync(`${clone.folder}/.git/${name}`);
    return release;
  }
  throw new NeedsError('fault', `Another sync with ${redact(clone.url)} is still running.`, 'Try again.');
}

/** One sync. `merge` merges the store with the clone's files. It gives the remote's tip afterwards. */
export function* exchange(clone: Clone, merge: (isEmpty: boolean) => void, isDryRun = false): Steps<string> {
  const release = yield* locked(clone);
  try {
    let tip = yield* remoteTip(clone);
    for (let tries = 1; ; tries++) {
      yield* checkOut(clone, tip);
      merge(tip === '');
      if (isDryRun || !(yield* hasNews(clone))) return tip;
      yield* git(clone, ['commit', '--quiet', '--no-verify', '--message', `Records from ${clone.host}`]);
      const pushed = yield {
        git: ['push', '--quiet', '--', clone.url, `HEAD:${BRANCH}`],
        timeoutMs: TRANSFERS_WITHIN_MS,
      };
      if (pushed.status === 0) return (yield* git(clone, ['rev-parse', 'HEAD'])).trim();
      yield { pauseMs: Math.random() * 200 * tries };
      const before = tip;
      tip = yield* remoteTip(clone);
      // Only a race is worth another try, and in a race the tip has moved.
      if (tip === before || tries === MOST_TRIES) throw failure(clone, pushed);
    }
  } finally {
    release();
  }
}
