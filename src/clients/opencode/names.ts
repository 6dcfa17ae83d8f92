import { dirname, join } from 'node:path';
import { ourFolder } from '../../system/files/places';
import type { Environment } from '../../system/programs/run';

// What the plugin and `needs` agree on.

/** OpenCode 1 gives its shell no session id, so the plugin does. */
export const SESSION_VARIABLE = 'OPENCODE_SESSION_ID';
/** OpenCode 2 gives a subagent's shell the child's id. This variable has `ID=TOP_ID` for each session at work. */
export const OWNERS_VARIABLE = 'NEEDS_OPENCODE_OWNERS';
/** Set where a hook's tmux variables are those of its session's pane, though a server runs it. */
export const PANE_VARIABLE = 'NEEDS_OPENCODE_PANE';
export const FORM_TOOL = 'question';
export const WAKE_HOOK = 'opencode-wake';
export const WAKE_STATUS = 2;
/** The descriptor on which a dialog's hook tells the plugin what call to make, and hears how that went. */
export const CHANNEL = 3;

const ANY = { type: 'object' };
const METHOD = { input: ANY, output: ANY };
/** How the plugins in the pane and in the server of OpenCode 2 call each other. */
export const RPC = JSON.stringify({
  id: 'needs',
  methods: { shown: METHOD, answered: METHOD },
  events: { answer: { schema: ANY } },
});

/** OpenCode always reads this folder: `OPENCODE_CONFIG_DIR` only adds a second one. */
export function opencodeHome(env: Environment): string {
  return join(dirname(ourFolder(env, 'CONFIG')), 'opencode');
}

export function pluginFile(env: Environment): string {
  return join(opencodeHome(env), 'plugins/needs.js');
}
