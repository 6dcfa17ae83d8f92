import { closeSync, existsSync, mkdirSync, openSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { orNothing } from '../domain/errors';
import { fingerprint } from '../domain/hash';
import { DAY } from '../domain/time';
import { ourFolder } from './places';
import type { Environment } from './programs';

// A hook that cannot write to the store leaves an empty file here instead, which even a full disk often allows.

/** With a broken config a hook cannot tell which store was meant, and then every store is told. */
type StoreRoot = string | undefined;

function folderOf(env: Environment, storeRoot: StoreRoot): string {
  return join(ourFolder(env, 'STATE'), 'missed', storeRoot === undefined ? 'any' : fingerprint(storeRoot));
}

function fileOf(env: Environment, storeRoot: StoreRoot, sessionId: string): string {
  return join(folderOf(env, storeRoot), fingerprint(sessionId));
}

/** It never throws, so that the failure which it notes is the one that gets logged. */
export function noteMissedEvent(env: Environment, storeRoot: StoreRoot, sessionId: string): void {
  orNothing(() => {
    const file = fileOf(env, storeRoot, sessionId);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    closeSync(openSync(file, 'a'));
    utimesSync(file, new Date(), new Date());
  });
}

/** A session that has ended waits for nothing. */
export function forgetMissedEvents(env: Environment, storeRoot: StoreRoot, sessionId: string): void {
  orNothing(() => rmSync(fileOf(env, storeRoot, sessionId)));
}

type Missed = [session: string, at: number];

function missedIn(folder: string): Missed[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name): Missed[] => {
    const at = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (at > Date.now() - DAY) return [[name, at]];
    orNothing(() => rmSync(join(folder, name)));
    return [];
  });
}

/** When each session last missed an event, by the fingerprint of its id. It forgets them after a day. */
export function missedEvents(env: Environment, storeRoot: string): Missed[] {
  return [storeRoot, undefined].flatMap((root) => orNothing(() => missedIn(folderOf(env, root))) ?? []);
}

export function forgetAllMissedEvents(env: Environment, storeRoot: string): void {
  for (const root of [storeRoot, undefined]) rmSync(folderOf(env, root), { recursive: true, force: true });
}
