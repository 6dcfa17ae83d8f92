import { describe, expect, test } from 'vitest';
import { HOME, machineFor, PROJECT, pause, STORE } from './machine';
import { ASK, dialogClearsOnEscape, expectHealthy, lastHeard, REPLIES, TOOL_ASK } from './story';

// In each group, a test goes on from the one before.

const DIALOG = /Do you want to/;
const bash = (on, command) => ({ on, tool: 'bash', input: { command, description: 'A step', initial_wait: 120 } });
const task = (on, prompt) => ({
  on,
  tool: 'task',
  input: { description: 'A part', name: 'part', agent_type: 'general-purpose', prompt },
});
const FORM = {
  message: 'Which colour?',
  requestedSchema: { properties: { colour: { type: 'string', enum: ['Red', 'Blue'] } } },
};
const PLAN = { summary: 'Paint it.', actions: ['interactive', 'exit_only'], recommendedAction: 'interactive' };
const RULES = [
  ...REPLIES,
  { on: 'Not that way', tool: 'create', input: { path: `${PROJECT}/paint.txt`, file_text: 'red\n' } },
  bash('please-escalate', `until [ -e ${HOME}/go-on ]; do sleep 1; done; touch ${HOME}/outside`),
  bash('please-list', 'ls'),
  bash('please-ask', ASK),
  bash('please-touch', 'touch part'),
  task('please-hand-over', 'please-touch'),
  task('please-delegate', 'please-pass-on'),
  task('please-pass-on', 'please-ask'),
  { on: 'please-wonder', text: 'Should I use Redis or Postgres?' },
  { on: 'please-form', tool: 'ask_user', input: FORM },
  { on: 'please-plan', tool: 'exit_plan_mode', input: PLAN },
  { on: 'please-look', calls: ['tea', 'jam'].map((item) => ({ tool: 'shop-look', input: { item } })) },
  { on: 'please-order', tool: 'shop-order', input: {} },
  { on: 'please-call', tool: 'needs-needs_add', input: TOOL_ASK },
];

async function launch(machine, flags, more = {}) {
  const model = { COPILOT_PROVIDER_BASE_URL: `${machine.modelUrl}/v1`, COPILOT_MODEL: 'mock' };
  machine.env = { COPILOT_OFFLINE: 'true', NEEDS_DIR: STORE, ...model, ...more };
  await machine.call('script', RULES);
  await machine.needs('setup', 'copilot');
  await machine.open(`copilot ${flags}`);
  await machine.choose(/trust the files/, 'Enter');
  await machine.see(/servers? connected/);
}

/** Waits for a turn that ends on the agent's own need, and rules on that. */
async function ruleOnItsAsk(machine) {
  const { id, foldedInto } = await machine.until(
    async () => (await machine.needs('status')).sessions.find((session) => session.foldedInto),
    "a turn that ends on the agent's need",
  );
  await machine.needs('rule', foldedInto, 'y', '--note', `Noted for ${foldedInto}.`);
  return id;
}

describe('one session that asks before it acts', () => {
  const machine = machineFor(() => launch(machine, ''));

  test('a call with no dialog is no wait, and it has the skill, a pane and a process', async () => {
    await machine.prompt('please-list');
    const { session, status } = await machine.session({ agent: 'copilot', mark: 'done', message: 'That is all.' });
    expect(session).toMatchObject({ loc: 'agent:0', health: 'alive' });
    expect(status.needsYou).toBe(0);
    expect((await lastHeard(machine)).whole).toContain('<name>needs</name>');
  });

  test('a permission dialog is one wait, and Esc ends it', () => dialogClearsOnEscape(machine, DIALOG));

  test('a path and then its command are asked for, and the last approval ends the wait at once', async () => {
    await machine.prompt('please-escalate');
    const [{ id }] = await machine.until(async () => {
      const [{ dialogs }] = (await machine.needs('status')).sessions;
      return dialogs[0]?.id && dialogs;
    }, 'the dialog');
    expect(JSON.stringify((await machine.needs('show', id)).details)).toContain(`${HOME}/outside`);
    await machine.choose(DIALOG, 'Enter');
    await machine.see(/run this command/);
    await pause(1000);
    expect(await machine.needs('status')).toMatchObject({ needsYou: 1 });
    await machine.choose(DIALOG, 'Enter');
    await machine.session({ mark: 'working' });
    machine.write(`${HOME}/go-on`, '');
    await machine.session({ mark: 'done' });
  });

  test('after a No, only the next dialog is listed, with its diff', async () => {
    await machine.prompt('please-escalate');
    await machine.session({ mark: 'needs-you' });
    const [, number] = await machine.see(/(\d)\. No/);
    await machine.choose(DIALOG, number);
    await machine.prompt('Not that way');
    const { session } = await machine.session({ message: `Allow create? ${PROJECT}/paint.txt` });
    expect(session.dialogs).toMatchObject([{ answerable: false, why: expect.stringContaining('pane') }]);
    expect((await machine.needs('show', session.dialogs[0].id)).files[0].diff).toContain('+red');
    await machine.choose(DIALOG, 'Escape');
    await machine.session({ mark: 'idle' });
  });

  test("a subagent's dialog is the session's wait", async () => {
    await machine.prompt('please-hand-over');
    const { status } = await machine.session({ message: 'Allow bash? touch part' });
    expect(status).toMatchObject({ needsYou: 1, sessions: [{ dialogs: [{ type: 'permission' }] }] });
    await machine.choose(DIALOG, 'Enter');
    await machine.session({ mark: 'done' });
  });

  test('a form keeps its options, and an answer ends it', async () => {
    await machine.prompt('please-form');
    await machine.see(/Blue/);
    const { session } = await machine.session({ agentState: 'waiting' });
    expect(session.wait).toEqual({ type: 'form', options: ['Red', 'Blue'] });
    await machine.choose(/Blue/, 'Enter');
    await machine.session({ mark: 'done' });
  });

  test('a turn that ends on a question is a wait', async () => {
    await machine.prompt('please-wonder');
    const { session } = await machine.session({ mark: 'needs-you', message: 'Should I use Redis or Postgres?' });
    expect(JSON.stringify(await machine.needs('reply', session.id, 'Redis.'))).toContain('needs jump');
  });

  test('a plan is a wait', async () => {
    await machine.prompt('/plan please-plan');
    const { session } = await machine.session({ message: 'Approve the plan?\nPaint it.' });
    expect(session.dialogs).toMatchObject([{ type: 'plan' }]);
    await machine.choose(/Paint it/, 'Escape');
    await machine.until(async () => (await machine.needs('status')).needsYou === 0, 'the end of the wait');
  });

  test('doctor finds nothing wrong', () => expectHealthy(machine, 'copilot'));

  test('/exit ends it', async () => {
    await machine.prompt('/exit');
    expect((await machine.session({ mark: 'ended', health: 'dead' })).status.allClear).toBe(true);
  });
});

