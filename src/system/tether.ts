import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { childProcess } from './child-process';
import type { Environment } from './programs';
import { scriptPath } from './self';

// A tethered process reads a pipe from its parent. The system closes that pipe however the parent ends, even by a kill.

/** Starts `needs` away from our terminal and its signals. */
export function spawnTethered(args: string[], env: Environment, cwd: string, stdout: 'pipe' | 'ignore'): ChildProcess {
  return childProcess().spawn(process.execPath, [scriptPath(), ...args], {
    env,
    cwd,
    detached: true,
    stdio: ['pipe', stdout, 'ignore'],
  });
}

/** As `spawnTethered`, but it does not keep this process running. */
export function startTethered(args: string[], env: Environment, cwd: string, onEnd: () => void): void {
  const child = spawnTethered(args, env, cwd, 'ignore');
  child.on('error', onEnd).on('exit', onEnd).unref();
  (child.stdin as Socket | null)?.unref();
}

/** For the tethered process. */
export function onParentEnd(listener: () => void): void {
  process.stdin.on('end', listener).on('error', listener).resume().unref?.();
}
