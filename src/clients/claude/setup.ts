import { basename, dirname, join } from 'node:path';
import { ok, orNothing, warning } from '../../domain/errors';
import { DAY, SECOND, WEEK } from '../../domain/time';
import { homeOf } from '../../system/files/places';
import { commandOf, type Invocation, invocationIn } from '../../system/launcher/launcher';
import type { Environment } from '../../system/programs/run';
import { fileThatSets, SettingsFile } from '../../system/settings/settings-file';
import { readUserFile } from '../../system/settings/user-file';
import { keysFolder, tokensFile } from '../../system/state/keys';
import { PLUGIN_VARIABLE } from '../../system/state/reply-queue';
import {
  allHooksDisabled,
  type Hook,
  hooksOn,
  hooksPart,
  LAST_MOMENT_TIMEOUT,
  switchedOffNote,
  TIMEOUT,
} from '../common/setup-hooks';
import {
  type ClientSetup,
  mcpPart,
  planOwnFile,
  replyFolders,
  SETTINGS_START,
  type SetupPart,
  settingsIn,
  skillPart,
  versionPart,
} from '../common/setup-parts';
import { sandboxPart } from '../common/setup-sandbox';
import { ORIGIN_VARIABLE, OUR_ORIGIN } from './events';
import { FORM_PLUGIN } from './form-plugin';

interface PluginSettings {
  /** Runs `needs hook reply`. */
  command: string;
  /** The plugin watches these, as a new reply changes one of them. */
  folders: string[];
}

