import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { orNothing } from '../../domain/errors';
import { mappingIn, textIn } from '../../domain/shape/values';
import { expandPath } from '../../system/files/places';
import { readJsonFile } from '../../system/files/read';
import { processInfo } from '../../system/programs/processes';
import type { Environment } from '../../system/programs/run';
import type { Payload } from '../client';

const BYPASS = 'bypassPermissions';
const MANAGED = ['/etc/claude-code', '/Library/Application Support/ClaudeCode'];
const FLAGS = { settings: { type: 'string' }, 'permission-mode': { type: 'string' } } as const;
const WITHOUT_AUTO = /haiku|claude-3|-4(?:-[015])?(?:[-@]\d{8}|-v\d|\[|$)/;

/**
 * The modes in which a session can go on after its plan. No event lists them, so they are worked out from how it was
 * started. Claude Code takes any other for `default` without a word, or switches to one that its settings forbid.
 */
export function planModes({ cwd, model, permission_mode }: Payload, env: Environment): string[] {
  const args = orNothing(() => processInfo(Number(env.CLAUDE_PID), env)?.words) ?? [];
  const flags = parseArgs({ args, options: FLAGS, strict: false }).values;
  const project = env.CLAUDE_PROJECT_DIR || textIn(cwd);
  const given = textIn(flags.settings);
  const permissionsIn = (settings: unknown): Payload => mappingIn(mappingIn(settings).permissions);
  const ofProject = ['settings.local.json', 'settings.json'].map((name) =>
    readJsonFile(join(project, '.claude', name)),
  );
  // The first outranks the others.
  const layers = [
    ...MANAGED.map((folder) => readJsonFile(join(folder, 'managed-settings.json'))),
    orNothing(() => JSON.parse(given)) ?? readJsonFile(resolve(project, given)),
    ...ofProject,
    readJsonFile(join(expandPath(env.CLAUDE_CONFIG_DIR || '~/.claude', project, env), 'settings.json')),
  ];
  const isDisabled = (key: string): boolean =>
    layers.some((each) => [mappingIn(each)[key], permissionsIn(each)[key]].includes('disable'));
  // A project's own settings cannot start a session in bypass mode.
  const modeOf = (layer: unknown): unknown => {
    const { defaultMode } = permissionsIn(layer);
    return defaultMode === BYPASS && ofProject.includes(layer) ? undefined : defaultMode;
  };
  const first = flags['permission-mode'] ?? layers.map(modeOf).find(Boolean);
  const mayBypass =
    [first, permission_mode].includes(BYPASS) ||
    flags['dangerously-skip-permissions'] ||
    flags['allow-dangerously-skip-permissions'];
  return [
    'default',
    'acceptEdits',
    ...(isDisabled('disableAutoMode') || WITHOUT_AUTO.test(textIn(model)) ? [] : ['auto']),
    ...(mayBypass && !isDisabled('disableBypassPermissionsMode') ? [BYPASS] : []),
  ];
}
