import { existsSync } from 'node:fs';
import type { Unreadable } from '../store/records/collection';
import type { Store } from '../store/store';
import type { SyncOptions } from '../store/sync/sync';
import { expandPath } from '../system/files/places';
import type { Environment } from '../system/programs/run';

// A peer is another copy of the store, and a carrier is the way to it: a directory, ssh or git. A carrier only moves
// files. Merging is `store/sync/`'s work, and noting the outcome and waking agents is `app/sync/`'s.

/** This machine's side of a sync. */
export interface Local {
  store: Store;
  env: Environment;
  /** Fill a peer that had a store and is now empty, or a git remote that was tampered with. */
  refill?: boolean;
  /** Set where the sync must end with our records sent. A carrier at its push limit then waits, and says so here. */
  onWait?: ((message: string) => void) | undefined;
  /**
   * Called before each merge, as it throws where our store must not be written to. `onStep` takes each step, and one
   * whose `root` is not our store's counts as the peer's.
   */
  beginMerge(): SyncOptions;
}

/** What a carrier has learnt of its peer. */
export interface PeerState {
  /** The hosts that work there, by `safeName`. A peer whose hosts were all stopped on purpose may be out of reach. */
  writers: string[];
  /** It is a folder that its writers work in, and not one that only passes records on. */
  isWorkedIn?: boolean | undefined;
  hasRecords: boolean;
  /** The peer has been read, but some records of ours have not gone to it yet, as when the push limit delays them. */
  isBehind?: boolean;
  /** From a live carrier: the peer's files that cannot be read now, by their paths in its store. */
  unreadable?: Unreadable[];
}

/** What `needs link` gives a carrier. */
export interface Link extends Local {
  /** Aborted when the link stops, the peer leaves the config, or `stayLive` has ended. */
  signal: AbortSignal;
  /** Tells of files of our store that may have changed, such as `needs/ID.yaml`. It ends with `signal`. */
  onChange(listener: (files: readonly string[]) => void): void;
  /** Says that the peer has just answered and is in step. Without that for `LIVE_FOR_MS`, it shows as out of reach. */
  inStep(state: PeerState): void;
}

export interface Peer {
  /**
   * Merges both ways, once. It blocks, as `defaults` must know the peer's rulings before it goes on, and it throws a
   * `NeedsError` with the cause where it fails. It gives nothing where the peer turns out to be our own store.
   */
  syncOnce(target: string, local: Local): PeerState | undefined;
  /**
   * Keeps both sides in step until `link.signal` is aborted. It rejects with the cause when the peer is lost, and the
   * link calls it again after a pause. All ssh peers share one process, so none may block on the network.
   */
  stayLive(target: string, link: Link): Promise<void>;
}

// A target names a peer in the config, in notes and in reports. It is an absolute path, `ssh://…` or `git+URL`.

export type Carrier = 'directory' | 'ssh' | 'git';

export function carrierOf(target: string): Carrier {
  if (target.startsWith('ssh://')) return 'ssh';
  // A remote is a URL, `host:path` or a path that says where it starts. `git+notes` is just a folder's name.
  return /^git\+([/~.]|[^/]*:)/.test(target) ? 'git' : 'directory';
}

/** A folder, or a git remote that is one. */
export function mayBeOnMount(target: string): boolean {
  return /^(git\+)?([/~.]|file:)/.test(target);
}

/** Text with the password of each URL masked. A long user name is a token, and is masked too. */
export function withoutPassword(text: string): string {
  const masked = (_: string, user: string, password?: string): string =>
    `://${user.length >= 20 ? MASK : user}${password ? `:${MASK}` : ''}@`;
  return text.replace(/:\/\/([^\s/:]*)(:(?!\d*\/)\S*)?@/g, masked);
}

export const MASK = '***';
/** The entries that have a password, by their targets. */
const entries = new Map<string, string>();

/** A target never has the password, so no report, note, log or event can. Only `entryOf` gives it back. */
export function targetOfEntry(entry: string): string {
  const target = withoutPassword(entry);
  if (target !== entry) entries.set(target, entry);
  return target;
}

export function entryOf(target: string): string {
  return entries.get(target) ?? target;
}

/** The target for an entry of `peers`. If a folder of that name exists, it is meant, even if it looks like an address. */
export function configuredTarget(entry: string, from: string, env: Environment): string {
  const folder = expandPath(withoutPassword(entry), from, env);
  if (carrierOf(entry) === 'directory' || existsSync(folder)) return folder;
  // An ssh address with a password is refused, but is still listed.
  return carrierOf(entry) === 'git' || /^ssh:\/\/[^/?@]*:[^/?]*@/.test(entry) ? targetOfEntry(entry) : entry;
}

export function hasGitPeer({ peers }: { peers: readonly string[] }): boolean {
  return peers.some((peer) => carrierOf(peer) === 'git');
}

export const EMPTIED = 'held a store, and is now empty';
