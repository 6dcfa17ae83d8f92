import { join } from 'node:path';
import { expandPath, homeOf } from '../../system/places';
import type { Environment } from '../../system/programs';

/** `GEMINI_CLI_HOME` stands for the home folder, so `.gemini` is inside it. */
export function geminiHome(env: Environment, cwd: string): string {
  return join(env.GEMINI_CLI_HOME ? expandPath(env.GEMINI_CLI_HOME, cwd, env) : homeOf(env), '.gemini');
}

export function geminiSettingsFile(env: Environment, cwd: string): string {
  return join(geminiHome(env, cwd), 'settings.json');
}