/** The plugin's module. It runs inside Claude Code, without Node, and starts a process only when a folder has changed. */
function pluginModule(settings: PluginSettings): string {
  return `// Written by \`needs setup claude\`. It passes on what the person sends with \`needs reply\`.
${SETTINGS_START}${JSON.stringify(settings)};
const LOOK_EVERY_MS = 500;
const ASK_AGAIN_EVERY = 10;

let seen = '';
let looksLeft = 0;
let isLooking = false;
let turnId;
let isStopping = false;

async function callNeeds($, input) {
  const { stdout } = await $.process.run(['/bin/sh', '-c', SETTINGS.command], { stdin: JSON.stringify(input) });
  return stdout ? JSON.parse(stdout) : undefined;
}

// The prompt's hook runs inside \`submit\`, and learns from this variable whether a person wrote the prompt.
async function from($, origin, submit) {
  await $.env.set('${ORIGIN_VARIABLE}', origin);
  try {
    return await submit();
  } finally {
    await $.env.set('${ORIGIN_VARIABLE}', undefined);
  }
}

async function speak($, id, text) {
  try {
    if ((await $.session.id()) !== id) return '/clear has replaced its session';
    // A leading slash would mark a command, which a plugin may not send. A reply is always prose.
    const prose = text.startsWith('/') ? 'My reply: ' + text : text;
    const { drop } = await from($, '${OUR_ORIGIN}', () => $.prompt.submit({ text: prose, asUser: true }));
    return drop === undefined ? '' : 'Claude Code did not take it: ' + drop;
  } catch (error) {
    return 'Claude Code did not take it: ' + error.message;
  }
}

async function stop($) {
  isStopping = true;
  await $.turn.abort({ turnId }).catch(() => (isStopping = false));
}

async function look($) {
  let times = '';
  for (const folder of SETTINGS.folders) times += (await $.fs.stat(folder).catch(() => undefined))?.mtimeMs ?? '';
  const isDue = looksLeft > 0 && --looksLeft === 0;
  if (times === seen && !isDue) return;
  seen = times;
  looksLeft = ASK_AGAIN_EVERY;
  const session_id = await $.session.id();
  const asked = turnId;
  const { ids, text, isWaiting, stops } = await callNeeds($, { session_id });
  if (stops && asked === turnId) await stop($);
  if (!isWaiting) looksLeft = 0;
  if (ids.length > 0) await callNeeds($, { session_id, ids, failure: await speak($, session_id, text) });
}

${FORM_PLUGIN}

export const register = (on) => {
  offerForms(on);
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
  on('prompt.submit', ($, event, next) => {
    const { kind, name } = event.origin ?? {};
    return from($, name === '${MANIFEST.name}' ? '${OUR_ORIGIN}' : kind, () => next(event));
  });
  on('turn.start', ($, event, next) => {
    if (!event.agentId) [turnId, isStopping] = [event.turnId, false];
    return next(event);
  });
  // An abort moves a running command to the background, where its end would start another turn.
  on('tool.call', async ($, event, next) => {
    const outcome = await next(event);
    const { backgroundedByTurnAbort, backgroundTaskId: task_id } = outcome?.result ?? {};
    if (isStopping && backgroundedByTurnAbort) $.clock.after(0, () => $.tool.call({ tool: 'TaskStop', task_id }).catch(() => {}));
    return outcome;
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
function pluginPart(home: string): SetupPart {
  const folder = join(home, 'skills', MANIFEST.name);
  return {
    name: 'replies',
    edit(plan) {
      const settings = { command: commandOf(plan.own, ['hook', 'reply']), folders: replyFolders(plan) };
      for (const [name, text] of filesOf(settings))
        planOwnFile(plan, join(folder, name), text, `plugin-${basename(name)}`);
    },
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

/** Keeps the host's private key and the server's tokens, which act as the person, from the agent's view. */
function secretsPart(file: string, env: Environment): SetupPart {
  const [keys, tokens] = [keysFolder(env), tokensFile(env)];
  // The first list binds the sandboxed shell and the second the Read tool, where `//` starts an absolute path.
  const lists = [
    { key: ['sandbox', 'filesystem', 'denyRead'], ours: [keys, tokens] },
    { key: ['permissions', 'deny'], ours: [`Read(/${keys}/**)`, `Read(/${tokens})`] },
  ];
  return {
    name: 'secrets',
    edit({ settings, isInstall }) {
      for (const { key, ours } of lists) {
        const present = settings(file).list(key);
        const next = isInstall
          ? [...present, ...ours.filter((entry) => !present.includes(entry))]
          : present.filter((entry) => !ours.some((own) => own === entry));
        if (next.length !== present.length) settings(file).set(key, next);
      }
    },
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

function statusLinePart(file: string): SetupPart {
  return {
    name: 'statusLine',
    edit(plan) {
      const settings = plan.settings(file);
      if (!plan.isInstall && !statusLineInvocation(settings)) return;
      // `--print` is what the person uses when the file cannot be edited, so such a file must not make it fail.
      if (plan.isPreview) orNothing(() => settings.set(STATUS_LINE, SettingsFile.read(file).table(STATUS_LINE)));
      const [present, theirs] = [settings.table(STATUS_LINE), usersCommand(settings)];
      const command = commandOf(plan.own, ['hook', 'statusline', ...(theirs ? ['--wrap', theirs] : ['--hints'])]);
      if (plan.isInstall) settings.set(STATUS_LINE, { ...present, type: 'command', command });
      else settings.set(STATUS_LINE, theirs && { ...present, command: theirs });
    },
    check({ inForce, settings, mend, checkCommand }) {
      const layer = fileThatSets(inForce, STATUS_LINE) ?? settings(file);
      const invocation = statusLineInvocation(layer);
      if (invocation)
        return checkCommand('The status line', invocation) ?? ok('It records quota, context use and cost.');
      const how = layer.file.path === file ? mend : 'Wrap that command with `needs hook statusline --wrap COMMAND`.';
      return warning(`The status line in ${layer.file.path} is not ours, so quota and cost stay unknown.`, how);
    },
  };
}

const WAKE = { args: ['wake', '--wait'], options: { timeout: WEEK / SECOND, asyncRewake: true } };
const HOOKS: Hook[] = [
  ...hooksOn(['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'Stop'], 'claude'),
  ...hooksOn(['PostToolUseFailure', 'PostToolBatch', 'Notification', 'StopFailure', 'SubagentStop'], 'claude'),
  ...hooksOn(['Interrupt', 'PermissionDenied'], 'claude'),
  { event: 'PermissionRequest', args: ['claude', '--wait'], options: { timeout: DAY / SECOND } },
  { event: 'Elicitation', args: ['claude', '--wait'], options: { timeout: DAY / SECOND } },
  ...hooksOn(['ElicitationResult'], 'claude'),
  ...hooksOn(['SessionEnd'], 'claude', LAST_MOMENT_TIMEOUT),
  // The tools that can hang, so that a session's activity names the call that it is in.
  {
    event: 'PreToolUse',
    args: ['claude'],
    matcher: 'AskUserQuestion|Bash|Agent|Web.*|mcp__.*',
    options: { timeout: TIMEOUT },
  },
  { event: 'Stop', ...WAKE },
  // After Esc there is no Stop, and only a hook that was started before it can wake the session.
  { event: 'UserPromptSubmit', ...WAKE },
  // A resumed or cleared session may have open needs, and is idle before its first Stop.
  { event: 'SessionStart', matcher: 'resume|clear', ...WAKE },
];
export function claudeSetup(env: Environment, cwd: string, file: string): ClientSetup {
  const home = dirname(file);
  const mcpFile = join(env.CLAUDE_CONFIG_DIR ? home : homeOf(env), '.claude.json');
  return {
    home,
    settingsFiles: [file, mcpFile],
    layers: [join(cwd, '.claude/settings.local.json'), join(cwd, '.claude/settings.json'), file],
    parts: [
      hooksPart(HOOKS, {
        switchedOff: ({ inForce }) => allHooksDisabled(inForce),
        note: ({ settings }) => switchedOffNote(allHooksDisabled([settings(file)])),
      }),
      skillPart(join(home, 'skills/needs/SKILL.md')),
      pluginPart(home),
      mcpPart(mcpFile, ['mcpServers', 'needs'], { type: 'stdio' }),
      sandboxPart({ file, rootsKey: ['sandbox', 'filesystem', 'allowWrite'], dirKey: ['env', 'NEEDS_DIR'] }),
      secretsPart(file, env),
      statusLinePart(file),
      versionPart('@anthropic-ai/claude-code', '2.1.145'),
    ],
  };
}
