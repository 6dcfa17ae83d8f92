import { basename, join } from 'node:path';
import { ok, warning } from '../../domain/errors';
import { commandOf, invocationIn } from '../../system/settings/invocation';
import { readUserFile } from '../../system/settings/user-file';
import { PLUGIN_VARIABLE } from '../../system/state/reply-queue';
import { planOwnFile, replyFolders, SETTINGS_START, settingsIn } from '../common/setup-files';
import type { SetupPart, SetupPlan } from '../setup-part';

export interface PluginSettings {
  /** Runs `needs hook reply`. */
  command: string;
  /** The plugin watches these, as a new reply changes one of them. */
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

const MODULE = 'hooks/register.js';
const MANIFEST = { name: 'needs-replies', version: '1.0.0', description: 'Passes on what you send with `needs reply`' };

function filesOf(settings: PluginSettings): [name: string, text: string][] {
  return [
    ['.claude-plugin/plugin.json', `${JSON.stringify(MANIFEST, null, 2)}\n`],
    ['hooks/hooks.json', `${JSON.stringify({ hooks: {}, modules: ['./register.js'] }, null, 2)}\n`],
    [MODULE, pluginModule(settings)],
  ];
}

/** Claude Code loads a plugin in its skills folder without a marketplace. Our MCP server stays out of it: a plugin's tools get other names. */
export function pluginPart(home: string): SetupPart {
  const folder = join(home, 'skills', MANIFEST.name);
  const write = (plan: SetupPlan, isWanted: boolean): void => {
    const folders = replyFolders(plan.env, isWanted ? plan.storeAccess().root : undefined);
    for (const [name, text] of filesOf({ command: commandOf(plan.own, ['hook', 'reply']), folders })) {
      const backupName = `claude-plugin-${basename(name)}`;
      planOwnFile(plan, { path: join(folder, name), text: isWanted ? text : undefined, backupName });
    }
  };
  return {
    name: 'replies',
    install: (plan) => write(plan, true),
    remove: (plan) => write(plan, false),
    check({ mend, checkCommand }) {
      const settings = settingsIn<PluginSettings>(readUserFile(join(folder, MODULE)).text);
      const invocation = invocationIn(settings?.command);
      if (!settings || !invocation)
        return warning(`${folder} is missing, so a reply cannot arrive as your own message.`, mend);
      if (filesOf(settings).some(([name, text]) => readUserFile(join(folder, name)).text !== text))
        return warning(`${folder} differs from this version's.`, mend);
      return checkCommand('The reply plugin', invocation) ?? ok(`${folder} is up to date.`);
    },
  };
}
