import { type NeedsError, orNothing } from '../../domain/errors';
import { mappingIn } from '../../domain/shape/values';
import { shellWord } from '../../domain/text/shell-words';
import { crypto } from '../../system/state/keys';
import { git, tryGit } from './clone';
import type { Clone, Steps } from './commands';
import { type Access, addCommand, KEY_VARIABLE, remoteFault } from './keys';
import { BRANCH_FORMAT, encryptedLayout, HEADER_FILE, type Layout, OLD_LAYOUT, PLAIN_LAYOUT } from './layout';
import { lastVerified, noteVerified, sharedCommit } from './verified';

// What the remote's branch is, and how far it can be believed. Encrypting each record would still let whoever can push
// remove a ruling, or put an old version back. So each commit's message has a MAC of its tree and its parent, and
// records are read only from the newest commit whose MAC is right.

export interface Branch {
  /** The next commit's parent. Empty where the remote has no branch. */
  tip: string;
  /** The commit whose records count. It is the tip, unless somebody without the key has pushed. */
  base: string;
  layout: Layout;
  key?: string;
  /** The commit at which tampering was found. Each later commit repeats it, until the person repairs the branch. */
  tamperedAt?: string | undefined;
}

export type Notice = `${'Tampered' | 'Repaired'}: ${string}`;

const SUBJECT = 'Records';
const WITH_MAC = ['--basic-regexp', '--grep=^HMAC: '];
const MESSAGE = new RegExp(`^${SUBJECT}\n\n(?:((?:Tampered|Repaired): [0-9a-f]+)\n)?HMAC: ([0-9a-f]{64})\n$`);
/** How far below the tip a commit of ours is looked for. */
const MOST_FOREIGN = '--max-count=1000';

interface Commit {
  id: string;
  tree: string;
  parents: string;
  notice: string;
  mac: string | undefined;
}

function macText({ tree, parents, notice }: Pick<Commit, 'tree' | 'parents' | 'notice'>): string {
  return [tree, parents, notice].join('\n');
}

export function* commitOn({ tip, layout }: Branch, tree: string, notice?: Notice): Steps<string> {
  const mac = layout.macOf?.(macText({ tree, parents: tip, notice: notice ?? '' }));
  const message = mac ? `${SUBJECT}\n\n${notice ? `${notice}\n` : ''}HMAC: ${mac}` : SUBJECT;
  return (yield* git(['commit-tree', ...(tip ? ['-p', tip] : []), '-m', message, tree])).trim();
}

function* commitsOf(args: string[]): Steps<Commit[]> {
  const text = yield* git(['rev-list', '--format=%x00%H%x00%T%x00%P%x00%B%x00', ...args]);
  return Array.from(text.matchAll(/\0(\w+)\0(\w+)\0([\w ]*)\0([^\0]*)\0/g), (match) => {
    const [, id = '', tree = '', parents = '', message = ''] = match;
    const [, notice = '', mac] = MESSAGE.exec(message) ?? [];
    return { id, tree, parents, notice, mac };
  });
}

function isAuthentic(commit: Commit, { macOf }: Layout): boolean {
  const { timingSafeEqual } = crypto();
  return !!commit.mac && !!macOf && timingSafeEqual(Buffer.from(commit.mac), Buffer.from(macOf(macText(commit))));
}

/** Whether a forced push has dropped commits that this host saw. A branch that was started afresh shares none. */
function* isRewound(clone: Clone, base: string, layout: Layout): Steps<boolean> {
  const verified = lastVerified(clone);
  if (!verified || verified.commit === base) return false;
  const shared = yield* sharedCommit(verified.commit, base);
  // A clone that was made again has only what is on the branch now.
  if (shared === undefined) return !!(yield* sharedCommit(verified.root, base));
  if (shared === '' || shared === verified.commit) return false;
  // Another host may have found it out already.
  const since = yield* commitsOf([`${shared}..${base}`]);
  return !since.some((commit) => commit.notice !== '' && isAuthentic(commit, layout));
}

