import { NeedsError } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { readPeerNote } from '../../system/peer-notes';
import { stateOfFolder } from '../directory';
import type { Local, PeerState } from '../peer';
import { EMPTIED } from '../target';
import { type Branch, type Notice, newBranch, openBranch, tamperingAt } from './branch';
import { type Clone, fetchTip, readBlobs } from './clone';
import type { Steps } from './commands';
import { canWait, isPressing, mayBeHeartbeat } from './heartbeats';
import { type Access, accessTo, addCommand, KEY_VARIABLE, remoteFault } from './keys';
import { OLD_LAYOUT, PLAIN_LAYOUT } from './layout';
import { Mirror } from './mirror';
import { type Attempt, assertNotRefused, push, retrying } from './push';

// One sync. The store holds everything, and the clone and the mirror are only copies of the remote's branch. So each try
// starts from the remote's tip, merges by our own rules, and adds one commit. Git never merges, and nothing is forced.

/** Who syncs: a single command, or the link. */
export interface Syncer extends Pick<Local, 'store' | 'onWait'> {
  refill?: boolean;
  isLink?: boolean;
  merge<T>(work: (local: Local) => T): T;
}

export interface Exchanged extends Attempt {
  /** The remote's tip afterwards. */
  tip: string;
  state: PeerState;
}

function emptyBranch(clone: Clone, { store, refill }: Syncer, { keys, isPlain }: Access): Branch {
  if (!isPlain && keys.length === 0) {
    const hint = `Run \`${addCommand(clone)}\`, which makes a key. If another machine has one, pass it with --key, or set ${KEY_VARIABLE}.`;
    throw remoteFault(clone, 'is empty, and this host has no key for it. Nothing was pushed.', hint);
  }
  if (!refill && readPeerNote(clone.env, store.root, clone.target)?.heldStore) {
    const hint = `If its branch was removed on purpose, run \`needs sync --refill ${shellWord(clone.target)}\`.`;
    throw new NeedsError('fault', `The peer ${clone.target} ${EMPTIED}.`, hint);
  }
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

/** False where all that the merge wrote is heartbeats that can wait. */
function* hasNews(clone: Clone, { base, layout }: Branch, mirror: Mirror): Steps<boolean> {
  const files = [...mirror.outgoing];
  if (!files.every(mayBeHeartbeat)) return true;
  const entries = files.map(layout.pathOf).map((path) => ({ path, blob: `${base}:${path}` }));
  for (const { path, bytes } of yield* readBlobs(clone, 'pushed', entries)) {
    const pushed = bytes && layout.unpack(path, bytes);
    if (!pushed || !canWait(pushed.file, String(pushed.bytes), String(mirror.read(pushed.file)), Date.now()))
      return true;
  }
  return false;
}

function* tryOnce(clone: Clone, syncer: Syncer, access: Access): Steps<Exchanged & Pick<Branch, 'tamperedAt'>> {
  const tip = yield* fetchTip(clone);
  const branch = tip === '' ? emptyBranch(clone, syncer, access) : yield* openBranch(clone, tip, access);
  const { layout, tamperedAt } = branch;
  const mirror = new Mirror(clone, branch, syncer.store.host);
  const incoming = yield* mirror.fetch();
  const { dryRun, onStep } = syncer.merge((local) => {
    mirror.merge(local, incoming);
    return local.options;
  });
  const tellSent = (): void => {
    for (const file of mirror.outgoing) onStep({ action: 'write', root: mirror.store.root, file });
  };
  assertMayPush(clone, branch, access);
  const state = { ...stateOfFolder(mirror.store), holdsRecords: tip !== '' };
  if (dryRun) tellSent();
  const isRepair = syncer.refill === true && tamperedAt !== undefined;
  const isBehind = !dryRun && (tip === '' || (yield* hasNews(clone, branch, mirror)));
  const hasExpired = mirror.edited.length > mirror.outgoing.size;
  if (dryRun || !(isBehind || isRepair || hasExpired)) return { tip, state, tamperedAt };

  const notice: Notice | undefined = tamperedAt ? `${isRepair ? 'Repaired' : 'Tampered'}: ${tamperedAt}` : undefined;
  const isUnhurried = syncer.isLink === true && ![...mirror.outgoing].some(isPressing);
  const edits = mirror.edits(mirror.edited, layout);
  const { commit, ...attempt } = yield* push(clone, { branch, edits, notice, isUnhurried });
  if (commit) {
    mirror.pushed(commit, layout);
    tellSent();
    return { tip: commit, state: { ...state, holdsRecords: true }, tamperedAt: isRepair ? undefined : tamperedAt };
  }
  // Nobody waits for a slot just to remove expired records.
  return isBehind || isRepair
    ? { ...attempt, tip, state: { ...state, isBehind }, tamperedAt }
    : { tip, state, tamperedAt };
}

/** Merges both ways. Where it gives a result, the remote's records have been read just now. */
export function* exchange(clone: Clone, syncer: Syncer): Steps<Exchanged> {
  const access = accessTo(clone);
  const { tamperedAt, ...result } = yield* retrying(clone, () => tryOnce(clone, syncer, access), syncer.onWait);
  // Only now, so that asks and rulings still travel. A forced push may have dropped a ruling, so this is no success.
  if (tamperedAt) throw tamperingAt(clone, tamperedAt);
  if (result.heldMs) assertNotRefused(clone);
  return result;
}
