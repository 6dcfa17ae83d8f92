import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HOME, type Machine, machineFor, PROJECT } from './machine';
import { ASK, dialogClearsOnEscape, expectHealthy, lastHeard, REPLIES, rulingWakes, TOOL_ASK } from './story';

const QUIET = ['OPENCODE_DISABLE_MODELS_FETCH', 'OPENCODE_DISABLE_AUTOUPDATE', 'OPENCODE_DISABLE_DEFAULT_PLUGINS'];
const DIALOG = /Permission required/;
const bash = (on, command) => ({ on, tool: 'bash', input: { command, description: 'A step' } });
const options = ['Red', 'Blue'].map((label) => ({ label, description: `A ${label} one` }));
const questions = [{ question: 'Which colours?', header: 'Colours', multiple: true, options }];

async function prepare(machine: Machine) {
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${machine.modelUrl}/v1` },
    models: { mock: {} },
  };
  const permission = { bash: { '*': 'allow', 'touch *': 'ask' }, edit: 'ask' };
  const config = JSON.stringify({ model: 'mock/mock', provider: { mock }, permission }, null, 2);
  machine.write(`${HOME}/.config/opencode/opencode.jsonc`, `${config}\n// My own.\n`);
  machine.env = {
    npm_config_offline: 'true',
    OPENCODE_EXPERIMENTAL_PLAN_MODE: '1',
    ...Object.fromEntries(QUIET.map((name) => [name, '1'])),
  };
  await machine.call('script', [
    ...REPLIES,
    { on: 'Use Postgres', text: 'Going on with Postgres.' },
    { on: 'please-wonder', text: 'Which database should I use?' },
    bash('please-escalate', 'touch made'),
    bash('please-ask', ASK),
    bash('please-sleep', 'sleep 100'),
    { on: 'please-write', tool: 'write', input: { filePath: `${PROJECT}/new.txt`, content: 'A line\n' } },
    { on: 'please-call', tool: 'needs_needs_add', input: TOOL_ASK },
    { on: 'please-plan', tool: 'plan_exit', input: {} },
    { on: 'please-form', tool: 'question', input: { questions } },
    {
      on: 'please-delegate',
      tool: 'task',
      input: { description: 'A part', prompt: 'please-escalate', subagent_type: 'general' },
    },
  ]);
  await machine.needs('setup', 'opencode');
}

async function dialogAfter(machine: Machine, prompt: string) {
  await machine.prompt(prompt);
  const open = async () => (await machine.needs('status')).sessions[0]?.dialogs.find(({ answerable }) => answerable);
  return machine.until(open, 'the dialog');
}

async function answer(machine: Machine, ...args) {
  expect(await machine.needs('answer', ...args)).toMatchObject({ outcome: { by: 'inbox' } });
  await machine.session({ mark: 'done' });
  return (await lastHeard(machine)).news;
}

// Each test goes on from the one before.
describe('OpenCode', () => {
  const machine = machineFor(() => prepare(machine));
  const made = () => `${machine.root}${PROJECT}/made`;

  test("a closing question is a wait, and a reply comes as the user's message to the same agent", async () => {
    await machine.open('opencode --agent plan');
    await machine.see(/Ask anything/);
    await machine.prompt('please-wonder');
    const { session } = await machine.session({ mark: 'needs-you' });
    expect(session).toMatchObject({ agent: 'opencode', health: 'alive', loc: 'agent:0' });
    await machine.needs('reply', session.id, 'Use Postgres.');
    await machine.session({ mark: 'done', message: 'Going on with Postgres.' });
    const { news, whole } = await lastHeard(machine);
    expect(JSON.parse(news)).toEqual([{ role: 'user', content: 'Use Postgres.' }]);
    // Only the plan agent has this tool.
    expect(whole).toContain('"name":"plan_exit"');
    expect(whole).toContain('<name>needs</name>');
  });

  test('a plan is a form', async () => {
    const { id } = await dialogAfter(machine, 'please-plan');
    expect(await answer(machine, id, '--pick', 'Yes')).toContain('has been approved');
  });

  test('a permission is one wait, and Esc ends it', () => dialogClearsOnEscape(machine, DIALOG));

  test('a permission is denied and allowed from outside, each with its note', async () => {
    const denied = await dialogAfter(machine, 'please-escalate');
    expect(await answer(machine, denied.id, 'deny', '--note', 'Not there.')).toContain('Not there.');
    expect(fs.existsSync(made())).toBe(false);
    const allowed = await dialogAfter(machine, 'please-escalate');
    expect(await answer(machine, allowed.id, 'allow', '--note', 'Only this once.')).toContain('Only this once.');
    expect(fs.existsSync(made())).toBe(true);
  });

  test('an edit is shown as a diff, and the pane may answer first', async () => {
    const { id } = await dialogAfter(machine, 'please-write');
    expect((await machine.needs('show', id)).files).toEqual([
      { path: `${PROJECT}/new.txt`, diff: expect.stringMatching(/^@@ .*\n\+A line\n/) },
    ]);
    await machine.choose(DIALOG, 'Enter');
    await machine.session({ mark: 'done' });
    expect(await machine.needs('answer', id, 'deny')).toHaveProperty('error');
  });

  test('a form is answered, or denied with a note that follows as a reply', async () => {
    const form = await dialogAfter(machine, 'please-form');
    expect(await answer(machine, form.id, '--pick', 'Red,Blue')).toContain('Red, Blue');
    const denied = await dialogAfter(machine, 'please-form');
    expect(await answer(machine, denied.id, 'deny', '--note', 'Use Postgres.')).toContain('Use Postgres.');
  });

  test("a subagent's permission is its parent's wait, and can be allowed for good", async () => {
    await answer(machine, (await dialogAfter(machine, 'please-delegate')).id, 'allow', '--always');
    fs.rmSync(made());
    await machine.prompt('please-escalate');
    await machine.until(() => fs.existsSync(made()), 'the command');
    expect((await machine.session({ mark: 'done' })).status.sessions).toHaveLength(1);
  });

  test('an interrupted turn leaves it idle', async () => {
    await machine.prompt('please-sleep');
    await machine.choose(/sleep 100/, 'Escape');
    await machine.choose(/again to interrupt/, 'Escape');
    await machine.session({ mark: 'idle' });
  });

  test.each(['please-ask', 'please-call'])('a ruling wakes it: %s', async (prompt) => {
    await machine.prompt(prompt);
    await rulingWakes(machine, 2000);
  });

  test('its end is seen, and so is a whole `opencode run`', async () => {
    await machine.keys('C-d');
    await machine.session({ mark: 'ended' });
    await machine.ok('opencode', ['run', 'please-write']);
    const { sessions } = await machine.needs('status');
    expect(sessions.map(({ mark }) => mark)).toEqual(['ended', 'ended']);
    await expectHealthy(machine, 'opencode');
  });
});
