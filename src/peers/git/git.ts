import { orNothing } from '../../domain/errors';
import { GIT_HEARTBEAT } from '../../domain/sessions/rows';
import { mappingIn } from '../../domain/shape/values';
import { millis, SECOND } from '../../domain/time';
import { HOSTS, LINES, LOOKS, MACHINES, POPS, SEEN, TALLIES } from '../../store/kinds/all';
import { SESSIONS } from '../../store/kinds/sessions';
import { rest } from '../../system/sleep';
import { readPeerNote } from '../../system/state/notes';
import { emptiedPeer, stateOfFolder } from '../directory';
import type { Link, Local, PeerState } from '../peer';
import { type Branch, type Notice, newBranch, openBranch, tamperingAt } from './branch';
import { cloneFor, fetchTip, readBlobs, remoteTip } from './clone';
import { blockOn, type Clone, type Steps, waitOn } from './commands';
import { type Access, accessTo, addCommand, KEY_VARIABLE, remoteFault } from './keys';
import { OLD_LAYOUT, PLAIN_LAYOUT } from './layout';
import { Mirror } from './mirror';
import { type Attempt, assertNotRefused, push, retrying } from './push';

/** The remote is asked this often. */
const POLL_MS = 5 * SECOND;
const PRESSING_MS = SECOND / 2;

/** Syncs with a branch of a git remote, by way of a private clone in the cache. */
export function syncGit(target: string, local: Local): PeerState {
  const clone = cloneFor(target, local);
  return blockOn(clone, exchange(clone, local)).state;
}

/** As `syncGit`, but it never waits for a git that a mount holds. */
export async function syncGitWaiting(target: string, local: Local): Promise<PeerState> {
  const clone = cloneFor(target, local);
  return (await waitOn(clone, exchange(clone, local), new AbortController().signal)).state;
}

export async function keepGitLive(target: string, link: Link): Promise<void> {
  const clone = cloneFor(target, link);
  const { signal } = link;
  let [hasChanged, mustHurry] = [true, false];
  let last: Exchanged | undefined;
  let slotAt = Number.POSITIVE_INFINITY;
  const beginMerge: Local['beginMerge'] = () => {
    [hasChanged, mustHurry] = [false, false];
    return link.beginMerge();
  };
  link.onChange((files) => {
    hasChanged = true;
    mustHurry ||= files.some(isPressing);
  });
  while (!signal.aborted) {
    const hasWork = hasChanged || performance.now() >= slotAt;
    if (!last || hasWork || last.tip !== (await waitOn(clone, remoteTip(clone), signal))) {
      last = await waitOn(clone, exchange(clone, { ...link, beginMerge, isLink: true }), signal);
      slotAt = performance.now() + (last.delayMs ?? Number.POSITIVE_INFINITY);
    }
    // An ask or a ruling may have been written while git ran.
    link.inStep(mustHurry ? { ...last.state, isBehind: true } : last.state);
    const nextAt = Math.min(performance.now() + POLL_MS, slotAt);
    do await rest(PRESSING_MS, signal);
    while (!mustHurry && !signal.aborted && performance.now() < nextAt);
  }
}

// One sync. The store has everything, and the clone and the mirror are only copies of the remote's branch. So each try
// starts from the remote's tip, merges by our own rules, and adds one commit. Git never merges, and nothing is forced.

/** Who syncs: a single command, or the link. */
type Syncer = Local & { isLink?: boolean };

interface Exchanged extends Attempt {
  /** The remote's tip afterwards. */
  tip: string;
  state: PeerState;
}

function emptyBranch(clone: Clone, { store, refill }: Syncer, { keys, isPlain }: Access): Branch {
  if (!isPlain && keys.length === 0) {
    const hint = `Run \`${addCommand(clone)}\`, which makes a key. If another machine has one, pass it with --key, or set ${KEY_VARIABLE}.`;
    throw remoteFault(clone, 'is empty, and this host has no key for it. Nothing was pushed.', hint);
  }
  if (!refill && readPeerNote(clone.env, store.root, clone.target)?.heldStore)
    throw emptiedPeer(clone.target, 'If its branch was removed');
  return newBranch(isPlain ? undefined : keys[0]);
}

/** Clear text goes only where the person has said `--plain` on this host. */
function assertMayPush(clone: Clone, { layout }: Branch, { isPlain }: Access): void {
  const add = addCommand(clone);
  if (layout === OLD_LAYOUT) {
    const hint = 'Run it on one machine. It prints the command for the others.';
    throw remoteFault(clone, `is not encrypted, so it was read and nothing is pushed. \`${add}\` encrypts it.`, hint);
  }
  if (layout === PLAIN_LAYOUT && !isPlain) {
    const hint = `If you set it up so, run \`${add} --plain\` here too.`;
    throw remoteFault(clone, 'is not encrypted, so it was read and nothing is pushed.', hint);
  }
}

