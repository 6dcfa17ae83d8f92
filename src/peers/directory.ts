import { accessSync, constants, existsSync, readdirSync, realpathSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { NeedsError, orNothing } from '../domain/errors';
import { shellWord } from '../domain/text/shell-words';
import { watchRecords } from '../store/index/watch';
import { everyFolder, HOSTS } from '../store/kinds/all';
import { Collection, type Unreadable } from '../store/records/collection';
import { assertUsable, type Store, storeAt, storeExists } from '../store/store';
import type { Step } from '../store/sync/reconcile';
import { syncFiles, syncPair, unequalFiles } from '../store/sync/sync';
import { ourFolder } from '../system/files/places';
import { hasFolder, listFolder, pathOf, SAFE_NAME, safeName } from '../system/files/rooted-files';
import { rest } from '../system/sleep';
import { LIVE_FOR_MS, readPeerNote } from '../system/state/peer-notes';
import { EMPTIED, type Link, type Local, type Peer, type PeerState } from './peer';

function hasRecords(root: string): boolean {
  return readdirSync(root).some((name) => !name.startsWith('.') && name !== 'lost+found');
}

/** The store at `root`, or nothing where that is our own: one config may serve every machine. */
export function openFolder(
  { store, env }: Pick<Local, 'store' | 'env'>,
  root: string,
  refill = false,
): Store | undefined {
  if (root === store.root) return undefined;
  if (!existsSync(root)) {
    throw new NeedsError('fault', `The peer ${root} is missing.`, 'Mount it, or create the directory if it is new.');
  }
  if (existsSync(store.root) && realpathSync(root) === realpathSync(store.root)) return undefined;
  const peer = storeAt(root, store.host, ourFolder(env, 'CACHE'), true);
  assertUsable(peer);
  const note = readPeerNote(env, store.root, root);
  if (!refill && (note?.heldStore || note?.writers.length) && !hasRecords(root)) {
    const hint = `Mount it. If it was emptied on purpose, run \`needs sync --refill ${shellWord(root)}\`.`;
    throw new NeedsError('fault', `The peer ${root} ${EMPTIED}, as a mount point is when its disk is gone.`, hint);
  }
  if (storeExists(peer)) return peer;
  throw notAStore(root);
}

export function notAStore(root: string): NeedsError {
  return new NeedsError('fault', `${root} is neither a store nor empty.`, 'Name a store, or an empty directory.');
}

/** The hosts that work in a store's own folder. For a folder that only passes records on, those whose records it has. */
function hostsAt(peer: Store): string[] {
  const writers = listFolder(peer, 'events').filter((name) => SAFE_NAME.test(name));
  if (writers.length > 0) return writers;
  return new Collection(peer, HOSTS).records().flatMap(({ host }) => (host === peer.host ? [] : safeName(host)));
}

export function stateOfFolder(peer: Store): PeerState {
  return {
    writers: orNothing(() => hostsAt(peer)) ?? [],
    hasRecords: orNothing(() => hasRecords(peer.root)) ?? false,
  };
}

/** A store in a folder of this machine, such as a mounted disk. */
export function directoryPeer(root: string): Peer {
  const syncOnce = (local: Local): PeerState | undefined => {
    const peer = openFolder(local, root, local.refill);
    if (!peer) return undefined;
    local.mergeWith(peer);
    return stateOfFolder(peer);
  };
  const stayLive = async (link: Link): Promise<void> => {
    const peer = openFolder(link, root);
    if (peer) return keepFolderLive(link, peer, () => stateOfFolder(openFolder(link, root) ?? peer));
    // Our own store, under another path, is always in step.
    for (; !link.signal.aborted; await rest(LIVE_FOR_MS / 5, link.signal))
      link.inStep({ writers: [], hasRecords: false });
  };
  return { syncOnce, stayLive };
}

/** With no change, the folder is checked this often: it may have been unmounted. */
const CHECK_EVERY_MS = 5000;
/** The link's other peers, and its signals, get a turn after this many files. */
const FILES_A_TURN = 100;

/** A watcher reports nothing from a folder that it may not read, which would look as if nothing had changed. */
function assertReadable(peer: Store): void {
  for (const { folder } of everyFolder(peer)) {
    if (hasFolder(peer, folder)) accessSync(pathOf(peer, folder), constants.R_OK | constants.X_OK);
  }
}

/**
 * Keeps a store in a folder in step: one whole sync, and after that only the files that change on either side.
 * `check` throws where the folder must not be written to.
 */
async function keepFolderLive(link: Link, peer: Store, check: () => PeerState): Promise<void> {
  const changed = new Set<string>();
  const unreadable = new Map<string, Unreadable>();
  let lookNow = (): void => {};
  const onChange = (files: readonly string[]): void => {
    for (const file of files) changed.add(file);
    lookNow();
  };
  const merge = (files?: string[]): void =>
    link.merge(({ store, options }) => {
      const onStep = (step: Step): void => {
        if (step.action === 'unreadable' && step.root === peer.root) unreadable.set(step.file, step);
        options.onStep(step);
      };
      if (files) syncFiles(store, peer, files, { onStep });
      else syncPair(store, peer, { onStep });
    });
  const mergeInTurns = async (files: string[]): Promise<void> => {
    for (let at = 0; at < files.length && !link.signal.aborted; at += FILES_A_TURN) {
      if (at > 0) await nextTurn();
      check();
      merge(files.slice(at, at + FILES_A_TURN));
    }
  };
  const stops = [link.onChange(onChange), watchRecords(peer, onChange, { withStrays: true })];
  const timer = setInterval(() => lookNow(), CHECK_EVERY_MS);
  link.signal.addEventListener('abort', () => lookNow());
  try {
    await mergeInTurns(unequalFiles(link.store, peer));
    changed.clear();
    if (!link.signal.aborted) merge();
    while (!link.signal.aborted) {
      assertReadable(peer);
      link.inStep({ ...check(), unreadable: [...unreadable.values()] });
      if (changed.size > 0) await nextTurn();
      else {
        await new Promise<void>((resolve) => {
          lookNow = resolve;
        });
      }
      if (changed.size === 0) continue;
      const files = [...changed, ...unreadable.keys()];
      changed.clear();
      unreadable.clear();
      await mergeInTurns(files);
    }
  } finally {
    clearInterval(timer);
    for (const stop of stops) stop();
  }
}
