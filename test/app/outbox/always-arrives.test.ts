import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agentIn } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { minutesLater } from '../../support/clock';
import { paired } from '../../support/proof';
import { sandbox, until } from '../../support/sandbox';

const NOTE = 'Stop, do not do that';
const AS_AGENT = { session: 's1' };

/** Each says something as the person, and gives the words that must then reach the agent. */
const SAYINGS = {
  'a hold': (box, id) => box.ok(['hold', id, '--note', NOTE]) && 'on hold',
  'a withdrawal': (box, id) => box.ok(['withdraw', id, '--note', NOTE]) && 'withdrawn by the person',
  'a hold that a ruling has replaced': (box, id) => {
    const laptop = peerOf(box);
    laptop.ok(['hold', id, '--note', NOTE]);
    laptop.ok(['rule', id, 'n']);
    return box.ok(['sync', laptop.store]) && 'chose n';
  },
  "a ruling that crossed the agent's withdrawal": (box, id) => {
    const laptop = peerOf(box);
    box.ok(['withdraw', id], AS_AGENT);
    laptop.ok(['rule', id, 'n', '--note', NOTE]);
    return box.ok(['sync', laptop.store]) && 'chose n';
  },
};

function peerOf(box) {
  const [, laptop] = paired(box, sandbox({ host: 'laptop' }));
  mkdirSync(laptop.store);
  box.ok(['sync', laptop.store]);
  return laptop;
}

function asked(ask) {
  const box = sandbox();
  return { box, agent: agentIn(box), id: box.add(ask).id };
}

test.each(Object.keys(SAYINGS))('%s arrives with its note by wait, and once by hook', (name) => {
  const { box, agent, id } = asked();
  const words = SAYINGS[name](box, id);
  const { stdout, stderr } = box.run(['wait', id, '--timeout', '0'], { session: 'onlooker' });
  for (const told of [stdout + stderr, agent.send(e.after())]) expect(told).toMatch(new RegExp(`${words}.*${NOTE}`));
  expect(agent.send(e.after())).toBe('');
});

test.each(Object.keys(SAYINGS))('%s wakes an idle session', async (name) => {
  const { box, agent, id } = asked();
  agent.send(e.stop());
  const { done } = box.start(['hook', 'wake'], agent.options(e.stop()));
  SAYINGS[name](box, id);
  expect(await done).toMatchObject({ status: 2, stderr: expect.stringContaining(`needs wait ${id}`) });
  expect(agent.send(e.taskNotice())).toContain(NOTE);
});

test('a changed ruling wakes a session that had seen the first', async () => {
  const { box, agent, id } = asked();
  box.ok(['rule', id, 'y']);
  agent.send(e.after(), e.stop());
  const { done } = box.start(['hook', 'wake'], agent.options(e.stop()));
  await new Promise((resolve) => setTimeout(resolve, 800));
  box.ok(['rule', id, 'n', '--change']);
  expect(await done).toMatchObject({ status: 2, stderr: expect.stringContaining(`needs wait ${id}`) });
  expect(agent.send(e.taskNotice())).toContain('chose n');
});

test('wait prints a hold on stderr, and goes on to the ruling', async () => {
  const { box, id } = asked();
  const waiting = box.start(['wait', id], AS_AGENT);
  box.ok(['hold', id, '--note', NOTE]);
  await until(() => waiting.stderr.includes(NOTE));
  box.ok(['rule', id, 'y']);
  expect(await waiting.done).toMatchObject({ status: 0, stdout: expect.stringContaining('chose y') });
});

test("an agent is not told of its own withdrawal, and the person's exits 6", () => {
  const { box, agent, id } = asked();
  box.ok(['withdraw', id], AS_AGENT);
  const other = box.add({ title: 'Another?' }).id;
  box.ok(['withdraw', other]);
  expect(box.run(['wait', other], AS_AGENT)).toMatchObject({
    status: 6,
    stdout: expect.stringContaining('the person'),
  });
  expect(agent.send(e.after())).toBe('');
});

test('a ruling that was unseen for weeks still arrives', () => {
  const { box, id } = asked();
  box.ok(['rule', id, 'n', '--note', NOTE]);
  const later = minutesLater(30 * 24 * 60);
  box.ok(['tick'], later);
  expect(agentIn(box, 's1', later).send(e.start())).toContain(NOTE);
});

test.each([['rule', 'n', '--change'], ['hold']])(
  '%s over an applied diff says that it is in the files',
  (command, ...rest) => {
    const box = sandbox();
    box.write('pool.ts', 'size = 10\n');
    const { id } = box.add({ kind: 'edit', evidence: { files: [{ path: 'pool.ts', old: '10', new: '20' }] } });
    box.ok(['rule', id, 'y']);
    box.ok(['apply', id], AS_AGENT);
    box.ok([command, id, ...rest]);
    expect(agentIn(box).send(e.after())).toMatch(new RegExp(`in the files.*needs revert ${id}`));
  },
);

test('the same session id on another host is not the asker', () => {
  const { box, id } = asked();
  const laptop = peerOf(box);
  laptop.ok(['rule', id, 'y']);
  expect(agentIn(laptop).send(e.after())).toBe('');
});
