import { isAbsolute, join } from 'node:path';
import { homeOf } from '../../system/places';
import type { Environment } from '../../system/programs';

/** `OPENCODE_CONFIG_DIR` only adds a folder, so this one is always read. */
export function opencodeHome(env: Environment): string {
  const { XDG_CONFIG_HOME: base = '' } = env;
  return join(isAbsolute(base) ? base : join(homeOf(env), '.config'), 'opencode');
}

export function pluginFile(env: Environment): string {
  return join(opencodeHome(env), 'plugins/needs.js');
}
