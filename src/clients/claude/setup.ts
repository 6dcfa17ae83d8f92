import { join } from 'node:path';
import { orNothing } from '../../domain/errors';
import { DAY, SECOND, WEEK } from '../../domain/time';
import { homeOf } from '../../system/places';
import type { Environment } from '../../system/programs';
import { SettingsFile } from '../../system/settings/settings-file';
import { type Hook, hooksOn, hooksPart, LAST_MOMENT_TIMEOUT, TIMEOUT, TURN_EVENTS } from '../common/setup-hooks';
import { mcpPart } from '../common/setup-mcp';
import { sandboxPart } from '../common/setup-sandbox';
import { skillPart } from '../common/setup-skill';
import { versionPart } from '../common/setup-version';
import type { ClientSetup, SetupInspection, SetupPlan } from '../setup-part';
import { claudeHome, claudeSettingsFile } from './home';
import { pluginPart } from './setup-plugin';
import { secretsPart } from './setup-secrets';
import { statusLinePart } from './setup-status-line';

const WAKE = { handler: 'wake', waits: true, options: { timeout: WEEK / SECOND, asyncRewake: true } } as const;
const ASKING = 'PermissionRequest';
const HOOKS: Hook[] = [
  ...hooksOn(
    [
      ...TURN_EVENTS.filter((event) => event !== ASKING),
      'PostToolUseFailure',
      'PostToolBatch',
      'Notification',
      'StopFailure',
      'SubagentStop',
    ],
    'claude',
  ),
  { event: ASKING, handler: 'claude', waits: true, options: { timeout: DAY / SECOND } },
  ...hooksOn(['SessionEnd'], 'claude', LAST_MOMENT_TIMEOUT),
  { event: 'PreToolUse', handler: 'claude', matcher: 'AskUserQuestion', options: { timeout: TIMEOUT } },
  { event: 'Stop', ...WAKE },
  // Such a session has open needs already, and sits idle before its first Stop.
  { event: 'SessionStart', matcher: 'resume|clear', ...WAKE },
];
const HOOKS_OFF = ['disableAllHooks'];

export function claudeSetup(env: Environment, cwd: string): ClientSetup {
  const [home, file] = [claudeHome(env, cwd), claudeSettingsFile(env, cwd)];
  const mcpFile = join(env.CLAUDE_CONFIG_DIR ? home : homeOf(env), '.claude.json');
  // A project's settings outrank the user's. One that cannot be read is not ours to report.
  const layers = ({ settings }: SetupInspection): SettingsFile[] => [
    ...['settings.local.json', 'settings.json'].flatMap(
      (name) => orNothing(() => SettingsFile.read(join(cwd, '.claude', name))) ?? [],
    ),
    settings(file),
  ];
  const hooks = hooksPart(file, HOOKS, (inspection) => {
    const layer = layers(inspection).find((each) => each.get(HOOKS_OFF) !== undefined);
    return layer?.get(HOOKS_OFF) === true ? `disableAllHooks is set in ${layer.file.path}` : undefined;
  });
  const install = (plan: SetupPlan): void => {
    hooks.install?.(plan);
    if (plan.settings(file).get(HOOKS_OFF) === true)
      plan.notes.push(`disableAllHooks is set in ${file}. No hook runs until you take it out.`);
  };
  const keys = { rootsKey: ['sandbox', 'filesystem', 'allowWrite'], dirKey: ['env', 'NEEDS_DIR'] };
  return {
    home,
    settingsFiles: [file, mcpFile],
    parts: [
      { ...hooks, install },
      skillPart('claude', join(home, 'skills/needs/SKILL.md')),
      pluginPart(home),
      mcpPart(mcpFile, ['mcpServers', 'needs'], { type: 'stdio' }),
      sandboxPart({ client: 'claude', home, file, hooksFile: file, ...keys }),
      secretsPart(file, env),
      statusLinePart(file, layers),
      versionPart({ program: 'claude', npmPackage: '@anthropic-ai/claude-code', oldest: '2.1.145', hooksFile: file }),
    ],
  };
}
