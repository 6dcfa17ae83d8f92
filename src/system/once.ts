import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errnoOf } from '../domain/errors';
import { WEEK } from '../domain/time';
import { ourFolder } from './places';
import type { Environment } from './programs';

function forgetOld(folder: string): void {
  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    if ((statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - WEEK) rmSync(file, { force: true });
  }
}

/** Only the first process on this machine to claim a name gets it. That one gets a function that releases it. */
export function claimOnce(env: Environment, topic: string, name: string): (() => void) | undefined {
  const folder = join(ourFolder(env, 'STATE'), topic);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  forgetOld(folder);
  try {
    writeFileSync(join(folder, name), '', { flag: 'wx' });
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') return undefined;
    throw error;
  }
  return () => rmSync(join(folder, name), { force: true });
}

export function isClaimed(env: Environment, topic: string, name: string): boolean {
  return existsSync(join(ourFolder(env, 'STATE'), topic, name));
}
