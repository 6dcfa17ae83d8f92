import { messageOf } from '../../domain/errors';
import type { Local } from '../../peers/peer';
import { liveNeedsAmong } from '../../store/index/needs';
import { watchRecords } from '../../store/index/watch';
import { DIALOGS, NEEDS, REPLIES, RULINGS, SIGNED, SUBSTATES } from '../../store/kinds/all';
import { SESSIONS } from '../../store/kinds/sessions';
import type { Unreadable } from '../../store/records/collection';
import { assertUsable, type Store } from '../../store/store';
import type { Step } from '../../store/sync/reconcile';
import { syncPair } from '../../store/sync/sync';
import { logError } from '../../system/state/logs';
import type { Context } from '../context/context';
import { promptNotices } from '../context/jobs';
import { announce } from '../events/events';
import { passOn } from '../sync/sync';

/** Long enough for a merge and the file events of its writes to count as one arrival. */
const GATHER_MS = 15;
/** A busy session writes its record many times a second, and each prompt for notices starts a process. */
const GATHER_WAITS_MS = 2000;

function isIn(kinds: readonly { folder: string }[], file: string): boolean {
  return kinds.some(({ folder }) => (folder === '' ? !file.includes('/') : file.startsWith(`${folder}/`)));
}

function isForAgents(file: string): boolean {
  return isIn([NEEDS, RULINGS, REPLIES, SIGNED, SUBSTATES], file);
}

/** Passes what has arrived in the store on to the agents and the person here, as `sync` does when it ends. */
class Arrivals {
  private readonly files = new Set<string>();
  private forAgents: NodeJS.Timeout | undefined;
  private forWaits: NodeJS.Timeout | undefined;

  constructor(private readonly context: () => Context) {}

  add(file: string): void {
    if (isForAgents(file)) {
      this.files.add(file);
      this.forAgents ??= setTimeout(() => this.tellAgents(), GATHER_MS);
    } else if (isIn([SESSIONS, DIALOGS], file)) {
      this.forWaits ??= setTimeout(() => this.tellOfWaits(), GATHER_WAITS_MS);
    }
  }

  /** Passes on at once whatever is still being gathered. */
  flush(): void {
    if (this.forAgents) this.tellAgents();
    if (this.forWaits) this.tellOfWaits();
  }

  private tellAgents(): void {
    clearTimeout(this.forAgents);
    this.forAgents = undefined;
    const ofNeeds = [...this.files].filter((file) => isIn([NEEDS, RULINGS], file));
    this.files.clear();
    this.attempt((context) => passOn(context, liveNeedsAmong(context.store, ofNeeds, context.now())));
  }

  private tellOfWaits(): void {
    clearTimeout(this.forWaits);
    this.forWaits = undefined;
    this.attempt(promptNotices);
  }

  /** The records are in the store already, and `tick` makes up for a failure here. */
  private attempt(work: (context: Context) => void): void {
    const context = this.context();
    try {
      work(context);
    } catch (error) {
      logError(context.env, 'wake', messageOf(error));
    }
  }
}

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
