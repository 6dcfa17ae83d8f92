import type { Local } from '../../peers/peer';
import type { Unreadable } from '../../store/records/collection';
import { assertUsable, type Store } from '../../store/store';
import type { Step } from '../../store/sync/reconcile';
import { syncPair } from '../../store/sync/sync';
import { watchRecords } from '../../store/sync/watch-records';
import type { Context } from '../context/context';
import { announce } from '../events/events';
import { Arrivals, isForAgents } from './arrivals';

type Listener = (files: readonly string[]) => void;

/** Shares our store among its live peers. What a merge with one peer writes here is then pushed to the others. */
export class Hub {
  private readonly listeners = new Set<Listener>();
  private readonly arrivals = new Arrivals(() => this.context);
  private stopWatching: (() => void) | undefined;

  /** `context` is replaced when the config changes. */
  constructor(public context: Context) {}

  onChange(listener: Listener): () => void {
    this.stopWatching ??= watchRecords(this.context.store, (files) => this.tell(files));
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Runs a merge with `target`. It adds the peer's files that the merge could not read to `unreadable`. */
  merge<T>(target: string, work: (local: Local) => T, unreadable: Unreadable[] = []): T {
    const { context } = this;
    const { store, env } = context;
    const onStep = (step: Step): void => {
      if (step.action === 'conflict') announce(context, 'sync.conflict', { file: step.file, peer: target });
      else if (step.action === 'write' && step.root === store.root) this.arrivals.add(step.file);
      else if (step.action === 'unreadable' && step.root !== store.root) unreadable.push(step);
    };
    const options = { onStep };
    const mergeWith = (folder: Store): void => syncPair(store, folder, options);
    assertUsable(store);
    return work({ store, env, refill: false, options, mergeWith });
  }

  close(): void {
    this.stopWatching?.();
    this.arrivals.flush();
  }

  private tell(files: readonly string[]): void {
    for (const listener of this.listeners) listener(files);
    // A peer that has our folder mounted writes its rulings here itself, with no merge of ours.
    for (const file of files.filter(isForAgents)) this.arrivals.add(file);
  }
}
