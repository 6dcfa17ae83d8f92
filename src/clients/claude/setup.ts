import { dirname, join } from 'node:path';
import { ok, orNothing, warning } from '../../domain/errors';
import { DAY, SECOND, WEEK } from '../../domain/time';
import { homeOf } from '../../system/files/places';
import type { Environment } from '../../system/programs/run';
import { commandOf, type Invocation, invocationIn } from '../../system/settings/invocation';
import { fileThatSets, readableSettings, SettingsFile } from '../../system/settings/settings-file';
import { keysFolder, tokensFile } from '../../system/state/keys';
import { skillPart } from '../common/setup-files';
import {
  allHooksDisabled,
  type Hook,
  hooksOn,
  hooksPart,
  LAST_MOMENT_TIMEOUT,
  noteSwitchedOff,
  TIMEOUT,
} from '../common/setup-hooks';
import { mcpPart } from '../common/setup-mcp';
import { sandboxPart } from '../common/setup-sandbox';
import { versionPart } from '../common/setup-version';
import { type ClientSetup, extended, type SetupInspection, type SetupPart } from '../setup-part';
import { pluginPart } from './setup-plugin';

/** Keeps the host's private key and the server's tokens, which act as the person, from the agent's view. */
function secretsPart(file: string, env: Environment): SetupPart {
  const [keys, tokens] = [keysFolder(env), tokensFile(env)];
  // The first list binds the sandboxed shell and the second the Read tool, where `//` starts an absolute path.
  const lists = [
    { key: ['sandbox', 'filesystem', 'denyRead'], ours: [keys, tokens] },
    { key: ['permissions', 'deny'], ours: [`Read(/${keys}/**)`, `Read(/${tokens})`] },
  ];
  const change = (settings: SettingsFile, isWanted: boolean): void => {
    for (const { key, ours } of lists) {
      const present = settings.list(key);
      const next = isWanted
        ? [...present, ...ours.filter((entry) => !present.includes(entry))]
        : present.filter((entry) => !ours.some((own) => own === entry));
      if (next.length !== present.length) settings.set(key, next);
    }
  };
  return {
    name: 'secrets',
    install: ({ settings }) => change(settings(file), true),
    remove: ({ settings }) => change(settings(file), false),
    check: ({ settings, mend }) =>
      lists.every(({ key, ours }) => ours.every((entry) => settings(file).list(key).includes(entry)))
        ? ok("It may not read this host's key or the server's tokens.")
        : warning("An agent may read this host's key and the server's tokens.", mend),
  };
}

const STATUS_LINE = ['statusLine'];

function statusLineInvocation(settings: SettingsFile): Invocation | undefined {
  const invocation = invocationIn(settings.get([...STATUS_LINE, 'command']));
  return invocation?.args[0] === 'hook' && invocation.args[1] === 'statusline' ? invocation : undefined;
}

/** The user's own command, whether or not it is wrapped yet. Our `--wrap` is the only place that keeps it. */
function usersCommand(settings: SettingsFile): string | undefined {
  const args = statusLineInvocation(settings)?.args;
  if (args) return args.includes('--wrap') ? args[args.indexOf('--wrap') + 1] : undefined;
  const { command } = settings.table(STATUS_LINE);
  return typeof command === 'string' && command.trim() !== '' ? command : undefined;
}

function wrapStatusLine(settings: SettingsFile, own: Invocation): void {
  const theirs = usersCommand(settings);
  const command = commandOf(own, ['hook', 'statusline', ...(theirs ? ['--wrap', theirs] : ['--hints'])]);
  settings.set(STATUS_LINE, { ...settings.table(STATUS_LINE), type: 'command', command });
}

function unwrapStatusLine(settings: SettingsFile): void {
  if (!statusLineInvocation(settings)) return;
  const command = usersCommand(settings);
  settings.set(STATUS_LINE, command && { ...settings.table(STATUS_LINE), command });
}

/** `layers` gives the settings that apply in this directory, the strongest first. */
function statusLinePart(file: string, layers: (inspection: SetupInspection) => SettingsFile[]): SetupPart {
  return {
    name: 'statusLine',
    install({ settings, own, isPreview }) {
      // `--print` is what the person uses when the file cannot be edited, so such a file must not make it fail.
      if (isPreview) orNothing(() => settings(file).set(STATUS_LINE, SettingsFile.read(file).table(STATUS_LINE)));
      wrapStatusLine(settings(file), own);
    },
    remove: ({ settings }) => unwrapStatusLine(settings(file)),
    check(inspection) {
      const layer = fileThatSets(layers(inspection), STATUS_LINE) ?? inspection.settings(file);
      const invocation = statusLineInvocation(layer);
      if (invocation)
        return inspection.checkCommand('The status line', invocation) ?? ok('It records quota, context use and cost.');
      const mend =
        layer.file.path === file ? inspection.mend : 'Wrap that command with `needs hook statusline --wrap COMMAND`.';
      return warning(`The status line in ${layer.file.path} is not ours, so quota and cost stay unknown.`, mend);
    },
  };
}

const WAKE = { args: ['wake', '--wait'], options: { timeout: WEEK / SECOND, asyncRewake: true } };
const HOOKS: Hook[] = [
  ...hooksOn(['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'Stop'], 'claude'),
  ...hooksOn(['PostToolUseFailure', 'PostToolBatch', 'Notification', 'StopFailure', 'SubagentStop'], 'claude'),
  { event: 'PermissionRequest', args: ['claude', '--wait'], options: { timeout: DAY / SECOND } },
  ...hooksOn(['SessionEnd'], 'claude', LAST_MOMENT_TIMEOUT),
  { event: 'PreToolUse', args: ['claude'], matcher: 'AskUserQuestion', options: { timeout: TIMEOUT } },
  { event: 'Stop', ...WAKE },
  // A resumed or cleared session may have open needs, and is idle before its first Stop.
  { event: 'SessionStart', matcher: 'resume|clear', ...WAKE },
];
export function claudeSetup(env: Environment, cwd: string, file: string): ClientSetup {
  const home = dirname(file);
  const mcpFile = join(env.CLAUDE_CONFIG_DIR ? home : homeOf(env), '.claude.json');
  // A project's settings outrank the user's.
  const ofProject = ['settings.local.json', 'settings.json'].map((name) => join(cwd, '.claude', name));
  const layers = ({ settings }: SetupInspection): SettingsFile[] => [...readableSettings(ofProject), settings(file)];
  const hooks = hooksPart(file, HOOKS, (inspection) => allHooksDisabled(layers(inspection)));
  const keys = { rootsKey: ['sandbox', 'filesystem', 'allowWrite'], dirKey: ['env', 'NEEDS_DIR'] };
  return {
    home,
    settingsFiles: [file, mcpFile],
    parts: [
      extended(hooks, { install: (plan) => noteSwitchedOff(plan, allHooksDisabled([plan.settings(file)])) }),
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
