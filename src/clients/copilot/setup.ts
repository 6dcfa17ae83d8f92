import { join } from 'node:path';
import { orNothing } from '../../domain/errors';
import type { Environment } from '../../system/programs';
import { SettingsFile } from '../../system/settings/settings-file';
import { mcpPart } from '../common/setup-mcp';
import { sandboxPart } from '../common/setup-sandbox';
import { skillPart } from '../common/setup-skill';
import { versionPart } from '../common/setup-version';
import type { ClientSetup } from '../setup-part';
import { copilotHome, copilotHooksFile } from './home';
import { copilotHooksPart } from './setup-hooks';

/** Of these files, the first that has the setting decides. One that cannot be read is not ours to report. */
function fileThatDisablesHooks(paths: string[]): string | undefined {
  const valueIn = (path: string): unknown => orNothing(() => SettingsFile.read(path, true).get(['disableAllHooks']));
  const deciding = paths.find((path) => valueIn(path) !== undefined);
  return deciding && valueIn(deciding) === true ? deciding : undefined;
}

export function copilotSetup(env: Environment, cwd: string): ClientSetup {
  const [home, hooksFile] = [copilotHome(env, cwd), copilotHooksFile(env, cwd)];
  const [file, mcpFile] = [join(home, 'settings.json'), join(home, 'mcp-config.json')];
  const ofProject = ['settings.local.json', 'settings.json'].map((name) => join(cwd, '.github/copilot', name));
  const rootsKey = ['sandbox', 'userPolicy', 'filesystem', 'readwritePaths'];
  return {
    home,
    settingsFiles: [hooksFile, mcpFile, file],
    isJsonc: true,
    parts: [
      copilotHooksPart(
        hooksFile,
        () => fileThatDisablesHooks([hooksFile]) ?? fileThatDisablesHooks([...ofProject, file]),
      ),
      skillPart('copilot', join(home, 'skills/needs/SKILL.md')),
      mcpPart(mcpFile, ['mcpServers', 'needs'], { type: 'local' }),
      sandboxPart({ client: 'copilot', home, file, hooksFile, rootsKey }),
      versionPart({ program: 'copilot', npmPackage: '@github/copilot', oldest: '1.0.85', hooksFile }),
    ],
  };
}