function* tryOnce(clone: Clone, syncer: Syncer, access: Access): Steps<Exchanged & Pick<Branch, 'tamperedAt'>> {
  const tip = yield* fetchTip(clone);
  const branch = tip === '' ? emptyBranch(clone, syncer, access) : yield* openBranch(clone, tip, access);
  const { tamperedAt } = branch;
  const mirror = new Mirror(clone, branch, syncer.store.host);
  const incoming = yield* mirror.fetch();
  const options = syncer.beginMerge();
  const { dryRun, onStep } = options;
  mirror.merge(syncer.store, options, incoming);
  const tellSent = (): void => {
    for (const file of mirror.outgoing) onStep({ action: 'write', root: mirror.store.root, file });
  };
  assertMayPush(clone, branch, access);
  const state = { ...stateOfFolder(mirror.store), hasRecords: tip !== '' };
  if (dryRun) tellSent();
  const isRepair = syncer.refill === true && tamperedAt !== undefined;
  const isBehind = !dryRun && (tip === '' || (yield* hasNews(clone, branch, mirror)));
  const hasExpired = mirror.state.edited.length > mirror.outgoing.size;
  if (dryRun || !(isBehind || isRepair || hasExpired)) return { tip, state, tamperedAt };

  const notice: Notice | undefined = tamperedAt ? `${isRepair ? 'Repaired' : 'Tampered'}: ${tamperedAt}` : undefined;
  const isUnhurried = syncer.isLink === true && ![...mirror.outgoing].some(isPressing);
  const edits = mirror.edits(mirror.state.edited, branch);
  const { commit, ...attempt } = yield* push(clone, { branch, edits, notice, isUnhurried });
  if (commit) {
    mirror.pushed(commit, branch.layout);
    tellSent();
    return { tip: commit, state: { ...state, hasRecords: true }, tamperedAt: isRepair ? undefined : tamperedAt };
  }
  // Nobody waits for a slot just to remove expired records.
  return isBehind || isRepair
    ? { ...attempt, tip, state: { ...state, isBehind }, tamperedAt }
    : { tip, state, tamperedAt };
}

/** Merges both ways. Where it gives a result, the remote's records have been read just now. */
function* exchange(clone: Clone, syncer: Syncer): Steps<Exchanged> {
  const access = accessTo(clone);
  const { tamperedAt, ...result } = yield* retrying(clone, () => tryOnce(clone, syncer, access), syncer.onWait);
  // Tampering is reported after the merge, so that asks and rulings still travel. The sync fails, as a ruling may have
  // been dropped.
  if (tamperedAt) throw tamperingAt(clone, tamperedAt);
  if (result.delayMs) assertNotRefused(clone);
  return result;
}

/** Whether somebody may be waiting for this record. Busy agents write these kinds all the time, and they can wait. */
function isPressing(file: string): boolean {
  return ![SESSIONS, HOSTS, MACHINES, SEEN, LOOKS, LINES, POPS, TALLIES].some(({ folder }) =>
    file.startsWith(`${folder}/`),
  );
}

/** The keys, at any depth, that change every minute or with every status line, while nothing happens that the person must know. */
function restlessKeysOf(file: string): string[] | undefined {
  if (file.startsWith(`${HOSTS.folder}/`)) return ['publishedAt', 'activity'];
  return file.startsWith(`${SESSIONS.folder}/`) ? ['contextUsedPercent', 'cost', 'quota'] : undefined;
}

/** False where all that the merge wrote can wait for the next commit: heartbeats whose pushed versions are recent. */
function* hasNews(clone: Clone, { base, layout }: Branch, mirror: Mirror): Steps<boolean> {
  const files = [...mirror.outgoing];
  if (!files.every(restlessKeysOf)) return true;
  const entries = files.map(layout.pathOf).map((path) => ({ path, blob: `${base}:${path}` }));
  const recordIn = (json: unknown): Record<string, unknown> => mappingIn(orNothing(() => JSON.parse(String(json))));
  for (const { path, bytes } of yield* readBlobs(clone, 'pushed', entries)) {
    const stored = bytes && layout.unpack(path, bytes);
    if (!stored) return true;
    const [pushed, present] = [recordIn(stored.bytes), recordIn(mirror.read(stored.file))];
    const ignored = [...(restlessKeysOf(stored.file) ?? []), 'stamp', 'revision'];
    const content = (record: object): string =>
      JSON.stringify(record, (key, value) => (ignored.includes(key) ? undefined : value));
    const isRecent = Math.abs(Date.now() - millis(String(mappingIn(pushed.stamp).at))) < GIT_HEARTBEAT.every;
    if (!isRecent || content(pushed) !== content(present)) return true;
  }
  return false;
}
