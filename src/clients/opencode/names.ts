// What the plugin and `needs` agree on.

/** OpenCode gives its shell no session id, so the plugin does. */
export const SESSION_VARIABLE = 'OPENCODE_SESSION_ID';
export const WAKE_HOOK = 'opencode-wake';
export const WAKE_STATUS = 2;
/** The descriptor on which a dialog's hook tells the plugin what call to make, and hears how that went. */
export const CHANNEL = 3;