describe('with all allowed, under COPILOT_HOME', () => {
  const machine = machineFor(() => launch(machine, '--allow-all', { COPILOT_HOME: `${HOME}/other copilot` }));

  test.each(['please-ask', 'please-call'])('%s: the ruling comes with the next prompt', async (prompt) => {
    await machine.prompt(prompt);
    const id = await ruleOnItsAsk(machine);
    await machine.prompt('Go on');
    const { status } = await machine.session({ id, mark: 'done', message: 'Going on with Redis.' });
    expect(status).toMatchObject({ needsYou: 0, undelivered: [] });
    expect((await lastHeard(machine)).whole).toContain('<name>needs</name>');
  });

  test('/clear ends the session, and the next one is seen', async () => {
    await machine.prompt('/clear');
    await machine.session({ mark: 'ended' });
    await pause(2000);
    await machine.prompt('please-list');
    expect((await machine.session({ mark: 'done' })).status.allClear).toBe(true);
  });

  test("what a subagent's subagent asks is the session's ask", async () => {
    const { id } = (await machine.session({ mark: 'done' })).session;
    const ask = ASK.replace('sessions', 'drafts');
    await machine.call('script', [bash('please-ask', ask), ...RULES]);
    await machine.prompt('please-delegate');
    const need = await machine.until(async () => (await machine.needs('status')).needs[0], 'the ask');
    expect(need.pane.sessionId).toBe(id);
    await machine.session({ id, mark: 'done' });
    expect((await machine.needs('status')).sessions).toHaveLength(2);
  });

  test('a `wait` in the background starts a turn once there is a ruling', async () => {
    const [{ id }] = (await machine.needs('status')).needs;
    const input = { command: `needs wait ${id}`, description: 'Wait', mode: 'async' };
    await machine.call('script', [{ on: 'please-wait', tool: 'bash', input }, ...RULES]);
    await machine.prompt('please-wait');
    await machine.see(/needs wait.*That is all/s);
    await pause(2000);
    await machine.needs('rule', id, 'y', '--note', `Noted for ${id}.`);
    await machine.see(/needs wait.*Going on with Redis/s);
  });
});

describe('with an MCP server that has a form', () => {
  const machine = machineFor(async () => {
    const shop = { type: 'local', command: 'node', args: ['/opt/inside/shop.mjs'], tools: ['*'] };
    machine.write(`${HOME}/.copilot/mcp-config.json`, JSON.stringify({ mcpServers: { shop } }));
    await launch(machine, '');
  });

  test('two calls are two dialogs, and the end of the first leaves the second', async () => {
    await machine.prompt('please-look');
    const texts = async () => (await machine.needs('status')).sessions[0]?.dialogs.map(({ text }) => text).sort();
    const shows = (...items) =>
      machine.until(
        async () => `${await texts()}` === `${items.map((item) => `Allow shop-look? ${item}`)}`,
        `${items}`,
      );
    await shows('jam', 'tea');
    // The two calls race, so either may be asked first.
    const dialogOn = (item) => new RegExp(`"item": "(${item})".*Do you want to`, 's');
    const [, first] = await machine.see(dialogOn('\\w+'));
    const second = first === 'tea' ? 'jam' : 'tea';
    await machine.choose(dialogOn(first), 'Enter');
    await shows(second);
    await machine.choose(dialogOn(second), 'Enter');
    await machine.session({ mark: 'done' });
  });

  test('the form is a wait, and the rest of its call is work', async () => {
    await machine.prompt('please-order');
    await machine.choose(DIALOG, 'Enter');
    await machine.see(/Which size/);
    await pause(2000);
    expect(await machine.needs('status')).toMatchObject({ needsYou: 1, allClear: false });
    await machine.choose(/Which size/, 'Enter');
    await machine.session({ mark: 'working' });
    machine.write(`${HOME}/go-on`, '');
    await machine.session({ mark: 'done' });
  });
});
