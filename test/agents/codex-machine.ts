import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { HOME, type Machine, PROJECT } from './machine';
import { ASK, REPLIES, TOOL_ASK } from './story';

const configFor = (url) => `model = "mock"
model_provider = "mock"
approval_policy = "on-request"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
model_catalog_json = "${HOME}/models.json"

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

[mcp_servers.deploy]
command = "node"
args = ["/opt/inside/codex-form-server.mjs"]

[projects."${PROJECT}"]
trust_level = "trusted"
`;
export const shell = (on, cmd, more) => ({ on, tool: 'exec_command', input: { cmd, ...more } });
export const escalated = { sandbox_permissions: 'require_escalated', justification: 'It lies outside the project.' };
const UNTIL_TOLD = `until [ -e ${HOME}/go-on ]; do sleep 1; done; touch ${HOME}/outside`;
const options = ['Red', 'Blue'].map((label) => ({ label, description: `A ${label} one` }));
const QUESTIONS = [{ id: 'colour', header: 'Colour', question: 'Which colour?', options }];
export const DIALOG = /Would you like to run/;

/** Codex offers `request_user_input_async` only to a model whose entry in its catalog names that tool. */
async function catalogOf(machine: Machine) {
  await machine.ok('sh', ['-c', `codex debug models --bundled > ${HOME}/models.json`]);
  const { models } = JSON.parse(readFileSync(`${machine.root}${HOME}/models.json`, 'utf8'));
  const plain = models.find(({ tool_mode }) => !tool_mode);
  const own = { slug: 'mock', upgrade: null, supports_search_tool: false };
  return { models: [{ ...plain, ...own, experimental_supported_tools: ['request_user_input_async'] }] };
}

export async function launch(machine: Machine, command: string, home?: string, replies: object[] = []) {
  machine.write(`${HOME}/models.json`, JSON.stringify(await catalogOf(machine)));
  machine.write(`${home ?? `${HOME}/.codex`}/config.toml`, configFor(machine.modelUrl));
  machine.env = { MOCK_KEY: 'dummy', ...(home && { CODEX_HOME: home }) };
  await machine.call('script', [
    ...replies,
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

export async function trustHooks(machine: Machine) {
  const trust = async () => (await machine.needs('doctor')).checks.find(({ name }) => name === 'codex.trust').status;
  const [, number] = await machine.see(/(\d)\. Trust all/);
  expect(await trust()).toBe('broken');
  await machine.choose(/Trust all/, number, 'Enter');
  await machine.until(async () => (await trust()) === 'ok', 'trust');
}
