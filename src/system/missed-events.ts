import { closeSync, existsSync, mkdirSync, openSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../domain/hash';
import { DAY } from '../domain/time';
import { ourFolder } from './places';
import type { Environment } from './programs';

// A hook that cannot write to the store leaves an empty file here instead, which even a full disk often allows.

function folderOf(env: Environment, storeRoot: string): string {
  return join(ourFolder(env, 'STATE'), 'missed', fingerprint(storeRoot));
}

/** It never throws, so that the failure which it notes is the one that gets logged. */
export function noteMissedEvent(env: Environment, storeRoot: string, recordName: string): void {
  try {
    const file = join(folderOf(env, storeRoot), recordName);
    mkdirSync(folderOf(env, storeRoot), { recursive: true, mode: 0o700 });
    closeSync(openSync(file, 'a'));
    utimesSync(file, new Date(), new Date());
  } catch {}
}

/** When each session's record last missed an event, by the record's name. It forgets them after a day. */
export function missedEvents(env: Environment, storeRoot: string): [recordName: string, at: number][] {
  const folder = folderOf(env, storeRoot);
  try {
    return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name): [string, number][] => {
      const at = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (at > Date.now() - DAY) return [[name, at]];
      rmSync(join(folder, name), { force: true });
      return [];
    });
  } catch {
    return [];
  }
}
