import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { orNothing } from '../domain/errors';
import { fingerprint } from '../domain/hash';
import type { LastTurn } from '../domain/sessions/question';
import { WEEK } from '../domain/time';
import { removeOlderThan, writeAtomically } from './atomic-write';
import { readJsonFile } from './json-file';
import { ourFolder } from './places';
import type { Environment } from './programs';

// What each session of this machine last said, as its hooks saw it. The session's record says the same, but an agent
// could edit that to show the person a harmless question, and collect their yes for the real one.

function folderOf(env: Environment): string {
  return join(ourFolder(env, 'STATE'), 'turns');
}

/** `session` names the store and the session. It never throws. */
export function noteLastTurn(env: Environment, session: string[], turn: LastTurn): void {
  const file = join(folderOf(env), fingerprint(session));
  try {
    mkdirSync(folderOf(env), { recursive: true, mode: 0o700 });
    writeAtomically(file, JSON.stringify(turn), { mode: 0o600 });
  } catch {
    // An older note would be wrong.
    orNothing(() => rmSync(file));
  }
}

export function notedLastTurn(env: Environment, session: string[]): LastTurn | undefined {
  return readJsonFile<LastTurn>(join(folderOf(env), fingerprint(session)));
}

export function forgetOldTurns(env: Environment, now: number): void {
  removeOlderThan(folderOf(env), now - 2 * WEEK);
}
