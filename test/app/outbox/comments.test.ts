import { expect, test } from 'vitest';
import { MESSAGE_KINDS, pendingFor } from '../../../src/app/outbox/kinds';
import { wakeOnce } from '../../../src/app/outbox/outbox';
import { noticesOf } from '../../../src/domain/notices/plan';
import { agentIn, contextOf, eventsOf, statusOf } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { mcpIn } from '../../support/mcp';
import { paired } from '../../support/proof';
import { sandbox, until } from '../../support/sandbox';
import { serveIn } from '../../support/web';

const ASKER = { session: 's1' };
const OPTIONAL = { default: 'y', decideBy: '2h' };

test('a comment is told once, as no decision, and one not yet told comes with the ruling', () => {
  const box = sandbox();
  const agent = agentIn(box);
  const { id } = box.add();
  box.ok(['comment', id, 'Why 500?']);
  const context = contextOf(box);
  const wakes = [];
  for (const batch of pendingFor(context, 's1', MESSAGE_KINDS, 'full'))
    wakeOnce(context, batch, (text) => wakes.push(text));
  expect(wakes).toEqual([expect.stringContaining(`needs wait ${id} --comments`)]);
  expect(wakes[0]).not.toContain('Why');
  expect(agent.send(e.after())).toMatch(/is open.*no decision.*Why 500\?/);
  box.ok(['comment', id, 'It is the peak.'], ASKER);
  expect(agent.send(e.after())).toBe('');
  box.ok(['comment', id, 'And at night?']);
  box.ok(['rule', id, 'n']);
  const told = agent.send(e.after());
  expect(told).toMatch(/chose n.*And at night\?/);
  expect(told).not.toContain('Why 500');
  expect(agent.send(e.after())).toBe('');
  expect(box.json(['show', id]).comments).toMatchObject([
    { by: 'person', text: 'Why 500?' },
    { by: 'agent', text: 'It is the peak.' },
    { by: 'person', text: 'And at night?' },
  ]);
  expect(eventsOf(box, 'need.commented').map(({ by }) => by)).toEqual(['person', 'agent', 'person']);
});

test('only wait --comments returns on a comment', async () => {
  const box = sandbox();
  const { id } = box.add();
  const plain = box.start(['wait', id], ASKER);
  const waiting = box.start(['wait', id, '--comments'], ASKER);
  box.ok(['comment', id, 'Why 500?']);
  expect(await waiting.done).toMatchObject({ status: 7, stdout: expect.stringContaining('Why 500?') });
  expect(box.run(['wait', id, '--comments', '--timeout', '1s'], ASKER).status).toBe(5);
  await until(() => plain.stderr.includes('Why 500?'));
  box.ok(['rule', id, 'y']);
  expect(await plain.done).toMatchObject({ status: 0, stdout: expect.stringContaining('chose y') });
});

test('it moves down and is quiet until the reply, and never takes its default', () => {
  const box = sandbox();
  const { id } = box.add(OPTIONAL);
  const other = box.add({ title: 'Another?', default: 'y', decideBy: '3h' }).id;
  const order = () => statusOf(box).needs.map((need) => need.id);
  const notices = () =>
    noticesOf(statusOf(box), { delay: 0, beforeDefault: 0 }, Date.now()).filter(({ path }) => path.endsWith(id));
  const [first] = notices();
  box.ok(['comment', id, 'Why?']);
  expect([order(), notices()]).toEqual([[other, id], []]);
  box.ok(['comment', id, 'Because.'], ASKER);
  expect([order(), notices()]).toMatchObject([[id, other], [{ message: expect.stringContaining('replied') }]]);
  expect(notices()[0].key).not.toBe(first.key);
  box.ok(['comment', other, 'One more fact.'], ASKER);
  for (const each of [id, other]) box.makeDue(each);
  expect(box.json(['defaults'])).toMatchObject({ taken: [{ id: other }], left: [{ id }] });
  expect(box.json(['show', id])).toMatchObject({ status: 'open', overdue: false });
});

test('a default taken out of sight of a comment counts only where its asker was told', () => {
  const [desk, laptop] = paired(sandbox(), sandbox({ host: 'laptop' }));
  const ids = ['Untold?', 'Told?'].map((title) => desk.add({ ...OPTIONAL, title }).id);
  for (const id of ids) desk.makeDue(id);
  laptop.ok(['sync', desk.store]);
  for (const id of ids) laptop.ok(['comment', id, 'Why?']);
  expect(desk.json(['defaults']).taken).toHaveLength(2);
  desk.ok(['wait', ids[1]], ASKER);
  laptop.ok(['sync', desk.store]);
  for (const box of [desk, laptop])
    expect(ids.map((id) => box.json(['show', id]).status)).toEqual(['open', 'defaulted']);
  expect(agentIn(desk).send(e.after()).match(/Why\?/g)).toHaveLength(2);
});

test('what may not be a comment is refused, and an agent may not rule past one', () => {
  const box = sandbox();
  box.configure({ agentsMayRule: ['choice'] });
  const { id } = box.add();
  expect(box.run(['comment', id, ' ']).status).toBe(2);
  expect(box.run(['comment', id, 'x'.repeat(17_000)]).status).toBe(2);
  expect(box.run(['comment', id, 'Me too'], { session: 's2' }).status).toBe(3);
  box.ok(['comment', id, 'Why?']);
  expect(box.run(['rule', id, 'y'], { session: 's2' }).stderr).toContain('asked back');
  box.ok(['rule', id, 'y']);
  expect(box.run(['comment', id, 'Late']).status).toBe(3);
  expect(box.json(['show', id]).comments).toHaveLength(1);
  box.ok(['check']);
});

test('the route asks back, and MCP hears it and replies', async () => {
  const box = sandbox();
  const { id } = box.add();
  const [web, mcp] = await Promise.all([serveIn(box), mcpIn(box, ASKER)]);
  const { json } = await web.call(`/v1/needs/${id}/comment`, { body: { text: 'Why?' } });
  expect(json).toMatchObject({ status: 'open', awaitsReply: true });
  const heard = await mcp.ok('needs_wait', { id, comments: true });
  expect(heard).toMatchObject({ outcome: 'commented', ruling: null, message: expect.stringContaining('Why?') });
  expect((await mcp.ok('needs_comment', { id, text: 'Because.' })).repliedAt).toBeTruthy();
});
