import { closeSync, existsSync, openSync, rmSync, utimesSync } from 'node:fs';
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

/** It never throws, so that the failure which it notes is the one that gets logged. */
export function noteMissedEvent(env: Environment, storeRoot: StoreRoot, sessionId: string): void {
  orNothing(() => {
    const folder = missed(env, storeRoot);
    const file = folder.fileOf(fingerprint(sessionId));
    folder.make();
    closeSync(openSync(file, 'a'));
    utimesSync(file, new Date(), new Date());
  });
}

/** A session that has ended waits for nothing. */
export function forgetMissedEvents(env: Environment, storeRoot: StoreRoot, sessionId: string): void {
  orNothing(() => missed(env, storeRoot).remove(fingerprint(sessionId)));
}

type Missed = [session: string, at: number];

/** When each session last missed an event, by the fingerprint of its id. It forgets them after a day. */
export function missedEvents(env: Environment, storeRoot: string): Missed[] {
  const since = Date.now() - DAY;
  const missedIn = (folder: StateFolder): Missed[] => {
    folder.expire(({ mtimeMs }) => mtimeMs <= since);
    return folder.names().map((name) => [name, folder.writtenAt(name) ?? 0]);
  };
  const all = [storeRoot, undefined].flatMap((root) => orNothing(() => missedIn(missed(env, root))) ?? []);
  return all.filter(([, at]) => at > since);
}

export function forgetAllMissedEvents(env: Environment, storeRoot: string): void {
  for (const root of [storeRoot, undefined]) rmSync(missed(env, root).path, { recursive: true, force: true });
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
