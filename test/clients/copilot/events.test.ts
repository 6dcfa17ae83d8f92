import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { copilot } from '../../../src/clients/copilot/copilot';
import { anAsk, sandbox } from '../../support/sandbox';
import { copilotSession } from './session';

async function working() {
  const box = sandbox();
  const session = copilotSession(box);
  await session.prompt('Tidy up');
  return { box, session };
}

test('each of two open requests is a dialog of its own, which ends with no hook', async () => {
  const { session } = await working();
  const texts = () => session.row().dialogs.map(({ text }) => text);
  session.request('a', 'rm a');
  session.request('b', 'rm b');
  expect(await session.notify('Run command: rm a')).toBe('');
  await session.notify('Run command: rm b');
  expect(texts()).toEqual(['Allow bash? rm a', 'Allow bash? rm b']);

  session.decide('a', 'denied-interactively-by-user');
  session.log('tool.execution_complete', { toolCallId: 'a' });
  session.decide('b', 'approved');
  expect(session.row().mark).toBe('working');
  await session.hook('postToolUse', { toolName: 'bash', toolArgs: { command: 'rm b' } });
  session.request('c', 'rm c');
  await session.notify('Run command: rm c');
  expect(texts()).toEqual(['Allow bash? rm c']);

  session.log('abort');
  session.decide('c', 'cancelled');
  expect(session.row()).toMatchObject({ mark: 'idle', dialogs: [] });
});

test('a dialog that the log leaves out stays a wait until the turn moves on', async () => {
  const { session } = await working();
  session.log('tool.execution_start', { toolCallId: 'a', toolName: 'shop-order' });
  await session.notify('Information requested', 'elicitation_dialog');
  expect(session.row()).toMatchObject({ mark: 'needs-you', message: 'Information requested' });
  session.log('abort');
  expect(session.row().mark).toBe('idle');
});

test('two calls of one MCP tool are two dialogs, and each ends only with its own call', async () => {
  const { session } = await working();
  for (const item of ['tea', 'jam']) {
    session.log('tool.execution_start', { toolCallId: item, toolName: 'shop-order', arguments: { item } });
    session.log('permission.requested', { requestId: item, permissionRequest: { kind: 'mcp', toolCallId: item } });
  }
  for (const _ of [1, 2]) await session.notify('Use MCP tool: shop/order');
  const texts = () => session.row().dialogs.map(({ text }) => text);
  await session.hook('postToolUse', { toolName: 'shop-order', toolArgs: { item: 'egg' } });
  expect(texts()).toEqual(['Allow shop-order? jam', 'Allow shop-order? tea']);
  session.decide('jam', 'approved');
  await session.hook('postToolUse', { toolName: 'shop-order', toolArgs: { item: 'jam' } });
  expect(texts()).toEqual(['Allow shop-order? tea']);
});

test.each([
  [{ mcpServerName: 'shop' }, 60_000, 'needs-you'],
  [{ mcpServerName: 'shop' }, -60_000, 'working'],
  [{}, 60_000, 'working'],
])('with no pane to read, a call with %j that is %i ms old shows as %s', async (server, age, mark) => {
  const { session } = await working();
  session.log('tool.execution_start', { toolCallId: 'a', ...server }, undefined, new Date(Date.now() - age));
  expect(session.row().mark).toBe(mark);
});

test.each([
  ['<system_notification>\nShell command "x" has completed.', false],
  ['[Scheduled prompt #1]\nLook again', false],
  ['You have not yet marked the task as complete using the task_complete tool.', false],
  ['Run the tests', false],
  ['Check the mail', false],
  ['Said before', true],
  ['block', true],
])('the prompt %j is from the person: %s', (prompt, isFromPerson) => {
  const box = sandbox();
  const { log, inputOf } = copilotSession(box);
  log('hook.end', { output: { decision: 'block', reason: 'Said before' } });
  log('user.message', { content: 'Said before' });
  log('hook.end', { output: { decision: 'block', reason: 'Run the tests' } });
  log('hook.end', { output: { additionalContext: 'Check the mail' } });
  const { change } = copilot.readEvent(inputOf({ hook_event_name: 'userPromptSubmitted', prompt }), box.env);
  expect(change).toMatchObject({ type: 'prompt', isFromPerson });
});

test("a subagent's dialog outlasts the turn, and its shell asks as the session", async () => {
  const { box, session } = await working();
  session.log('subagent.started', { agentDescription: 'Search' }, 'sub');
  session.log('session.usage_record', { usage: { sessionId: 'inner' } }, 'sub');
  session.request('a', 'rm a', 'sub');
  await session.notify('Run command: rm a');
  await session.stop('It is under way.');
  expect(session.row()).toMatchObject({ mark: 'needs-you', message: 'Allow bash? rm a' });
  const options = { env: { COPILOT_AGENT_SESSION_ID: 'inner' }, input: JSON.stringify(anAsk()) };
  expect(box.json(['add', '--from', '-'], options).pane.sessionId).toBe('c1');
});

test("a subagent's call is awaited where it is logged after its request, so that its result ends the dialog", async () => {
  const { session } = await working();
  const permissionRequest = { kind: 'shell', toolCallId: 'a', fullCommandText: 'rm a' };
  session.log('permission.requested', { requestId: 'a', permissionRequest }, 'sub');
  const notified = session.notify('Run command: rm a');
  await sleep(1000);
  session.log('tool.execution_start', { toolCallId: 'a', toolName: 'bash', arguments: { command: 'rm a' } }, 'sub');
  await notified;
  session.decide('a', 'approved');
  await session.hook('postToolUse', { toolName: 'bash', toolArgs: { command: 'rm a' }, agentId: 'sub' });
  session.request('b', 'rm b');
  await session.notify('Run command: rm b');
  expect(session.row().dialogs).toMatchObject([{ text: 'Allow bash? rm b' }]);
});

test('the last message is awaited, and a turn without one is unknown', async () => {
  const { box, session } = await working();
  session.log('assistant.message', { content: 'Looking.' });
  const { done, logStart } = session.start('agentStop');
  await sleep(700);
  session.log('assistant.message', { content: 'Should I use Redis or Postgres?' });
  logStart();
  await done;
  expect(session.row()).toMatchObject({ mark: 'needs-you', message: 'Should I use Redis or Postgres?' });

  await session.prompt('Redis');
  await session.start('agentStop').done;
  expect(session.row().mark).toBe('unknown');
  expect(box.run(['status']).stdout).toContain('last message was not found');
});

test('an error that ends the turn fires no hook, and is shown', async () => {
  const { session } = await working();
  session.log('session.error', { message: 'No such model' });
  expect(session.row().mark).toBe('errored');
});

test("at a turn's end, only a notice goes in as the user's message, and the ruling follows as context", async () => {
  const { box, session } = await working();
  const { id } = box.add({}, { session: 'c1' });
  box.ok(['rule', id, 'n', '--note', 'Mind the index.']);
  const { decision, reason } = JSON.parse(await session.stop('I have asked.'));
  expect([decision, reason.includes(id), reason.includes('index')]).toEqual(['block', true, false]);
  expect(JSON.parse(await session.prompt(reason)).additionalContext).toContain('Mind the index.');
  expect(await session.stop('Done.')).toBe('');
});

test('an event with no name is not taken for calm', () => {
  const box = sandbox();
  expect(box.ok(['hook', 'copilot'], { input: '{"sessionId":"c1"}' }).stdout).toBe('');
  expect(box.run(['status', '--json']).json.allClear).toBe(false);
});
