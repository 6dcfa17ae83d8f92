import { accessSync, constants } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { hasFolder, pathOf } from '../store/files/read';
import { everyFolder } from '../store/kinds/all';
import type { Unreadable } from '../store/records/collection';
import type { Store } from '../store/store';
import type { Step } from '../store/sync/reconcile';
import { syncFiles, syncPair, unequalFiles } from '../store/sync/sync';
import { watchRecords } from '../store/sync/watch-records';
import type { Link, PeerState } from './peer';

/** With no change, the folder is checked this often: it may have been unmounted. */
const CHECK_EVERY_MS = 5000;
/** The link's other peers, and its signals, get a turn after this many files. */
const FILES_A_TURN = 100;

/** A watch hears nothing from a folder that it may not read, and that must not pass for no change. */
function assertReadable(peer: Store): void {
  for (const { folder } of everyFolder(peer)) {
    if (hasFolder(peer, folder)) accessSync(pathOf(peer, folder), constants.R_OK | constants.X_OK);
  }
}

/**
 * Keeps a store in a folder in step: one whole sync, and after that only the files that change on either side.
 * `check` throws where the folder must not be written to.
 */
export async function keepFolderLive(link: Link, peer: Store, check: () => PeerState): Promise<void> {
  const changed = new Set<string>();
  const unreadable = new Map<string, Unreadable>();
  let wake = (): void => {};
  const onChange = (files: readonly string[]): void => {
    for (const file of files) changed.add(file);
    wake();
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
  const timer = setInterval(() => wake(), CHECK_EVERY_MS);
  link.signal.addEventListener('abort', () => wake());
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
          wake = resolve;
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
