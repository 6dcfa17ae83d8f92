import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { broken, NeedsError, ok, warning } from '../../domain/errors';
import type { Environment } from '../../system/programs/run';
import { commandOf, invocationIn } from '../../system/settings/invocation';
import { fileThatSets, readableSettings } from '../../system/settings/settings-file';
import { readUserFile } from '../../system/settings/user-file';
import { planOwnFile, replyFolders, settingsIn, skillPart } from '../common/setup-files';
import { type McpLayout, mcpPart } from '../common/setup-mcp';
import { versionPart } from '../common/setup-version';
import type { ClientSetup, SetupPart, SetupPlan } from '../setup-part';
import { opencodeHome, pluginFile, WAKE_HOOK } from './names';
import { PLUGIN_HEADER, type PluginSettings, pluginModule } from './plugin';

function settingsOf({ env, own, storeAccess }: SetupPlan): PluginSettings {
  const { root, dir } = storeAccess();
  return {
    event: commandOf(own, ['hook', 'opencode', '--wait']),
    wake: commandOf(own, ['hook', WAKE_HOOK]),
    reply: commandOf(own, ['hook', 'reply']),
    folders: replyFolders(env, root),
    shell: dir ? { NEEDS_DIR: dir } : {},
  };
}

const isOurs = (text: string): boolean => text.includes(PLUGIN_HEADER);

/** OpenCode has no hooks in its settings: the plugin stands in for them. */
export function pluginPart(path: string): SetupPart {
  const write = (plan: SetupPlan, text: string | undefined): boolean =>
    planOwnFile(plan, { path, text, backupName: 'opencode-plugin.js' }, isOurs);
  return {
    name: 'plugin',
    install(plan) {
      if (!write(plan, pluginModule(settingsOf(plan))))
        throw new NeedsError('usage', `${path} is not ours. Nothing was changed.`, 'Rename it, and run this again.');
    },
    remove: (plan) => void write(plan, undefined),
    check({ env, mend, checkCommand }) {
      const { text } = readUserFile(path);
      if (text !== '' && !isOurs(text)) return broken(`${path} is not ours.`, `Rename it. ${mend}`);
      const settings = settingsIn<PluginSettings>(text);
      const invocation = invocationIn(settings?.event);
      if (!settings || !invocation) return broken(`${path} is missing or damaged, so no session is seen.`, mend);
      if (/^(1|true)$/i.test(env.OPENCODE_PURE ?? ''))
        return broken('OPENCODE_PURE is set, so no plugin is loaded.', 'Take that variable out.');
      const isCurrent = text === pluginModule(settings);
      return (
        checkCommand('The plugin', invocation) ??
        (isCurrent ? ok(`${path} is up to date.`) : warning(`${path} differs from this version's.`, mend))
      );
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
  const [config, plugin] = [configFile(home), pluginFile(env)];
  return {
    home,
    settingsFiles: [config],
    isJsonc: true,
    parts: [
      pluginPart(plugin),
      skillPart('opencode', join(home, 'skills/needs/SKILL.md')),
      mcpPart(config, SERVER, { type: 'local' }, LAYOUT),
      versionPart({
        program: 'opencode',
        npmPackage: 'opencode-ai',
        oldest: '1.19.5',
        isOlderUntested: true,
        hooksFile: plugin,
      }),
    ],
  };
}
