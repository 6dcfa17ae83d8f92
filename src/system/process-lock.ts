import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AgentProcess } from '../../schemas/session';
import { orNothing } from '../domain/errors';
import { uniqueWord } from './atomic-write';
import { readJsonFile } from './json-file';
import { agentProcessOf, healthOfProcess } from './processes';
import type { Environment } from './programs';

// A lock for long work on this machine alone. It lasts as long as its owner's process, which a store's lock cannot know.
// As there, it is a directory with one token, so that two waiters can never break each other's fresh lock.

function breakIfOwnerIsGone(lock: string, env: Environment): void {
  for (const token of (orNothing(() => readdirSync(lock)) ?? []).map((name) => join(lock, name))) {
    const owner = readJsonFile<AgentProcess>(token);
    if (!owner || healthOfProcess(owner, env) !== 'alive') rmSync(token, { force: true });
  }
}

/** Gives the function that releases the lock, or nothing where a live process holds it. */
export function tryProcessLock(lock: string, env: Environment): (() => void) | undefined {
  const token = uniqueWord();
  const candidate = `${lock}.${token}`;
  mkdirSync(dirname(lock), { recursive: true, mode: 0o700 });
  breakIfOwnerIsGone(lock, env);
  mkdirSync(candidate);
  try {
    writeFileSync(join(candidate, token), JSON.stringify(agentProcessOf(process.pid, env)));
    if (!orNothing(() => renameSync(candidate, lock) ?? true)) return undefined;
  } finally {
    rmSync(candidate, { recursive: true, force: true });
  }
  return () => {
    rmSync(join(lock, token), { force: true });
    orNothing(() => rmdirSync(lock));
  };
}
