import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errnoOf } from '../domain/errors';
import { WEEK } from '../domain/time';
import { removeOlderThan } from './atomic-write';
import { ourFolder } from './places';
import type { Environment } from './programs';

/** Only the first process on this machine to claim a name gets it. That one gets a function that releases it. */
export function claimOnce(env: Environment, topic: string, name: string): (() => void) | undefined {
  const folder = join(ourFolder(env, 'STATE'), topic);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  removeOlderThan(folder, Date.now() - WEEK);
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
