import { HOME, type Machine, PROJECT, pause } from './machine';
import { ASK, REPLIES, TOOL_ASK } from './story';

const QUIET = [
  'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
  'CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL',
  'DISABLE_TELEMETRY',
  'DISABLE_ERROR_REPORTING',
  'DISABLE_AUTOUPDATER',
];
export const bash = (on, command, more) => ({ on, tool: 'Bash', input: { command, description: 'A step', ...more } });
const options = ['Red', 'Blue'].map((label) => ({ label, description: `A ${label} one` }));
const questions = [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }];
const UNTIL_TOLD = `until [ -e ${HOME}/go-on ]; do sleep 1; done; touch ${HOME}/outside`;
export const DIALOG = /Do you want to proceed/;

export async function prepare(machine: Machine, configDir?: string, rules = []) {
  const projects = { [PROJECT]: { hasTrustDialogAccepted: true } };
  const settings = {
    permissions: { defaultMode: 'default' },
    sandbox: { enabled: true, autoAllowBashIfSandboxed: true },
    statusLine: { type: 'command', command: "echo 'my own line'" },
  };
  machine.write(
    `${configDir ?? HOME}/.claude.json`,
    JSON.stringify({ hasCompletedOnboarding: true, theme: 'dark', projects }),
  );
  machine.write(`${configDir ?? `${HOME}/.claude`}/settings.json`, JSON.stringify(settings));
  machine.env = {
    ANTHROPIC_BASE_URL: machine.modelUrl,
    ANTHROPIC_AUTH_TOKEN: 'dummy',
    CLAUDE_CODE_MAX_RETRIES: '0',
    ...Object.fromEntries(QUIET.map((name) => [name, '1'])),
    ...(configDir && { CLAUDE_CONFIG_DIR: configDir }),
  };
  await machine.call('script', [
    ...rules,
    ...REPLIES,
    bash('please-escalate', UNTIL_TOLD, { dangerouslyDisableSandbox: true }),
    bash('please-stray', `touch ${HOME}/outside`),
    bash('please-ask', ASK),
    { on: 'please-call', tool: 'mcp__needs__needs_add', input: TOOL_ASK },
    { on: 'please-delegate', tool: 'Agent', input: { description: 'A part', prompt: 'please-escalate' } },
    { on: 'please-form', tool: 'AskUserQuestion', input: { questions } },
  ]);
  await machine.needs('setup', 'claude');
}

export async function launch(machine: Machine) {
  await machine.open('claude');
  // The first launch offers auto mode, a moment after the prompt shows.
  await machine.see(/esc to decline/);
  await machine.until(async () => {
    if (!/esc to decline/.test(await machine.screen())) return true;
    await machine.keys('Escape');
    await pause(1000);
  }, 'the prompt');
}
