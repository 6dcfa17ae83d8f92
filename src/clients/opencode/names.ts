import { dirname, join } from 'node:path';
import { ourFolder } from '../../system/files/places';
import type { Environment } from '../../system/programs/run';

// What the plugin and `needs` agree on.

/** OpenCode gives its shell no session id, so the plugin does. */
export const SESSION_VARIABLE = 'OPENCODE_SESSION_ID';
export const FORM_TOOL = 'question';
export const WAKE_HOOK = 'opencode-wake';
export const WAKE_STATUS = 2;
/** The descriptor on which a dialog's hook tells the plugin what call to make, and hears how that went. */
export const CHANNEL = 3;

/** OpenCode always reads this folder: `OPENCODE_CONFIG_DIR` only adds a second one. */
export function opencodeHome(env: Environment): string {
  return join(dirname(ourFolder(env, 'CONFIG')), 'opencode');
}

export function pluginFile(env: Environment): string {
  return join(opencodeHome(env), 'plugins/needs.js');
}
