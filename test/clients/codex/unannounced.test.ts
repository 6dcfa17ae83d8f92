import { expect, test } from 'vitest';
import { dialogsIn } from '../../dialogs/waiting';
import { agentIn, jobsEnded } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { sandbox, until } from '../../support/sandbox';
import { daemonSession } from './daemon-session';

const method = 'mcpServer/elicitation/request';
const requestedSchema = { type: 'object', properties: { copies: { type: 'integer' } } };
const params = { serverName: 'deploy', mode: 'form', message: 'How many?', requestedSchema };

test('an MCP form, which fires no hook, is read from the daemon and answered, and so is the next', async () => {
  const { box, daemon, heard } = await daemonSession();
  for (const copies of [3, 4]) {
    const request = await daemon.call('test/ask', { method, params: { ...params, message: `Form ${copies}` } });
    const { id } = await until(() => dialogsIn(box).find(({ answerable }) => answerable));
    expect(box.json(['show', id])).toMatchObject({ server: 'deploy', message: `Form ${copies}` });
    box.ok(['answer', id, '--pick', String(copies)]);
    await jobsEnded(box);
    expect((await heard()).at(-1)).toEqual({ id: request.id, action: 'accept', content: { copies } });
  }
});

test('a form by which Codex grants something is only shown', async () => {
  const { box, daemon } = await daemonSession();
  await daemon.call('test/ask', { method, params: { ...params, _meta: { codex_approval_kind: 'tool_suggestion' } } });
  expect(await until(() => dialogsIn(box).find(({ id }) => id))).toMatchObject({ type: 'form', answerable: false });
});

test("a goal's next turn, which has no prompt, leaves the question before it standing", () => {
  const box = sandbox();
  const agent = agentIn(box, 's1', { client: 'codex' });
  const question = 'Shall I drop the old table?';
  const call = { tool_name: 'Bash', tool_input: { command: 'ls' } };
  const goalTurn = [e.before(call), { ...call, hook_event_name: 'PostToolUse' }, e.stop('All tests pass.')];
  for (const event of [e.prompt(), e.stop(question), ...goalTurn]) agent.send(event);
  expect(box.json(['status']).sessions).toMatchObject([{ mark: 'needs-you', message: question }]);
  agent.send(e.prompt('Yes'));
  expect(box.json(['status']).sessions).toMatchObject([{ mark: 'working' }]);
});
