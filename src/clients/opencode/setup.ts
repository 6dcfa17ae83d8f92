import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { orNothing } from '../../domain/errors';
import type { Environment } from '../../system/programs';
import { SettingsFile } from '../../system/settings/settings-file';
import { type McpLayout, mcpPart } from '../common/setup-mcp';
import { skillPart } from '../common/setup-skill';
import { versionPart } from '../common/setup-version';
import type { ClientSetup } from '../setup-part';
import { opencodeHome, pluginFile } from './home';
import { pluginPart } from './setup-plugin';

const SERVER = ['mcp', 'needs'];
const LAYOUT: McpLayout = { commandKeys: (command) => ({ command }), envKey: 'environment' };

/** OpenCode reads both, and the first outranks the second. Our entry stays in the one that has it. */
function configFile(home: string): string {
  const present = ['opencode.jsonc', 'opencode.json'].map((name) => join(home, name)).filter(existsSync);
  const hasServer = (path: string): unknown => orNothing(() => SettingsFile.read(path, true).get(SERVER));
  return present.find(hasServer) ?? present[0] ?? join(home, 'opencode.json');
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
