import { PLUGIN_VARIABLE } from '../../system/reply-queue';
import { SETTINGS_START } from '../common/plugin-settings';

export interface PluginSettings {
  /** Runs `needs hook reply`. */
  command: string;
  /** A reply changes one of these. */
  folders: string[];
}

/** The plugin's module. It runs inside Claude Code, without Node, and starts a process only when a folder has changed. */
export function pluginModule(settings: PluginSettings): string {
  return `// Written by \`needs setup claude\`. It passes on what the person sends with \`needs reply\`.
${SETTINGS_START}${JSON.stringify(settings)};
const LOOK_EVERY_MS = 500;
const ASK_AGAIN_EVERY = 10;

let seen = '';
let looksLeft = 0;
let isLooking = false;

async function callNeeds($, input) {
  const { stdout } = await $.process.run(['/bin/sh', '-c', SETTINGS.command], { stdin: JSON.stringify(input) });
  return stdout ? JSON.parse(stdout) : undefined;
}

async function speak($, id, text) {
  try {
    if ((await $.session.id()) !== id) return '/clear has replaced its session';
    // A leading slash would mark a command, which a plugin may not send. A reply is always prose.
    const prose = text.startsWith('/') ? 'My reply: ' + text : text;
    const { drop } = await $.prompt.submit({ text: prose, asUser: true });
    return drop === undefined ? '' : 'Claude Code did not take it: ' + drop;
  } catch (error) {
    return 'Claude Code did not take it: ' + error.message;
  }
}

async function look($) {
  let times = '';
  for (const folder of SETTINGS.folders) times += (await $.fs.stat(folder).catch(() => undefined))?.mtimeMs ?? '';
  const isDue = looksLeft > 0 && --looksLeft === 0;
  if (times === seen && !isDue) return;
  seen = times;
  looksLeft = ASK_AGAIN_EVERY;
  const session_id = await $.session.id();
  const { ids, text, isWaiting } = await callNeeds($, { session_id });
  if (!isWaiting) looksLeft = 0;
  if (ids.length > 0) await callNeeds($, { session_id, ids, failure: await speak($, session_id, text) });
}

export const register = (on) => {
  on('session.start', async ($, event, next) => {
    await $.env.set('${PLUGIN_VARIABLE}', event.isInteractive ? '1' : undefined);
    if (event.isInteractive) {
      $.clock.every(LOOK_EVERY_MS, async () => {
        if (isLooking) return;
        isLooking = true;
        try {
          await look($);
        } finally {
          isLooking = false;
        }
      });
    }
    return next(event);
  });
  on('session.state', ($, event, next) => {
    looksLeft = Math.min(looksLeft, 1);
    return next(event);
  });
};
`;
}
