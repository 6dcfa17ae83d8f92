import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { broken, NeedsError, ok, warning } from '../../domain/errors';
import { commandOf, invocationIn } from '../../system/launcher/launcher';
import type { Environment } from '../../system/programs/run';
import { fileThatSets, readableSettings } from '../../system/settings/settings-file';
import { readUserFile } from '../../system/settings/user-file';
import {
  type ClientSetup,
  type McpLayout,
  mcpPart,
  planOwnFile,
  replyFolders,
  type SetupPart,
  type SetupPlan,
  settingsIn,
  skillPart,
  versionPart,
} from '../common/setup-parts';
import { opencodeHome, pluginFile, WAKE_HOOK } from './names';
import { PANE_PLUGIN } from './pane-plugin';
import { PLUGIN_HEADER, type PluginSettings, pluginModule } from './plugin';

function settingsOf(plan: SetupPlan): PluginSettings {
  const { own, access } = plan;
  return {
    event: commandOf(own, ['hook', 'opencode', '--wait']),
    wake: commandOf(own, ['hook', WAKE_HOOK]),
    reply: commandOf(own, ['hook', 'reply']),
    folders: replyFolders(plan),
    shell: access.dir ? { NEEDS_DIR: access.dir } : {},
  };
}

const MARK = new RegExp(PLUGIN_HEADER);

/** OpenCode has no hooks in its settings: the plugin stands in for them. */
function pluginPart(path: string, panePath: string): SetupPart {
  return {
    name: 'plugin',
    edit(plan) {
      const put = (file: string, text: string, backupName: string): void => {
        if (!planOwnFile(plan, file, text, backupName, MARK) && plan.isInstall)
          throw new NeedsError('usage', `${file} is not ours. Nothing was changed.`, 'Rename it, and run this again.');
      };
      put(path, pluginModule(settingsOf(plan)), 'plugin.js');
      put(panePath, PANE_PLUGIN, 'pane-plugin.js');
    },
    check({ env, mend, checkCommand }) {
      const { text } = readUserFile(path);
      if (text !== '' && !MARK.test(text)) return broken(`${path} is not ours.`, `Rename it. ${mend}`);
      const settings = settingsIn<PluginSettings>(text);
      const invocation = invocationIn(settings?.event);
      if (!settings || !invocation) return broken(`${path} is missing or damaged, so no session is seen.`, mend);
      if (/^(1|true)$/i.test(env.OPENCODE_PURE ?? ''))
        return broken('OPENCODE_PURE is set, so no plugin is loaded.', 'Take that variable out.');
      const fault = checkCommand('The plugin', invocation);
      if (fault) return fault;
      if (!/^export default /m.test(text)) return broken(`OpenCode 2 would refuse ${path}, which is too old.`, mend);
      if (text !== pluginModule(settings)) return warning(`${path} differs from this version's.`, mend);
      if (readUserFile(panePath).text !== PANE_PLUGIN) return warning(`${panePath} is missing or differs.`, mend);
      return ok(`${path} is up to date.`);
    },
  };
}

const SERVER = ['mcp', 'needs'];
const LAYOUT: McpLayout = { commandKeys: (command) => ({ command }), envKey: 'environment' };

/** OpenCode reads both, and the first outranks the second. Our entry stays in the one that has it. */
function configFile(home: string): string {
  const present = ['opencode.jsonc', 'opencode.json'].map((name) => join(home, name)).filter(existsSync);
  const withServer = fileThatSets(readableSettings(present, true), SERVER);
  return withServer?.file.path ?? present[0] ?? join(home, 'opencode.json');
}

export function opencodeSetup(env: Environment): ClientSetup {
  const home = opencodeHome(env);
  const config = configFile(home);
  return {
    home,
    settingsFiles: [config],
    isJsonc: true,
    parts: [
      pluginPart(pluginFile(env), join(home, 'plugins/needs-pane/tui.js')),
      skillPart(join(home, 'skills/needs/SKILL.md')),
      mcpPart(config, SERVER, { type: 'local' }, LAYOUT),
      versionPart(['opencode-ai', '@opencode/cli'], '1.19.5', { isOlderUntested: true, tested: ['1.19.5', '2.2.5'] }),
    ],
  };
}
