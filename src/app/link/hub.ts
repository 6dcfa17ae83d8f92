import { messageOf } from '../../domain/errors';
import { liveNeedsAmong } from '../../store/index/needs';
import { watchRecords } from '../../store/index/watch';
import { LOOKS, NEEDS, REPLIES, RULINGS, SIGNED, SUBSTATES } from '../../store/kinds/all';
import { SESSIONS } from '../../store/kinds/sessions';
import type { Unreadable } from '../../store/records/collection';
import { assertUsable } from '../../store/store';
import type { Step } from '../../store/sync/reconcile';
import type { SyncOptions } from '../../store/sync/sync';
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

type Listener = (files: readonly string[]) => void;
type Telling = (context: Context) => void;

/**
 * Shares our store among its live peers. What a merge with one peer writes here is then pushed to the others, and
 * passed on to the agents and the person here, as `sync` does when it ends.
 */
export class Hub {
  private readonly listeners = new Set<Listener>();
  private readonly arrived = new Set<string>();
  /** The work that waits for more files to arrive. */
  private readonly gathering = new Map<Telling, NodeJS.Timeout>();
  private stopWatching: (() => void) | undefined;

  /** `context` is replaced when the config changes. */
  constructor(public context: Context) {}

  onChange(listener: Listener, until?: AbortSignal): void {
    this.stopWatching ??= watchRecords(this.context.store, (files) => this.tell(files));
    this.listeners.add(listener);
    until?.addEventListener('abort', () => this.listeners.delete(listener));
  }

  /** Begins a merge with `target`. It adds the peer's files that the merge could not read to `unreadable`. */
  beginMerge(target: string, unreadable: Unreadable[] = []): SyncOptions {
    const { context } = this;
    const { store } = context;
    const onStep = (step: Step): void => {
      if (step.action === 'conflict') announce(context, 'sync.conflict', { file: step.file, peer: target });
      else if (step.action === 'write' && step.root === store.root) this.noteArrival(step.file);
      else if (step.action === 'unreadable' && step.root !== store.root) unreadable.push(step);
    };
    assertUsable(store);
    return { onStep };
  }

  close(): void {
    this.stopWatching?.();
    for (const work of this.gathering.keys()) this.run(work);
  }

  private tell(files: readonly string[]): void {
    for (const listener of this.listeners) listener(files);
    // A peer that has our folder mounted writes its rulings here itself, with no merge of ours.
    for (const file of files.filter(isForAgents)) this.noteArrival(file);
  }

  private noteArrival(file: string): void {
    if (isForAgents(file)) {
      if (isIn([NEEDS, RULINGS], file)) this.arrived.add(file);
      this.gather(this.tellAgents, GATHER_MS);
    } else if (isIn([SESSIONS, LOOKS], file)) this.gather(promptNotices, GATHER_WAITS_MS);
  }

  private readonly tellAgents: Telling = (context) => {
    const files = [...this.arrived];
    this.arrived.clear();
    passOn(context, liveNeedsAmong(context.store, files, context.now()));
  };

  private gather(work: Telling, ms: number): void {
    const timer = this.gathering.get(work) ?? setTimeout(() => this.run(work), ms);
    this.gathering.set(work, timer);
  }

  /** The records are in the store already, and `tick` makes up for a failure here. */
  private run(work: Telling): void {
    clearTimeout(this.gathering.get(work));
    this.gathering.delete(work);
    try {
      work(this.context);
    } catch (error) {
      logError(this.context.env, 'wake', messageOf(error));
    }
  }
}
