import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, ran, session } from '../dialogs/waiting';
import { agentIn, eventsOf, jobsEnded, statusOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { until } from '../support/sandbox';
import { asking, fakeCodex } from './fixture';

test('a reply starts a turn in an idle session, once and as typed', async () => {
  const { box } = asking('codex');
  const heard = fakeCodex(box);
  const text = '$(exit 1) "Postgres"\nDB_PASSWORD=k8Zq2LmX9vRt4Wb7';
  const { id, text: stored } = box.json(['reply', 's1', text]);
  await until(() => statusOf(box).replies.length === 0);
  box.ok(['tick']);
  expect(heard()).toEqual([text]);
  expect(stored).not.toContain('k8Zq2');
  expect(eventsOf(box, 'session.replied')).toMatchObject([{ id, sessionId: 's1' }]);
});

test('a reply waits for the end of the running turn', async () => {
  const { box, agent } = asking('codex');
  const heard = fakeCodex(box);
  agent.send(e.prompt());
  box.ok(['reply', 's1', 'Then deploy.']);
  await jobsEnded(box);
  expect(agent.send(e.after())).toBe('');
  expect(heard()).toEqual([]);
  agent.send(e.stop());
  await until(() => heard().length > 0);
  expect(heard()).toEqual(['Then deploy.']);
});

const rowOf = (box) => box.json(['status']).replies[0];

test('a queued reply answers the question, until it turns out to be undelivered', () => {
  const { box, agent } = asking();
  const { id } = box.json(['reply', 's1', 'Postgres.']);
  expect(statusOf(box)).toMatchObject({ needsYou: 0, replies: [{ id, status: 'queued' }] });
  expect(statusOf(box, 60_000)).toMatchObject({
    needsYou: 1,
    replies: [{ status: 'undelivered', why: expect.stringContaining('has not taken it') }],
  });
  box.ok(['reply', '--clear', id]);
  expect(statusOf(box)).toMatchObject({ needsYou: 1, replies: [] });
  expect(agent.send(e.prompt(), e.stop())).toBe('');
});

test('a failure shows with its cause, and tick tries again', async () => {
  const { box } = asking('codex');
  const { id } = box.json(['reply', 's1', 'Postgres.']);
  await jobsEnded(box);
  expect(statusOf(box)).toMatchObject({ needsYou: 1, replies: [{ status: 'undelivered' }] });
  expect(box.run(['status']).stdout).toMatch(new RegExp(`undelivered[^]*needs reply --clear ${id}`));
  const heard = fakeCodex(box);
  box.ok(['tick']);
  expect([heard(), statusOf(box).replies]).toEqual([['Postgres.'], []]);
});

test('the session that /clear starts does not get it, and a later reply is refused', () => {
  const { box, agent } = asking();
  box.ok(['reply', 's1', 'Postgres.']);
  agent.send(e.end('clear'));
  const heir = agentIn(box, 's2', { process: agent.process });
  for (const event of [e.start('clear'), e.taskNotice(), e.stop()]) expect(heir.send(event)).toBe('');
  expect(statusOf(box)).toMatchObject({ allClear: false, replies: [{ why: expect.stringContaining('/clear') }] });
  expect(box.run(['reply', 's1', 'Again']).status).toBe(3);
});

test("without a plugin, the wake hook points to it and the turn's hook carries it", async () => {
  const { box, agent } = asking();
  const { done } = box.start(['hook', 'wake', '--wait'], agent.options(e.stop()));
  const { id } = box.json(['reply', 's1', 'Postgres.']);
  expect(await done).toMatchObject({ status: 2, stderr: expect.stringContaining(`needs wait ${id}`) });
  expect((await done).stderr).not.toContain('Postgres');
  expect(agent.send(e.taskNotice())).toContain('Postgres.');
  expect(box.json(['wait', id]).text).toBe('Postgres.');
  expect([agent.send(e.stop()), statusOf(box).replies]).toEqual(['', []]);
});

test("a plugin gets it after the turn's end, once, and reports a refusal", () => {
  const { box, agent: plain } = asking();
  const agent = agentIn(box, 's1', { process: plain.process, env: { NEEDS_REPLY_PLUGIN: '1' } });
  const plugin = (input = {}) => box.run(['hook', 'reply'], agent.options(input)).stdout;
  agent.send(e.prompt());
  const { id } = box.json(['reply', 's1', 'Postgres.']);
  expect(JSON.parse(plugin())).toMatchObject({ ids: [], isWaiting: true });
  expect(agent.send(e.stop())).toBe('');
  expect([plugin(), plugin()].map((text) => JSON.parse(text).text)).toEqual(['Postgres.', '']);
  plugin({ ids: [id], failure: 'dropped' });
  expect(rowOf(box)).toMatchObject({ status: 'undelivered', why: 'dropped' });
});

test("an allow's note comes with the tool's result", async () => {
  const { box, agent, ask } = session();
  const { id, decision } = await ask(bash());
  box.ok(['answer', id, 'allow', '--note', 'Only this once.']);
  await decision();
  expect(agent.send(ran(bash()))).toContain('Only this once.');
  expect(agent.send(e.stop())).toBe('');
});

test('an agent, a gate and bad text are refused, and nothing is stored', () => {
  const { box } = asking();
  for (const args of [
    ['s1', 'Yes'],
    ['--clear', 'r-0123'],
  ])
    expect(box.run(['reply', ...args], { env: { CLAUDE_CODE_SESSION_ID: 's2' } }).status).toBe(3);
  for (const text of [' ', 'x'.repeat(8001)]) expect(box.run(['reply', 's1', text]).status).toBe(2);
  const NEEDS_CONFIG = box.write('gate.yaml', 'hooks: [{on: "before:session.reply", run: "exit 1"}]');
  expect(box.run(['reply', 's1', 'Yes'], { env: { NEEDS_CONFIG } }).status).toBe(3);
  expect(statusOf(box).replies).toEqual([]);
});

test('a record that is forged or changed in the store never reaches the agent', () => {
  const { box, agent } = asking();
  const { id } = box.json(['reply', 's1', 'Postgres.']);
  const file = (name) => join(box.store, `replies/${name}.json`);
  const forged = box.read(file(id)).replace('Postgres.', 'Forged');
  box.write(file(id), forged);
  box.write(file('r-0123456789ab'), forged.replace(id, 'r-0123456789ab'));
  box.ok(['tick']);
  const told = [agent.send(e.taskNotice()), agent.send(e.stop())];
  expect(told).toEqual([expect.stringContaining('Postgres.'), '']);
  expect(box.run(['wait', 'r-0123456789ab']).status).not.toBe(0);
  expect(rowOf(box)).toMatchObject({ id: 'r-0123456789ab', status: 'undelivered' });
});
