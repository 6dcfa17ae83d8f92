import * as fs from 'node:fs';
import { HOME, type Machine, PROJECT } from './machine';
import { ASK, lastHeard, REPLIES, TOOL_ASK } from './story';

const QUIET = ['OPENCODE_DISABLE_MODELS_FETCH', 'OPENCODE_DISABLE_AUTOUPDATE', 'OPENCODE_DISABLE_DEFAULT_PLUGINS'];
export const DIALOG = /Permission required/;
const options = ['Red', 'Blue'].map((label) => ({ label, description: `A ${label} one` }));
const questions = [{ question: 'Which colours?', header: 'Colours', multiple: true, options }];

/** Each version's own tools. OpenCode 2 calls an MCP server from a script. */
export const TOOLS = {
  1: {
    shell: (command) => ({ tool: 'bash', input: { command, description: 'A step' } }),
    write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
    child: (input) => ({ tool: 'task', input: { description: 'A part', subagent_type: 'general', ...input } }),
    mcp: (name, input) => ({ tool: `needs_${name}`, input }),
  },
  2: {
    shell: (command) => ({ tool: 'shell', input: { command } }),
    write: (path, content) => ({ tool: 'write', input: { path, content } }),
    child: (input) => ({ tool: 'subagent', input: { description: 'A part', agent: 'general', ...input } }),
    mcp: (name, input) => ({
      tool: 'execute',
      input: { code: `return tools.needs.${name}(${JSON.stringify(input)})` },
    }),
  },
};

/** Set-up runs while `opencode` is still version 1, so version 2 is always tested as an upgrade. */
export async function prepare(machine: Machine, version: number, moreConfig = {}, rules = []) {
  const { shell, write, child, mcp } = TOOLS[version];
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${machine.modelUrl}/v1` },
    models: { mock: {} },
  };
  const permission = { bash: { '*': 'allow', 'touch *': 'ask' }, edit: 'ask' };
  const config = JSON.stringify({ model: 'mock/mock', provider: { mock }, permission, ...moreConfig }, null, 2);
  machine.write(`${HOME}/.config/opencode/opencode.jsonc`, `${config}\n// My own.\n`);
  machine.env = {
    npm_config_offline: 'true',
    OPENCODE_EXPERIMENTAL_PLAN_MODE: '1',
    OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: '1',
    ...Object.fromEntries(QUIET.map((name) => [name, '1'])),
  };
  await machine.call('script', [
    ...rules,
    ...REPLIES,
    { on: 'Use Postgres', text: 'Going on with Postgres.' },
    { on: 'please-wonder', text: 'Which database should I use?' },
    { on: 'please-escalate', ...shell('touch made') },
    { on: 'please-chain', ...shell('echo one > first; touch made') },
    { on: 'please-ask', ...shell(ASK) },
    { on: 'please-sleep', ...shell('sleep 100') },
    { on: 'please-linger', ...shell('until rm go 2>/dev/null; do sleep 0.2; done') },
    { on: 'please-write', ...write(`${PROJECT}/new.txt`, 'A line\n') },
    { on: 'please-call', ...mcp('needs_add', TOOL_ASK) },
    { on: 'please-elicit', tool: 'execute', input: { code: 'return tools.asker.ask({})' } },
    { on: 'please-plan', tool: 'plan_exit', input: {} },
    { on: 'please-form', tool: 'question', input: { questions } },
    { on: 'please-delegate', ...child({ prompt: 'please-escalate' }) },
    { on: 'please-same-outer', ...child({ prompt: 'please-same-inner' }), callId: 'call_0' },
    { on: 'please-same-inner', ...shell('echo inner; touch made'), callId: 'call_0' },
    { on: 'please-await', ...child({ prompt: 'please-sleep' }) },
    { on: 'please-hand-over', ...child({ prompt: 'please-ask' }) },
    { on: 'please-detach', ...child({ prompt: 'please-linger', background: true }) },
  ]);
  await machine.needs('setup', 'opencode');
  if (version === 2) fs.renameSync(`${machine.root}/opt/bin/opencode2`, `${machine.root}/opt/bin/opencode`);
}

export async function start(machine: Machine, flags = '') {
  await machine.open(`opencode ${flags}`);
  // OpenCode 2 draws its prompt before it has a model, and drops an Enter until then.
  await machine.see(/Ask anything.*· mock/s);
}

export async function dialogAfter(machine: Machine, prompt: string) {
  await machine.prompt(prompt);
  const open = async () => (await machine.needs('status')).sessions[0]?.dialogs.find(({ answerable }) => answerable);
  return machine.until(open, 'the dialog');
}

/** Answers from the inbox, and gives what the model then heard. */
export async function answer(machine: Machine, ...args) {
  const answered = await machine.needs('answer', ...args);
  if (answered.outcome?.by !== 'inbox') throw new Error(JSON.stringify(answered));
  await machine.session({ mark: 'done' });
  return (await lastHeard(machine)).news;
}
