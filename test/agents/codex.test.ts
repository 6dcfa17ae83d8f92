import { describe, expect, test } from 'vitest';
import { HOME, type Machine, machineFor, PROJECT } from './machine';
import { A_MINUTE, ASK, dialogClearsOnEscape, expectHealthy, lastHeard, REPLIES, rulingWakes, TOOL_ASK } from './story';

const configFor = (url) => `model = "mock"
model_provider = "mock"
approval_policy = "on-request"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false

[model_providers.mock]
name = "Mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[analytics]
enabled = false

[feedback]
enabled = false

[features]
daemon_updates = false
in_app_updates = false
plugins = false
apps = false

[projects."${PROJECT}"]
trust_level = "trusted"
`;
const shell = (on, cmd, more) => ({ on, tool: 'exec_command', input: { cmd, ...more } });
const escalated = { sandbox_permissions: 'require_escalated', justification: 'It lies outside the project.' };
const UNTIL_TOLD = `until [ -e ${HOME}/go-on ]; do sleep 1; done; touch ${HOME}/outside`;
const options = ['Red', 'Blue'].map((label) => ({ label, description: `A ${label} one` }));
const QUESTIONS = [{ id: 'colour', header: 'Colour', question: 'Which colour?', options }];
const DIALOG = /Would you like to run/;

async function launch(machine: Machine, command: string, home?: string) {
  machine.write(`${home ?? `${HOME}/.codex`}/config.toml`, configFor(machine.modelUrl));
  machine.env = { MOCK_KEY: 'dummy', ...(home && { CODEX_HOME: home }) };
  await machine.call('script', [
    ...REPLIES,
    shell('please-escalate', UNTIL_TOLD, { ...escalated, yield_time_ms: 30_000 }),
    shell('please-stray', `touch ${HOME}/outside`),
    shell('please-ask', ASK),
    { on: 'please-form', tool: 'request_user_input', input: { questions: QUESTIONS } },
    { on: 'please-call', namespace: 'mcp__needs', tool: 'needs_add', input: TOOL_ASK },
  ]);
  await machine.needs('setup', 'codex');
  await machine.open(command);
}

async function trustHooks(machine: Machine) {
  const trust = async () => (await machine.needs('doctor')).checks.find(({ name }) => name === 'codex.trust').status;
  const [, number] = await machine.see(/(\d)\. Trust all/);
  expect(await trust()).toBe('broken');
  await machine.choose(/Trust all/, number, 'Enter');
  await machine.until(async () => (await trust()) === 'ok', 'trust');
}

// In each group, a test goes on from the one before.

describe('one session under the shared daemon', () => {
  const machine = machineFor(() => launch(machine, 'codex'));

  test('doctor tells of untrusted hooks until the person trusts them', () => trustHooks(machine));

  test('its sandbox is on, it has the skill, and its pane is not believed', async () => {
    await machine.prompt('please-stray');
    const { session } = await machine.session({ agent: 'codex', mark: 'done' });
    const { news, whole } = await lastHeard(machine);
    expect(news).toMatch(/Read-only file system/i);
    expect(whole.includes('needs/SKILL.md')).toBe(true);
    expect(session).toMatchObject({ loc: null, health: 'unknown' });
  });

  test('an approval dialog is one wait, and Esc ends it', () => dialogClearsOnEscape(machine, DIALOG));

  test('an approved command ends the wait when it ends', async () => {
    await machine.prompt('please-escalate');
    await machine.session({ mark: 'needs-you' });
    await machine.choose(DIALOG, 'Enter');
    machine.write(`${HOME}/go-on`, '');
    expect((await machine.session({ mark: 'done' })).status.needsYou).toBe(0);
  });

  test('it asks from its sandbox, and a ruling a minute later wakes it', async () => {
    await machine.prompt('please-ask');
    await rulingWakes(machine, A_MINUTE);
  });

  test('an ask by MCP gets its session from the hook', async () => {
    await machine.prompt('please-call');
    await rulingWakes(machine, 1000);
  });

  test('a question form in plan mode keeps its options, and an answer ends it', async () => {
    await machine.prompt('/plan');
    await machine.see(/Plan mode/i);
    await machine.prompt('please-form');
    const { session } = await machine.session({ agentState: 'waiting' });
    expect(session.wait).toEqual({ type: 'form', options: ['Red', 'Blue'] });
    await machine.choose(/A Blue one/, 'Enter');
    await machine.session({ mark: 'done' });
  });

  test('doctor finds nothing wrong, and set-up again keeps the trust', async () => {
    const { changes } = await machine.needs('setup', 'codex');
    expect(changes.filter(({ action }) => action !== 'unchanged')).toEqual([]);
    await expectHealthy(machine, 'codex');
  });
});

describe('with no daemon, under CODEX_HOME', () => {
  const machine = machineFor(async () => {
    await launch(machine, 'codex --no-daemon', `${HOME}/other codex`);
    await trustHooks(machine);
  });

  test('its pane and its process are known', async () => {
    await machine.prompt('please-stray');
    expect((await machine.session({ mark: 'done' })).session).toMatchObject({ loc: 'agent:0', health: 'alive' });
  });

  test('a ruling wakes it', async () => {
    await machine.prompt('please-ask');
    await rulingWakes(machine, 1000);
  });

  test('/quit ends it', async () => {
    await machine.prompt('/quit');
    expect((await machine.session({ mark: 'ended', health: 'dead' })).status.allClear).toBe(true);
  });
});
