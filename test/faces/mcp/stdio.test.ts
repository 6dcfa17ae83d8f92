import { expect, test } from 'vitest';
import { mcpIn } from '../../support/mcp';
import { anAsk, filesIn, sandbox, until } from '../../support/sandbox';

const hook = (box, event) =>
  box.ok(['hook', 'claude'], {
    input: JSON.stringify({ cwd: box.project, ...event }),
    env: { CLAUDE_PID: String(process.pid) },
  });

test('add, a pending wait, a restart, a ruling, and a wait that returns it', async () => {
  const box = sandbox();
  box.write('db.ts', 'size = 10\n');
  const first = await mcpIn(box, { session: 's1' });
  const evidence = { files: [{ path: 'db.ts', old: '10', new: '20' }] };
  const { id, kind, message } = await first.ok('needs_add', anAsk({ evidence }));
  expect([kind, message]).toEqual(['edit', expect.stringContaining('Kind raised from choice to edit')]);
  expect(await first.ok('needs_wait', { id, timeoutSeconds: 0.1 })).toMatchObject({ outcome: 'pending', ruling: null });
  await first.close();

  const second = await mcpIn(box, { session: 's1' });
  const waiting = second.ok('needs_wait', { id });
  await box.start(['rule', id, 'y', '--note', 'Go on.']).done;
  expect(await waiting).toMatchObject({ outcome: 'ruled', ruling: { key: 'y', note: 'Go on.', by: 'person' } });
  expect(await second.ok('needs_show', { id: id.slice(-4) })).toEqual(box.json(['show', id]));
  expect(await second.ok('needs_list', { all: true })).toMatchObject({ needs: [{ id, seen: true }] });
});

test('each tool has both schemas, and only those that never write say so', async () => {
  const { tools } = await mcpIn(sandbox());
  for (const { inputSchema, outputSchema, annotations } of tools) {
    expect([inputSchema.type, outputSchema.type, annotations.openWorldHint]).toEqual(['object', 'object', false]);
  }
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]))).toEqual({
    ...{ needs_status: true, needs_list: true, needs_show: true, needs_add: false, needs_wait: false },
    needs_amend: false,
    needs_history: true,
    ...{ needs_withdraw: false, needs_rule: false, needs_board: false, needs_substates: false },
    needs_comment: false,
  });
  expect(tools.find(({ name }) => name === 'needs_add').inputSchema.properties.title.description).toContain('80');
});

test("a refusal is a tool error with the command line's mends, and writes nothing", async () => {
  const box = sandbox();
  const lazy = anAsk({ kind: 'spend', titel: 'x', impact: 'low', recommendation: 'z' });
  const text = await (await mcpIn(box)).refusal('needs_add', lazy);
  const { problems } = box.run(['add', '--from', '-', '--json'], { input: JSON.stringify(lazy) }).json.error;
  expect(problems).toHaveLength(4);
  for (const { mend } of problems) expect(text).toContain(mend.replace('--note', 'evidence.note'));
  expect(filesIn(box.store)).toEqual({});
});

test('its caller is an agent, even with nothing of an agent in its environment', async () => {
  const box = sandbox();
  const { id } = box.add();
  box.ok(['board', 'put', 'goal', 'Ship it', '--whose', 'user']);
  const mcp = await mcpIn(box);
  expect(await mcp.refusal('needs_rule', { id, key: 'y' })).toContain('no session id');
  expect(await mcp.refusal('needs_withdraw', { id })).toContain('Only its asker');
  expect(await mcp.refusal('needs_board', { action: 'put', key: 'goal', value: 'Rest' })).toContain("the user's");

  box.configure({ agentsMayRule: ['choice'] });
  const other = await mcpIn(box, { session: 's2' });
  expect((await other.ok('needs_rule', { id, key: 'n', note: 'Cheaper.' })).ruling).toMatchObject({
    key: 'n',
    by: 'agent',
  });
});

test('the board and the set are read and edited', async () => {
  const box = sandbox();
  const mcp = await mcpIn(box);
  await mcp.ok('needs_board', { action: 'push', key: 'todo', value: 'one' });
  await mcp.ok('needs_board', { action: 'move', key: 'todo', to: 'next' });
  expect(await mcp.ok('needs_board')).toMatchObject({ items: [{ key: 'next', value: 'one', by: 'flow' }] });
  expect(await mcp.ok('needs_board', { action: 'pop', key: 'next' })).toEqual({ key: 'next', entry: 'one' });
  expect(await mcp.ok('needs_board', { action: 'pop', key: 'next' })).toEqual({ key: 'next', entry: null });
  for (const action of ['get', 'held'])
    expect(await mcp.ok('needs_board', { action, key: 'next' })).toEqual(box.json(['board', action, 'next']));
  for (const action of ['held', 'drop'])
    expect(await mcp.refusal('needs_board', { action, key: 'nothing' })).toContain('has no line');
  expect(await mcp.refusal('needs_board', { action: 'put', key: 'next' })).toContain('takes "value"');

  await mcp.ok('needs_substates', { action: 'preset' });
  expect(await mcp.refusal('needs_substates', { action: 'clear', ifRevision: 7 })).toContain('revision 1');
  await mcp.ok('needs_substates', { action: 'add', state: { name: 'Review', description: 'A diff to read.' } });
  expect(await mcp.ok('needs_substates')).toEqual(box.json(['substates', 'show']));
  expect(box.json(['substates', 'show']).states.map(({ id }) => id)).toEqual(['decision', 'act', 'review']);
});

test('a server with no session id stays the asker of its need once a hook has stamped one', async () => {
  const box = sandbox();
  const mcp = await mcpIn(box);
  const added = await mcp.ok('needs_add', anAsk());
  hook(box, {
    session_id: 'real',
    hook_event_name: 'PostToolUse',
    tool_name: 'mcp__needs__needs_add',
    tool_response: JSON.stringify(added),
  });
  expect(box.json(['show', added.id]).pane.sessionId).toBe('real');
  expect((await mcp.ok('needs_list', { mine: true })).needs).toMatchObject([{ id: added.id }]);
  expect((await mcp.ok('needs_add', anAsk())).id).toBe(added.id);
  expect((await mcp.ok('needs_amend', { id: added.id, why: 'It got worse.' })).amended.count).toBe(1);
  expect((await mcp.ok('needs_withdraw', { id: added.id })).status).toBe('withdrawn');
});

test('a server whose session id went stale at /clear asks as the new session', async () => {
  const box = sandbox();
  hook(box, { session_id: 'old', hook_event_name: 'SessionStart', source: 'startup' });
  const mcp = await mcpIn(box, { env: { CLAUDE_CODE_SESSION_ID: 'old' } });
  hook(box, { session_id: 'old', hook_event_name: 'SessionEnd', reason: 'clear' });
  hook(box, { session_id: 'new', hook_event_name: 'SessionStart', source: 'clear' });
  expect((await mcp.ok('needs_add', anAsk())).pane.sessionId).toBe('new');
});

test('a wait ends with its client, and leaves a later ruling unseen', async () => {
  const box = sandbox();
  const { id } = box.add();
  const messages = [
    {
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 't', version: '1' } },
    },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'needs_wait', arguments: { id } } },
  ];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  const server = box.start(['mcp'], { session: 's1', input });
  await until(() => server.child.exitCode !== null, 'the server ending', 30_000);
  expect(box.json(['rule', id, 'y']).seen).toBe(false);
  expect(JSON.parse(server.stdout.split('\n')[0]).result.serverInfo.name).toBe('needs');
});
