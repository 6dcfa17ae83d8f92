import { orNothing } from '../../domain/errors';
import { fingerprint, same } from '../../domain/hash';
import { millis } from '../../domain/time';
import type { Environment } from '../programs/run';
import { StateFolder } from './folder';

/** What the last sync with one peer could not see. Cron throws its output away, so `status` tells it instead. */
export interface PeerNote {
  /** The hosts that write in that directory themselves, as their folders of events name them. */
  writers: string[];
  /** Why the peer could not be synced at all. */
  failure: string | null;
  /** The latest failure, which is kept after the peer has come back. */
  lastFailure?: { at: string; cause: string } | undefined;
  /** The peer counts as live until then. A link moves this on whenever it hears from the peer. A clean stop clears it. */
  liveUntil?: string | undefined;
  /** When a sync with it last succeeded. */
  syncedAt?: string | undefined;
  /** All that was in the store at this time has reached it. */
  sentUpTo?: string | undefined;
  /** Nothing that was written after this time can have reached it from here. */
  reachedUntil?: string | undefined;
  /** It has had a store, so an empty folder there is a missing mount and not a new peer. */
  heldStore?: boolean;
  unreadable: { file: string; problem: string }[];
}

/** How long a peer counts as live after the link last heard from it. */
export const LIVE_FOR_MS = 25_000;

export function isLive(note: PeerNote | undefined, now: number): boolean {
  return note?.liveUntil !== undefined && note.failure === null && now < millis(note.liveUntil);
}

function nameOf(storeRoot: string, peer: string): string {
  return `${fingerprint([storeRoot, peer])}.json`;
}

export function readPeerNote(env: Environment, storeRoot: string, peer: string): PeerNote | undefined {
  const note = new StateFolder<PeerNote>(env, 'peers').read(nameOf(storeRoot, peer));
  return Array.isArray(note?.writers) && Array.isArray(note.unreadable) ? note : undefined;
}

/** It never throws: in an agent's sandbox the sync must go on, and the next `tick` writes the note. */
export function writePeerNote(env: Environment, storeRoot: string, peer: string, note: PeerNote): void {
  if (same(note, readPeerNote(env, storeRoot, peer))) return;
  orNothing(() => new StateFolder(env, 'peers').write(nameOf(storeRoot, peer), note));
}
