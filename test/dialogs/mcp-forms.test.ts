import { expect, test } from 'vitest';
import * as e from '../faces/hook/events';
import { laptopFor } from '../support/laptop';
import { serveIn } from '../support/web';
import { bash, DEPLOY, dialogsIn, mcpForm, resultOf, session, WITH_PLUGIN } from './waiting';

const picks = (...all) => all.flatMap((pick) => ['--pick', pick]);
const result = (more) => ({
  hook_event_name: 'ElicitationResult',
  mcp_server_name: 'deployer',
  action: 'cancel',
  ...more,
});
const visit = (url, elicitation_id = 'e1') => mcpForm(null, { mode: 'url', url, elicitation_id });
const idsIn = (box) => dialogsIn(box).map(({ id }) => id);

test('a form is shown whole, refuses what breaks its rules, and sends typed values', async () => {
  const { box, ask, agent } = session(WITH_PLUGIN);
  const form = await ask(mcpForm());
  expect(form).toMatchObject({ type: 'form', answerable: true, text: expect.stringContaining('deployer: How shall') });
  const { stdout } = box.ok(['show', form.id]);
  for (const words of [
    'The MCP server "deployer" asks',
    'How shall it go out?',
    'The cluster to deploy to',
    'sent as "prd"',
    'Required · a whole number, at least 1, at most 9 · default: 3 · field: replicas',
    'Optional · default: Yes',
    'an email address',
  ])
    expect(stdout).toContain(words);
  const refused = [['allow'], picks('Staging', '', '', '', ''), picks('Staging', '10', '', '', '')];
  expect(refused.map((answer) => box.run(['answer', form.id, ...answer]).stderr)).toEqual(
    ['has 5 to answer', '"Replicas" is required', 'at most 9'].map((why) => expect.stringContaining(why)),
  );
  box.ok(['answer', form.id, ...picks('Production', '2', '', 'a, c', ''), '--note', 'Go slowly.']);
  const content = { env: 'prd', replicas: 2, zones: ['a', 'c'] };
  expect(await resultOf(form)).toEqual({ hookEventName: 'Elicitation', action: 'accept', content });
  expect(agent.row().mark).toBe('working');
  expect(agent.send(e.after())).toContain('Go slowly.');
});

test('a form is answered by a route with JSON values, and declined from another host', async () => {
  const { box, ask } = session(WITH_PLUGIN);
  const { laptop, sync } = laptopFor(box, true);
  const [first, second] = [await ask(mcpForm()), await ask(mcpForm())];
  const { call } = await serveIn(box);
  await call(`/v1/dialogs/${first.id}/answer`, { body: { picks: ['stg', 4, false, [], null] } });
  expect((await resultOf(first)).content).toEqual({ env: 'stg', replicas: 4, notify: false });
  sync();
  laptop.ok(['answer', second.id, 'decline']);
  sync();
  expect(await resultOf(second)).toEqual({ hookEventName: 'Elicitation', action: 'decline' });
});

test('a masked default reaches the server as it was', async () => {
  const { box, ask } = session(WITH_PLUGIN);
  const db = 'postgres://app:Xk29fjq0Lm4Zp@db/main';
  const form = await ask(mcpForm({ properties: { db: { type: 'string', default: db } } }));
  const [shown] = box.json(['show', form.id]).questions[0].field.default;
  expect(shown).toContain('[masked');
  expect(box.ok(['answer', form.id, '--pick', shown, '--json']).stdout).not.toContain('Xk29');
  expect((await resultOf(form)).content).toEqual({ db });
});

test('an address is shown with its true host, and only a web address can be accepted', async () => {
  const { box, ask } = session(WITH_PLUGIN);
  const form = await ask(visit('https://bank.example@other.example/login'));
  expect(box.ok(['show', form.id]).stdout).toMatch(/leads to other\.example[\s\S]*https:\/\/bank\.example@other/);
  box.ok(['answer', form.id, 'allow']);
  expect(await resultOf(form)).toEqual({ hookEventName: 'Elicitation', action: 'accept' });
  expect(await ask(visit('file:///notes'))).toMatchObject({ answerable: false, why: 'its address is no web address' });
});

test('without the plugin, a form is hidden from its pane only while the person is away', async () => {
  const { box, ask, agent } = session();
  const left = await ask(mcpForm());
  expect([left.why, (await left.hook.done).stdout]).toEqual([expect.stringContaining('while you were not away'), '']);
  expect(box.json(['show', left.id]).questions).toHaveLength(5);
  agent.send(result());
  box.ok(['away', 'on']);
  const held = await ask(mcpForm());
  agent.live('busy');
  expect(dialogsIn(box)).toMatchObject([{ id: held.id, answerable: true }]);
  box.ok(['away', 'off']);
  expect((await held.hook.done).stdout).toBe('');
});

test("the plugin's key leaves a form to its pane, and no other dialog", async () => {
  const { box, ask, agent } = session(WITH_PLUGIN);
  const [permission, form] = [await ask(bash()), await ask(mcpForm())];
  box.ok(['hook', 'reply'], agent.options({ opensForms: true }));
  expect(await form.hook.done).toMatchObject({ status: 0, stdout: '' });
  expect(dialogsIn(box).map(({ why }) => why)).toEqual([null, 'it was left to its pane']);
  box.ok(['answer', permission.id, 'deny']);
});

test('a result ends its own form and no other, and no tool call ends one', () => {
  const { box, agent } = session();
  const other = mcpForm({ properties: { name: { type: 'string' } } });
  const elsewhere = mcpForm(DEPLOY, { mcp_server_name: 'tickets' });
  const pages = ['e1', 'e2'].map((id) => visit('https://example.com/', id));
  agent.send(e.permission(), elsewhere, ...pages, mcpForm(), mcpForm(), other);
  const ids = idsIn(box);
  expect(new Set(ids).size).toBe(7);
  agent.send(result({ elicitation_id: 'e2' }), result({ action: 'accept', content: { name: 'x' } }), result());
  agent.send(result({ mcp_server_name: 'unknown' }));
  expect(idsIn(box)).toEqual([ids[0], ids[1], ids[2], ids[5]]);
  agent.send({ hook_event_name: 'PostToolBatch' });
  expect(idsIn(box)).toEqual([ids[1], ids[2], ids[5]]);
});

test('a result is not taken for a form that was answered from the inbox, or that a hook still hides', async () => {
  const { box, ask, agent } = session(WITH_PLUGIN);
  const [declined, hidden] = [await ask(mcpForm()), await ask(mcpForm())];
  box.ok(['answer', declined.id, 'deny']);
  agent.send(mcpForm(), result());
  expect(idsIn(box)).toEqual([hidden.id]);
  expect(box.json(['show', declined.id]).status).toBe('answered');
  box.ok(['answer', hidden.id, 'deny']);
});
