import { basename, join } from 'node:path';
import { ok, warning } from '../../domain/check-result';
import { commandOf, invocationIn } from '../../system/settings/invocation';
import { readUserFile, setupStateFile } from '../../system/settings/user-file';
import { replyFolders, settingsIn } from '../common/plugin-settings';
import type { SetupPart, SetupPlan } from '../setup-part';
import { type PluginSettings, pluginModule } from './reply-plugin';

const MODULE = 'hooks/register.js';
const MANIFEST = { name: 'needs-replies', version: '1.0.0', description: 'Passes on what you send with `needs reply`' };

function filesOf(settings: PluginSettings): [name: string, text: string][] {
  return [
    ['.claude-plugin/plugin.json', `${JSON.stringify(MANIFEST, null, 2)}\n`],
    ['hooks/hooks.json', `${JSON.stringify({ hooks: {}, modules: ['./register.js'] }, null, 2)}\n`],
    [MODULE, pluginModule(settings)],
  ];
}

/** Claude Code loads a plugin that lies among its skills with no marketplace. It has no MCP server, whose tools would be renamed. */
export function pluginPart(home: string): SetupPart {
  const folder = join(home, 'skills', MANIFEST.name);
  const write = ({ env, files, isPreview, own, storeAccess }: SetupPlan, isWanted: boolean): void => {
    const folders = replyFolders(env, isWanted ? storeAccess().root : undefined);
    for (const [name, text] of filesOf({ command: commandOf(own, ['hook', 'reply']), folders })) {
      const path = join(folder, name);
      const file = isPreview ? { path, bytes: undefined, text: '', mode: undefined } : readUserFile(path);
      files.push({
        file,
        text: isWanted ? text : undefined,
        backupAs: setupStateFile(env, `claude-plugin-${basename(name)}`),
      });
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
