import type { Unreadable } from '../store/records/collection';
import { NeedReader } from '../store/records/need-reader';
import type { Store } from '../store/store';
import type { Step } from '../store/sync/reconcile';
import { syncFiles, syncPair } from '../store/sync/sync';
import { watchRecords } from '../store/sync/watch-records';
import type { Link, PeerState } from './peer';

/** With no change, the folder is checked this often: it may have been unmounted. */
const CHECK_EVERY_MS = 5000;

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
      else syncPair(new NeedReader(store), peer, { onStep });
    });
  const stops = [link.onChange(onChange), watchRecords(peer, onChange, { withStrays: true })];
  const timer = setInterval(() => wake(), CHECK_EVERY_MS);
  link.signal.addEventListener('abort', () => wake());
  try {
    merge();
    while (!link.signal.aborted) {
      link.inStep({ ...check(), unreadable: [...unreadable.values()] });
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
      if (changed.size === 0) continue;
      check();
      const files = [...changed, ...unreadable.keys()];
      changed.clear();
      unreadable.clear();
      merge(files);
    }
  } finally {
    clearInterval(timer);
    for (const stop of stops) stop();
  }
}
