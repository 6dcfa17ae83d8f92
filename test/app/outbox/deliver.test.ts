import { expect, test } from 'vitest';
import { agentIn, standIn, statusOf } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { paired } from '../../support/proof';
import { sandbox } from '../../support/sandbox';

function ruled(box, ask = {}, ...more) {
  const { id } = box.add(ask);
  box.ok(['rule', id, 'n', ...more]);
  return id;
}

const unseen = (box) => statusOf(box).undelivered.map(({ id }) => id);

test.each([e.start(), e.prompt(), e.after(), e.stop()])('$hook_event_name delivers a ruling once', (event) => {
  const box = sandbox();
  const agent = agentIn(box);
  const { id } = box.add();
  expect(agent.send(event)).toBe('');
  box.ok(['rule', id, 'n']);
  expect(agent.send(e.ofSubagent(event), e.before(), e.batch(), e.notice('idle_prompt'))).toBe('');
  expect(agentIn(box, 'other').send(event)).toBe('');
  expect(unseen(box)).toEqual([id]);
  expect(JSON.parse(agent.send(event))).toEqual({
    hookSpecificOutput: {
      hookEventName: event.hook_event_name,
      additionalContext: expect.stringMatching(`${id}.*the person chose n`),
    },
  });
  expect([unseen(box), agent.send(event)]).toEqual([[], '']);
});

test("at Codex's Stop the ruling blocks the stop, and the turn goes on", () => {
  const box = sandbox();
  const id = ruled(box);
  const agent = agentIn(box, 's1', { client: 'codex' });
  expect(JSON.parse(agent.send(e.stop(e.ASK)))).toEqual({ decision: 'block', reason: expect.stringContaining(id) });
  expect(agent.row().mark).toBe('working');
});

test('of hooks that run side by side, one tells', async () => {
  const box = sandbox();
  ruled(box);
  const options = agentIn(box).options(e.after());
  const results = await Promise.all(Array.from({ length: 6 }, () => box.start(['hook', 'claude'], options).done));
  expect(results.filter(({ stdout }) => stdout !== '')).toHaveLength(1);
});

test('a ruling whose output could not be written stays unseen', async () => {
  const box = sandbox();
  const id = ruled(box);
  const hook = box.start(['hook', 'claude'], agentIn(box).options(e.after()));
  hook.child.stdout.destroy();
  expect((await hook.done).status).toBe(0);
  expect(unseen(box)).toEqual([id]);
});

test('what does not fit in one output comes with the next', () => {
  const box = sandbox();
  const ids = ['One?', 'Two?', 'Three?'].map((title) => ruled(box, { title }, '--note', 'long '.repeat(1500)));
  const agent = agentIn(box);
  const outputs = [agent.send(e.after()), agent.send(e.after())];
  for (const output of outputs) expect(output.length).toBeLessThan(10_000);
  for (const id of ids) expect(outputs.filter((output) => output.includes(id))).toHaveLength(1);
});

test('a default is told as a default, and a later ruling is told too', () => {
  const box = sandbox();
  const agent = agentIn(box);
  const { id } = box.add({ level: 'optional', default: 'y', decideBy: '1h' });
  box.makeDue(id);
  box.ok(['tick']);
  expect(agent.send(e.after())).toContain('nobody ruled');
  box.ok(['rule', id, 'n']);
  expect(agent.send(e.after())).toContain('the person chose n');
});

test('a ruling that arrives by sync is delivered', () => {
  const [desk, lab] = paired(sandbox(), sandbox({ host: 'lab' }));
  const agent = agentIn(desk);
  const { id } = desk.add();
  lab.ok(['sync', desk.store]);
  lab.ok(['rule', id, 'y']);
  expect([agent.send(e.after()), agentIn(lab).send(e.after())]).toEqual(['', '']);
  lab.ok(['sync', desk.store]);
  expect(agent.send(e.after())).toContain(id);
});

test("the session after /clear inherits its process's needs, also where the old one's end was never told", () => {
  const box = sandbox();
  const process = standIn();
  const [first, second, third] = ['s1', 's2', 's3'].map((id) => agentIn(box, id, { process }));
  agentIn(box, 'neighbour').send(e.start());
  const [own, foreign] = [box.add(), box.add({}, { session: 'neighbour' })];
  first.send(e.end('clear'));
  second.send(e.start('clear'));
  box.ok(['rule', own.id, 'y']);
  expect(third.send(e.start('clear'))).toContain(own.id);
  expect(box.json(['show', foreign.id]).pane.sessionId).toBe('neighbour');
  for (const agent of [first, second]) expect(agent.row()).toMatchObject({ health: 'dead', mark: 'ended' });
});

test('a session that comes back in another pane takes its needs along', () => {
  const box = sandbox();
  const inPane = (pane) => ({ env: { TMUX: `${box.home}/no.sock,1,0`, TMUX_PANE: pane } });
  agentIn(box, 's1', inPane('%1')).send(e.start());
  const { id } = box.add({}, inPane('%1'));
  agentIn(box, 's1', inPane('%9')).send(e.start('resume'));
  expect(box.json(['show', id]).pane).toMatchObject({ paneId: '%9', sessionId: 's1' });
});

test.each([
  ['claude', 'stale', (text) => [{ type: 'text', text }]],
  ['codex', undefined, (text) => JSON.stringify({ content: [{ type: 'text', text }] })],
])("the event after %s's MCP add stamps the right session on the need", (client, session, responseOf) => {
  const box = sandbox();
  const { id } = box.add({}, { session });
  const agent = agentIn(box, 'right', { client });
  const called = (tool, response) => e.after({ tool_name: `mcp__needs__${tool}`, tool_response: response });
  agent.send(called('needs_show', responseOf(id)), called('needs_add', { isError: true, content: id }));
  expect(box.json(['show', id]).pane.sessionId).toBe(session ?? '');
  agent.send(called('needs_add', responseOf(JSON.stringify({ id }))));
  box.ok(['rule', id, 'y']);
  expect(agent.send(e.after())).toContain(id);
});

test('restamp is refused while the asker is alive', async () => {
  const box = sandbox();
  const asker = agentIn(box);
  asker.send(e.start());
  const { id } = box.add();
  expect(box.run(['restamp', id], { session: 's2' })).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('alive'),
  });
  await asker.process.kill();
  expect(box.json(['restamp', id], { session: 's2' }).pane.sessionId).toBe('s2');
});
