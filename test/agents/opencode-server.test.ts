import * as fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { HOME, machineFor, PROJECT } from './machine';
import { answer, dialogAfter, prepare, start } from './opencode-machine';
import { lastHeard, ruleAndSeeItWake } from './story';

// OpenCode 2 runs its sessions in a server, apart from the panes that show them.

describe('OpenCode 2', () => {
  const machine = machineFor(() => prepare(machine, 2));

  test('quick: a permission is a wait in its pane, and is answered from outside', async () => {
    await start(machine);
    const { id } = await dialogAfter(machine, 'please-escalate');
    await answer(machine, id, 'allow');
    expect(fs.existsSync(`${machine.root}${PROJECT}/made`)).toBe(true);
    await machine.session({ agent: 'opencode', health: 'alive' });
  });

  // Some providers count their calls from 0 in each conversation.
  test('a permission shows its own command, where a call of another session has the same id', async () => {
    const { id } = await dialogAfter(machine, 'please-same-outer');
    expect((await machine.needs('show', id)).command).toBe('echo inner; touch made');
  });
});

// Each test goes on from the one before.
describe('the background service', () => {
  const machine = machineFor(() => prepare(machine, 2));
  const sessions = async () => (await machine.needs('status')).sessions;
  const reply = async (id) => {
    await machine.needs('reply', id, 'Use Postgres.');
    await machine.session({ id, mark: 'done', message: 'Going on with Postgres.' });
  };

  test('each session has its own pane and folder, and ends with its own pane', async () => {
    await start(machine);
    await machine.prompt('please-wonder');
    await machine.session({ mark: 'needs-you', loc: 'agent:0' });
    machine.write(`${HOME}/other/file`, '');
    await machine.tmux('new-window', '-t', 'agent', '-c', `${HOME}/other`, 'opencode; sleep 600');
    await machine.see(/Ask anything.*· mock/s);
    await machine.prompt('hello');
    await machine.session({ mark: 'done', loc: 'agent:1', cwd: `${HOME}/other` });
    expect(await sessions()).toHaveLength(2);
  });

  test("a subagent's ask is its parent's", async () => {
    await machine.prompt('please-hand-over');
    const need = await machine.until(async () => (await machine.needs('status')).needs[0], 'the ask');
    const { session } = await machine.session({ loc: 'agent:1' });
    expect(need.pane.sessionId).toBe(session.id);
    await machine.session({ id: session.id, mark: 'done' });
    await machine.needs('withdraw', need.id);
    // The withdrawal wakes it, and a session that works outlives its pane.
    await machine.until(async () => /withdr[ae]w/i.test(JSON.stringify(await lastHeard(machine))), 'the wake');
    await machine.session({ id: session.id, mark: 'done' });
  });

  test('quitting one pane ends its session alone', async () => {
    await machine.keys('C-d');
    await machine.session({ mark: 'ended', cwd: `${HOME}/other` });
    await machine.session({ mark: 'needs-you', health: 'alive', loc: 'agent:0' });
    await machine.tmux('select-window', '-t', 'agent:0');
  });

  test('a question outlasts a reload, and a restart of the service', async () => {
    const { session } = await machine.session({ mark: 'needs-you' });
    await machine.ok('opencode', ['reload']);
    await reply(session.id);
    await machine.prompt('please-wonder');
    const { since } = (await machine.session({ mark: 'needs-you' })).session;
    await machine.ok('opencode', ['service', 'restart']);
    await machine.until(async () => (await sessions()).some((each) => each.since > since), 'the new process');
    await machine.session({ id: session.id, mark: 'needs-you', health: 'alive', loc: 'agent:0' });
    await reply(session.id);
  });

  test('a form can be answered after its pane has gone, and the session ends with the service', async () => {
    const { id } = await dialogAfter(machine, 'please-form');
    await machine.tmux('kill-window', '-t', 'agent:0');
    // The plugin looks for its panes twice a second. A turn that ended before that look would end the session too.
    await pause(2000);
    expect(await answer(machine, id, '--pick', 'Blue')).toContain('Blue');
    await machine.ok('opencode', ['service', 'stop']);
    await machine.until(async () => (await sessions()).every(({ mark }) => mark === 'ended'), 'the end');
  });
});

describe('a folder that the service has unloaded', () => {
  const machine = machineFor(() => prepare(machine, 2, { experimental: { location_idle_timeout: '1 second' } }));
  const log = () => machine.call('run', 'grep', ['-rq', 'services evicted', `${HOME}/.local/share/opencode/log`]);

  test('its ask still waits, and a ruling wakes it', async () => {
    await start(machine);
    await machine.prompt('please-ask');
    await machine.until(async () => (await machine.needs('status')).sessions[0]?.foldedInto, 'the ask');
    // The service looks once a minute.
    await expect.poll(async () => (await log()).status, { timeout: 150_000, interval: 1000 }).toBe(0);
    await machine.session({ health: 'alive', agentState: 'waiting' });
    await ruleAndSeeItWake(machine);
  });
});

/** An MCP server whose one tool asks the person for a number. */
const ASKER = `
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const requestedSchema = { type: 'object', properties: { port: { type: 'integer', description: 'Which port?' } } };
let call;
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: 'asker', version: '1' };
  if (method === 'initialize') send({ id, result: { ...params, capabilities: { tools: {} }, serverInfo } });
  else if (method === 'tools/list') send({ id, result: { tools: [{ name: 'ask', inputSchema: { type: 'object' } }] } });
  else if (method === 'tools/call') (call = id), send({ id: 'form', method: 'elicitation/create', params: { message: 'To deploy', requestedSchema } });
  else if (id === 'form') send({ id: call, result: { content: [] } });
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'No' } });
});`;

describe('a standalone server', () => {
  const machine = machineFor(() =>
    prepare(machine, 2, { mcp: { asker: { type: 'local', command: ['node', '-e', ASKER] } } }),
  );

  test("an MCP server's form is a wait, which its pane answers", async () => {
    await start(machine, '--standalone');
    await machine.see(/2 MCP/);
    await machine.prompt('please-elicit');
    const { session } = await machine.session({ mark: 'needs-you' });
    expect(session.dialogs).toMatchObject([{ type: 'form', answerable: false }]);
    expect(JSON.stringify(await machine.needs('show', session.dialogs[0].id))).toMatch(/Which port.*To deploy/);
    await machine.choose(/Which port/, 'Escape');
    expect((await machine.session({ mark: 'done' })).status.sessions).toMatchObject([{ dialogs: [] }]);
  });

  test('a form is answered through its pane, and the end is seen', async () => {
    await answer(machine, (await dialogAfter(machine, 'please-form')).id, '--pick', 'Red');
    expect((await lastHeard(machine)).news).toContain('Red');
    await machine.session({ loc: 'agent:0' });
    await machine.keys('C-d');
    await machine.session({ mark: 'ended' });
  });
});
