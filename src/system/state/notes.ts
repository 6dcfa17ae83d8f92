import { chmodSync, closeSync, existsSync, openSync, rmSync, statSync } from 'node:fs';
import type { AgentProcess } from '../../../schemas/session';
import { orNothing } from '../../domain/errors';
import { fingerprint, same } from '../../domain/hash';
import type { LastTurn } from '../../domain/sessions/message';
import { mappingIn, textIn } from '../../domain/shape/values';
import { DAY, millis, WEEK } from '../../domain/time';
import { isGone } from '../programs/processes';
import type { Environment } from '../programs/run';
import { StateFolder } from './folder';

// What this machine notes of its sessions and peers outside the store, which an agent can edit or a hook may not reach.

/**
 * What each session last said. Its record says the same, but an agent could edit that to show the person a harmless
 * question, and collect their yes for the real one.
 */
function lastTurns(env: Environment): StateFolder<LastTurn> {
  return new StateFolder(env, 'turns');
}

/** `session` names the store and the session. It never throws. */
export function noteLastTurn(env: Environment, session: string[], turn: LastTurn): void {
  const [turns, name] = [lastTurns(env), fingerprint(session)];
  // Where the write fails, an older note would be wrong.
  if (!orNothing(() => turns.write(name, turn))) orNothing(() => turns.remove(name));
  // Now, as a disk that is full will have no room for the folder.
  orNothing(() => missed(env, session[0]).make());
}

export function notedLastTurn(env: Environment, session: string[]): LastTurn | undefined {
  return lastTurns(env).read(fingerprint(session));
}

export function forgetOldTurns(env: Environment, now: number): void {
  lastTurns(env).expire(({ mtimeMs }) => mtimeMs < now - 2 * WEEK);
}

/** With a broken config a hook cannot tell which store was meant, and then every store is told. */
type StoreRoot = string | undefined;

/** A hook that cannot write to the store leaves an empty file here instead, which even a full disk often allows. */
function missed(env: Environment, storeRoot: StoreRoot): StateFolder {
  return new StateFolder(env, `missed/${storeRoot === undefined ? 'any' : fingerprint(storeRoot)}`);
}

/**
 * What a lost event may hide: a `dialog`, which is over when its turn ends, or a `question` that ended a turn, which
 * waits for the person however many turns follow.
 */
export type Hidden = 'dialog' | 'question';

/** On the state folder, it says that an event was lost which no file could tell of. A mode takes no inode and no block. */
const STICKY_BIT = 0o1000;

function setStickyBit(env: Environment, isSet: boolean): void {
  const { path } = new StateFolder(env);
  chmodSync(path, (statSync(path).mode & ~STICKY_BIT) | (isSet ? STICKY_BIT : 0));
}

function hasStickyBit(env: Environment): boolean {
  return ((orNothing(() => statSync(new StateFolder(env).path).mode) ?? 0) & STICKY_BIT) !== 0;
}

/** It never throws, so that the failure which it notes is the one that gets logged. */
export function noteMissedEvent(env: Environment, storeRoot: StoreRoot, sessionId: string, hidden: Hidden): void {
  const [folder, name] = [missed(env, storeRoot), `${fingerprint(sessionId)}.${hidden}`];
  try {
    folder.make();
    closeSync(openSync(folder.fileOf(name), 'a'));
  } catch {
    // With no inode left, the note of the session's last turn gives up its own.
    if (!lastTurns(env).move(fingerprint([storeRoot, sessionId]), folder, name))
      orNothing(() => setStickyBit(env, true));
  }
}

/** It never throws. */
export function forgetMissedEvents(env: Environment, storeRoot: StoreRoot, sessionId: string, over: Hidden[]): void {
  for (const hidden of over) {
    for (const root of [storeRoot, undefined])
      orNothing(() => missed(env, root).remove(`${fingerprint(sessionId)}.${hidden}`));
  }
}

/** The sessions that missed an event, each by the fingerprint of its id. One that is not known has none. */
export function missedEvents(env: Environment, storeRoot: string): string[] {
  const names = [storeRoot, undefined].flatMap((root) => orNothing(() => missed(env, root).names()) ?? []);
  return [...names.map((name) => name.replace(/\..*/, '')), ...(hasStickyBit(env) ? [''] : [])];
}

/** `sessions` are as `missedEvents` gives them. */
export function dismissMissedEvents(env: Environment, storeRoot: string, sessions: readonly string[]): void {
  for (const root of [storeRoot, undefined])
    missed(env, root).expire((_times, name) => sessions.includes(name.replace(/\..*/, '')));
  if (sessions.includes('') && hasStickyBit(env)) setStickyBit(env, false);
}

const ABOUT = 'process.json';

export interface About {
  /** The client whose hooks named the process; empty where `needs report` did. */
  client: string;
  /** The store that its sessions report to. */
  store: string;
}

/**
 * Which sessions a process runs, as a folder with a file for each. The store says so too, but an agent can edit it or
 * name another, and finding one process there means reading every session.
 */
export class ProcessNote {
  private readonly folder: StateFolder;

  /** The start time is part of the name, so a later process with the same pid has no note. */
  constructor(
    private readonly env: Environment,
    { pid, startedAt, namespace }: AgentProcess,
  ) {
    this.folder = new StateFolder(env, `processes/${pid}-${`${startedAt}-${namespace}`.replace(/\W+/g, '.')}`);
  }

  /** Nothing where the process has no note. */
  about(): About | undefined {
    if (!existsSync(this.folder.path)) return undefined;
    const { client, store } = mappingIn(this.folder.read(ABOUT));
    return { client: textIn(client), store: textIn(store) };
  }

  has(sessionId: string): boolean {
    return this.folder.has(entryOf(sessionId));
  }

  /** Empty where the process runs no session, or several. */
  onlySession(): string {
    const [only, other] = this.entries();
    return only && !other ? textIn(this.folder.read(only)) : '';
  }

  add(sessionId: string, about: About): void {
    if (this.folder.make()) forgetOldProcesses(this.env);
    this.folder.write(ABOUT, about);
    this.folder.write(entryOf(sessionId), sessionId);
  }

  /** The note goes with its last session, unless it is to be kept. */
  remove(sessionId: string, { keepsNote = false } = {}): void {
    this.folder.remove(entryOf(sessionId));
    if (!keepsNote && this.entries().length === 0) rmSync(this.folder.path, { recursive: true, force: true });
  }

  removeAllBut(sessionId: string): void {
    for (const name of this.entries()) if (name !== entryOf(sessionId)) this.folder.remove(name);
  }

  private entries(): string[] {
    return (orNothing(() => this.folder.names()) ?? []).filter((name) => name.startsWith('session-'));
  }
}

function entryOf(sessionId: string): string {
  return `session-${fingerprint(sessionId)}`;
}

/** A note stays for a day, as it may be of another machine or container that shares the home folder and hides its pids. */
function forgetOldProcesses(env: Environment): void {
  const notes = new StateFolder(env, 'processes');
  notes.expire(({ mtimeMs }, name) => mtimeMs < Date.now() - DAY && isGone(Number.parseInt(name, 10)));
}

/** What the last sync with one peer could not see. Cron throws its output away, so `status` tells it instead. */
export interface PeerNote {
  /** The hosts that write in that directory themselves, as their folders of events name them. */
  writers: string[];
  /** It is a folder that its writers work in, and not one that only passes records on. */
  isWorkedIn?: boolean | undefined;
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
