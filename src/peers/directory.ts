import { accessSync, constants, existsSync, readdirSync, realpathSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { NeedsError, orNothing } from '../domain/errors';
import { shellWord } from '../domain/text/shell-words';
import { watchRecords } from '../store/index/watch';
import { everyFolder, HOSTS } from '../store/kinds/all';
import { Collection, type Unreadable } from '../store/records/collection';
import { assertUsable, type Store, storeAt, storeExists } from '../store/store';
import type { Step } from '../store/sync/reconcile';
import { type SyncOptions, syncFiles, syncPair, unequalFiles } from '../store/sync/sync';
import { ourFolder } from '../system/files/places';
import { hasFolder, listFolder, pathOf, SAFE_NAME, safeName } from '../system/files/rooted-files';
import { rest } from '../system/sleep';
import { readPeerNote } from '../system/state/notes';
import { EMPTIED, type Link, type Local, type PeerState } from './peer';

function hasRecords(root: string): boolean {
  return readdirSync(root).some((name) => !name.startsWith('.') && name !== 'lost+found');
}

/** The store at `root`, or nothing where that is our own: one config may serve every machine. */
export function openFolder({ store, env, refill }: Omit<Local, 'beginMerge'>, root: string): Store | undefined {
  if (root === store.root) return undefined;
  if (!existsSync(root)) {
    throw new NeedsError('fault', `The peer ${root} is missing.`, 'Mount it, or create the directory if it is new.');
  }
  if (existsSync(store.root) && realpathSync(root) === realpathSync(store.root)) return undefined;
  const peer = storeAt(root, store.host, ourFolder(env, 'CACHE'), true);
  assertUsable(peer);
  const note = readPeerNote(env, store.root, root);
  if (!refill && (note?.heldStore || note?.writers.length) && !hasRecords(root))
    throw emptiedPeer(root, 'Mount it. If it was emptied', ', as a mount point is when its disk is gone');
  if (storeExists(peer)) return peer;
  throw notAStore(root);
}

/** `advice` leads up to the command that fills the peer again. */
export function emptiedPeer(target: string, advice: string, detail = ''): NeedsError {
  const hint = `${advice} on purpose, run \`needs sync --refill ${shellWord(target)}\`.`;
  return new NeedsError('fault', `The peer ${target} ${EMPTIED}${detail}.`, hint);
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
    // No sync carries the log of events.
    isWorkedIn: orNothing(() => hasFolder(peer, 'events')),
    hasRecords: orNothing(() => hasRecords(peer.root)) ?? false,
  };
}

/** Syncs with a store in a folder of this machine, such as a mounted disk. */
export function syncFolder(root: string, local: Local): PeerState | undefined {
  const peer = openFolder(local, root);
  if (!peer) return undefined;
  syncPair(local.store, peer, local.beginMerge());
  return stateOfFolder(peer);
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

/** Keeps a store in a folder in step: one whole sync, and after that only the files that change on either side. */
export async function keepFolderLive(root: string, link: Link): Promise<void> {
  const peer = openFolder(link, root);
  if (!peer) {
    // Our own store, under another path, is always in step.
    for (; !link.signal.aborted; await rest(CHECK_EVERY_MS, link.signal))
      link.inStep({ writers: [], hasRecords: false });
    return;
  }
  // It throws where the folder must not be written to.
  const check = (): PeerState => stateOfFolder(openFolder(link, root) ?? peer);
  const changed = new Set<string>();
  const unreadable = new Map<string, Unreadable>();
  let resting = new AbortController();
  const onChange = (files: readonly string[]): void => {
    for (const file of files) changed.add(file);
    resting.abort();
  };
  const beginMerge = (): SyncOptions => {
    const options = link.beginMerge();
    const onStep = (step: Step): void => {
      if (step.action === 'unreadable' && step.root === peer.root) unreadable.set(step.file, step);
      options.onStep(step);
    };
    return { onStep };
  };
  const mergeInTurns = async (files: string[]): Promise<void> => {
    for (let at = 0; at < files.length && !link.signal.aborted; at += FILES_A_TURN) {
      if (at > 0) await nextTurn();
      check();
      syncFiles(link.store, peer, files.slice(at, at + FILES_A_TURN), beginMerge());
    }
  };
  link.onChange(onChange);
  link.signal.addEventListener('abort', watchRecords(peer, onChange, { withStrays: true }));
  link.signal.addEventListener('abort', () => resting.abort());
  await mergeInTurns(unequalFiles(link.store, peer));
  changed.clear();
  if (!link.signal.aborted) syncPair(link.store, peer, beginMerge());
  while (!link.signal.aborted) {
    assertReadable(peer);
    link.inStep({ ...check(), unreadable: [...unreadable.values()] });
    resting = new AbortController();
    await (changed.size > 0 ? nextTurn() : rest(CHECK_EVERY_MS, resting.signal));
    if (changed.size === 0) continue;
    const files = [...changed, ...unreadable.keys()];
    changed.clear();
    unreadable.clear();
    await mergeInTurns(files);
  }
}