/** Nothing where no key opens the branch. */
export function* openEncrypted(clone: Clone, tip: string, keys: readonly string[]): Steps<Branch | undefined> {
  const [newest] = (yield* commitsOf(['--max-count=1', tip])) as [Commit];
  const opened = (commit: Commit): string | undefined => keys.find((key) => isAuthentic(commit, encryptedLayout(key)));
  const base = opened(newest)
    ? newest
    : (yield* commitsOf(['--topo-order', ...WITH_MAC, MOST_FOREIGN, tip])).find(opened);
  const key = base && opened(base);
  if (!key) return undefined;
  const layout = encryptedLayout(key);
  // Commits that were undone again have changed nothing. A merge, though, could pass an old history off as the newest.
  const isIntact =
    base === newest ||
    (base.tree === newest.tree && (yield* git(['rev-list', '--merges', `${base.id}..${tip}`])) === '');
  const isSound = isIntact && !(yield* isRewound(clone, base.id, layout));
  if (isSound) yield* noteVerified(clone, base.id);
  const tamperedAt = /^Tampered: (\w+)/.exec(base.notice)?.[1] ?? (isSound ? undefined : tip);
  return { tip, base: base.id, layout, key, tamperedAt };
}

/** What the branch says of itself. Anybody who can push may have written that. */
function* headerAt(clone: Clone, commit: string): Steps<{ isOld: boolean; encrypted: boolean }> {
  const show = ['cat-file', 'blob', `${commit}:${HEADER_FILE}`];
  const { status, stdout } = yield* tryGit(show);
  // A header that is listed and cannot be read shows a damaged clone, and no old layout.
  if (status !== 0 && (yield* git(['ls-tree', commit, HEADER_FILE])).includes(' blob ')) yield* git(show);
  const { format = 1, encrypted } = mappingIn(orNothing(() => JSON.parse(stdout)));
  if (format === 1 || format === BRANCH_FORMAT) return { isOld: format === 1, encrypted: encrypted === true };
  throw remoteFault(clone, 'has a newer format than this program knows.', 'Upgrade needs on this machine.');
}

const AFRESH = 'delete the branch `needs` there, and run `needs sync --refill` on a machine that has the key';

function lockedOut(clone: Clone, hasKey: boolean): NeedsError {
  const getKey = `Run \`${addCommand(clone)}\` on a machine that has the key. It prints the command for this one, with --key, or set ${KEY_VARIABLE}.`;
  return hasKey
    ? remoteFault(clone, 'does not open with this key.', `${getKey} If no machine's key opens it, ${AFRESH}.`)
    : remoteFault(clone, 'is encrypted, and this host has no key for it.', getKey);
}

export function tamperingAt(clone: Clone, commit: string): NeedsError {
  return remoteFault(
    clone,
    `was changed by somebody without the key, at commit ${commit.slice(0, 12)}. None of that was taken in.`,
    `See who can push there. Then run \`needs sync --refill ${shellWord(clone.target)}\` on a machine that is linked to it.`,
  );
}

/** Whether the branch says that it is encrypted, or ever was: clear text may have been laid on top. */
export function* isEncrypted(clone: Clone, tip: string): Steps<boolean> {
  if ((yield* headerAt(clone, tip)).encrypted) return true;
  return (yield* commitsOf(['--max-count=1', ...WITH_MAC, tip])).length > 0;
}

/** Finds how to read a branch that exists. It throws where this host must not take in what lies there. */
export function* openBranch(clone: Clone, tip: string, { keys, isPlain }: Access): Steps<Branch> {
  const opened = keys.length > 0 ? yield* openEncrypted(clone, tip, keys) : undefined;
  const { isOld, encrypted } = yield* headerAt(clone, opened?.base ?? tip);
  if (opened) return opened;
  if (isPlain ? encrypted : yield* isEncrypted(clone, tip)) throw lockedOut(clone, keys.length > 0);
  if ((keys.length > 0 && !isPlain) || lastVerified(clone)) {
    const hint = `If somebody replaced it, see who can push there, ${AFRESH}. If it never was encrypted, add it with no --key and no ${KEY_VARIABLE}.`;
    throw remoteFault(clone, 'should be encrypted, and is not. Nothing was taken in or pushed.', hint);
  }
  return { tip, base: tip, layout: isOld ? OLD_LAYOUT : PLAIN_LAYOUT };
}

/** The branch that a first push will make. With no key it is plain. */
export function newBranch(key: string | undefined, tip = ''): Branch {
  return { tip, base: '', ...(key ? { layout: encryptedLayout(key), key } : { layout: PLAIN_LAYOUT }) };
}
