import { orNothing } from '../../domain/errors';
import { startTethered } from '../../system/programs/self';
import { loadConfig } from '../context/config';
import type { ContextOptions } from '../context/context';

const LOOK_EVERY_MS = 3000;

/**
 * Keeps `needs link` running for as long as this process does, once there is a peer. It is a process of its own, so
 * that no merge delays a screen or a request.
 */
export function linkInBackground({ env, cwd, dir }: ContextOptions): void {
  let isRunning = false;
  const start = (): void => {
    if (isRunning || loadConfig(env, cwd).config.peers.length === 0) return;
    startTethered(['link', '--tethered', ...(dir ? [`--dir=${dir}`] : [])], env, cwd, () => {
      isRunning = false;
    });
    isRunning = true;
  };
  // The face itself tells of a broken config.
  const look = (): void => orNothing(start);
  setImmediate(look);
  setInterval(look, LOOK_EVERY_MS).unref();
}
