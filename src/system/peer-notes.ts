import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { orNothing } from '../domain/errors';
import { fingerprint, same } from '../domain/hash';
import { writeAtomically } from './atomic-write';
import { ourFolder } from './places';
import type { Environment } from './programs';

/** What the last sync with one peer could not see. Cron throws its output away, so `status` tells it instead. */
export interface PeerNote {
  /** The hosts that write in that directory themselves, as their folders of events name them. */
  writers: string[];
  /** Why the peer could not be synced at all. */
  failure: string | null;
  /** When a sync with it last succeeded. */
  syncedAt?: string | undefined;
  /** It has held a store, so an empty folder there is a missing mount and not a new peer. */
  heldStore?: boolean;
  unreadable: { file: string; problem: string }[];
}

function fileOf(env: Environment, storeRoot: string, peer: string): string {
  return join(ourFolder(env, 'STATE'), 'peers', `${fingerprint([storeRoot, peer])}.json`);
}

export function readPeerNote(env: Environment, storeRoot: string, peer: string): PeerNote | undefined {
  const note = orNothing<PeerNote>(() => JSON.parse(readFileSync(fileOf(env, storeRoot, peer), 'utf8')));
  return Array.isArray(note?.writers) && Array.isArray(note.unreadable) ? note : undefined;
}

/** It never throws: in an agent's sandbox the sync must go on, and the next `tick` writes the note. */
export function writePeerNote(env: Environment, storeRoot: string, peer: string, note: PeerNote): void {
  if (same(note, readPeerNote(env, storeRoot, peer))) return;
  const file = fileOf(env, storeRoot, peer);
  orNothing(() => {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeAtomically(file, JSON.stringify(note));
  });
}
