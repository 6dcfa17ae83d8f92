import { join } from 'node:path';
import { expandPath, homeOf } from '../../system/places';
import type { Environment } from '../../system/programs';

export function codexHome(env: Environment, cwd: string): string {
  return env.CODEX_HOME ? expandPath(env.CODEX_HOME, cwd, env) : join(homeOf(env), '.codex');
}

export function codexHooksFile(env: Environment, cwd: string): string {
  return join(codexHome(env, cwd), 'hooks.json');
}
