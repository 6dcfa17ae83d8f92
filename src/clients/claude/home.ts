import { join } from 'node:path';
import { expandPath, homeOf } from '../../system/places';
import type { Environment } from '../../system/programs';

export function claudeHome(env: Environment, cwd: string): string {
  return env.CLAUDE_CONFIG_DIR ? expandPath(env.CLAUDE_CONFIG_DIR, cwd, env) : join(homeOf(env), '.claude');
}

export function claudeSettingsFile(env: Environment, cwd: string): string {
  return join(claudeHome(env, cwd), 'settings.json');
}
