import { broken, ok, warning } from '../../domain/check-result';
import { NeedsError } from '../../domain/errors';
import { commandOf, invocationIn } from '../../system/settings/invocation';
import { readUserFile, setupStateFile } from '../../system/settings/user-file';
import { replyFolders, settingsIn } from '../common/plugin-settings';
import type { SetupPart, SetupPlan } from '../setup-part';
import { WAKE_HOOK } from './names';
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

function isAnothers(text: string): boolean {
  return text !== '' && !text.includes(PLUGIN_HEADER);
}

/** OpenCode has no hooks in its settings: the plugin stands in for them. */
export function pluginPart(path: string): SetupPart {
  const write = ({ env, files, isPreview }: SetupPlan, text: string | undefined): boolean => {
    const file = isPreview ? { path, bytes: undefined, text: '', mode: undefined } : readUserFile(path);
    if (isAnothers(file.text)) return false;
    files.push({ file, text, backupAs: setupStateFile(env, 'opencode-plugin.js') });
    return true;
  };
  return {
    name: 'plugin',
    install(plan) {
      if (!write(plan, pluginModule(settingsOf(plan))))
        throw new NeedsError('usage', `${path} is not ours. Nothing was changed.`, 'Rename it, and run this again.');
    },
    remove: (plan) => void write(plan, undefined),
    check({ env, mend, checkCommand }) {
      const { text } = readUserFile(path);
      if (isAnothers(text)) return broken(`${path} is not ours.`, `Rename it. ${mend}`);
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
