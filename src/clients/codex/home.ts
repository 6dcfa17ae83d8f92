import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expandPath, homeOf } from '../../system/files/places';
import type { Environment } from '../../system/programs/run';

export function codexHome(env: Environment, cwd: string): string {
  return expandPath(env.CODEX_HOME || '~/.codex', cwd, env);
}

export function codexHooksFile(env: Environment, cwd: string): string {
  return join(codexHome(env, cwd), 'hooks.json');
}

export function daemonSocket(env: Environment): string {
  return join(codexHome(env, homeOf(env)), 'app-server-control', 'app-server-control.sock');
}

/** Whether the daemon's socket exists. A crash can leave it behind, so connecting may still fail. */
export function hasDaemon(env: Environment): boolean {
  return existsSync(daemonSocket(env));
}
