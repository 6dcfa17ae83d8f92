import { expect, test } from 'vitest';
import { runJob } from '../../../src/app/upkeep/run-job';
import { agentIn, contextOf, eventsOf, statusOf } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { sandbox, until } from '../../support/sandbox';
import { held, placed, withProvider } from './provider';

const preset = (box) => box.ok(['substates', 'set', '--preset']);

/** Sessions that wait already, by builtin's verdict. */
function waiting(box, ...ids) {
  box.configure({});
  return ids.map((id) => {
    const agent = agentIn(box, id);
    agent.send(e.stop(`${id}: ${e.ASK}`));
    return agent;
  });
}

test('builtin sorts open waits before the command returns, and leaves their age alone', () => {
  const box = sandbox();
  const agent = agentIn(box);
  agent.send(e.stop(e.ACT));
  const { since } = agent.row();
  preset(box);
  box.ok(['tick']);
  expect(box.json(['status']).sessions).toMatchObject([{ subState: 'act', notSorted: null, since }]);
  expect(eventsOf(box, 'agent.substate')).toMatchObject([{ sessionId: 's1', subState: 'act' }]);
  expect(eventsOf(box, 'agent.waiting')).toHaveLength(1);
  box.ok(['substates', 'clear']);
  expect(agent.row()).not.toHaveProperty('subState');
  agent.send(e.prompt());
  expect(JSON.stringify(agent.record())).not.toContain('placement');
});

test.each([
  ['turn check is off', (box) => box.configure({ turnCheck: { provider: 'off' } }), e.ASK],
  ['no text', () => {}, ''],
  ['cannot judge this set', (box) => box.ok(['substates', 'remove', 'act']), e.ASK],
])('Not sorted: %s', (reason, prepare, message) => {
  const box = sandbox();
  preset(box);
  prepare(box);
  box.ok(['report', 'waiting', '--message', message], { session: 's1' });
  expect(statusOf(box)).toMatchObject({
    needsYou: 1,
    sessions: [{ subState: 'decision', notSorted: expect.stringContaining(reason) }],
  });
});

test.each([
  ['timed out', held()],
  ['HTTP 403', (response) => response.writeHead(403).end()],
  ['refused to answer', (response) => response.end('{"choices": [{"message": {"refusal": "No."}}]}')],
  ['under 0.65', ['act', 0.64]],
  ['no "review"', ['review', 0.9]],
])('Not sorted, and not asked again: %s', async (reason, needs) => {
  const { box, requests, settings } = await withProvider('chat', { needs });
  if (reason === 'timed out') box.configure({ turnCheck: { ...settings, timeout: '2s' } });
  preset(box);
  const agent = agentIn(box);
  agent.send(e.before(e.form()));
  expect(await placed(agent)).toMatchObject({
    mark: 'needs-you',
    subState: 'decision',
    notSorted: expect.stringContaining(reason),
  });
  await runJob(contextOf(box, 60_000), { type: 'sort' });
  expect(requests).toHaveLength(1);
});

test('a secret that only the cut lays bare keeps the text on this machine', async () => {
  const { box, requests } = await withProvider('evaluate');
  preset(box);
  const agent = agentIn(box);
  agent.send(e.stop(`x${`${e.TOKEN} `.padEnd(12_000 - e.ASK.length, '\n')}${e.ASK}`));
  expect(agent.row()).toMatchObject({ mark: 'needs-you', notSorted: expect.stringContaining('secret') });
  await runJob(contextOf(box), { type: 'sort' });
  expect(requests).toEqual([]);
});

test('a form takes one request, and a permission dialog none', async () => {
  const { box, requests } = await withProvider('evaluate');
  preset(box);
  const [dialog, form] = [agentIn(box, 'dialog'), agentIn(box, 'form')];
  dialog.send(e.permission());
  form.send(e.before(e.form()), e.permission(e.form()), e.notice('permission_prompt'));
  expect(await placed(form)).toMatchObject({ subState: 'act', notSorted: null });
  expect(dialog.row()).toMatchObject({ subState: 'decision', notSorted: null });
  expect(requests.map(({ body }) => body.state.agent_response)).toEqual(['Which queue should I use?\n- Redis\n- SQS']);
  await until(() => eventsOf(box, 'agent.substate').length === 1);
  expect(eventsOf(box, 'agent.waiting').map(({ sessionId }) => sessionId)).toEqual(['dialog', 'form']);
});

test('a new set, then a new model, sorts each wait once, one request at a time', async () => {
  const flight = { now: 0, most: 0 };
  const needs = async () => {
    flight.most = Math.max(flight.most, ++flight.now);
    await new Promise((wake) => setTimeout(wake, 150));
    flight.now--;
    return ['act', 0.9];
  };
  const { box, requests, settings } = await withProvider('evaluate', { needs });
  const agents = waiting(box, 'a', 'b', 'c');
  for (const [round, model] of ['small', 'large'].entries()) {
    box.configure({ turnCheck: { ...settings, model } });
    if (round === 0) preset(box);
    await Promise.all([box.start(['tick']).done, box.start(['tick']).done]);
    await until(() => eventsOf(box, 'agent.substate').length === 3 * (round + 1));
  }
  const asked = requests.map(({ body }) => `${body.model} ${body.state.agent_response[0]}`);
  expect(asked.sort()).toEqual(['large a', 'large b', 'large c', 'small a', 'small b', 'small c']);
  expect(flight.most).toBe(1);
  expect(agents.map((agent) => agent.row().subState)).toEqual(['act', 'act', 'act']);
});

test('the wait of a killed job is left until its window has passed', async () => {
  const { box, requests, settings, answers } = await withProvider('evaluate', { needs: held() });
  const [agent] = waiting(box, 'a');
  preset(box);
  box.configure({ turnCheck: settings });
  const job = box.start(['job'], { input: '{"type": "sort"}' });
  await until(() => requests.length === 1);
  job.child.kill('SIGKILL');
  answers.needs = ['act', 0.9];
  await runJob(contextOf(box), { type: 'sort' });
  expect(requests).toHaveLength(1);
  await runJob(contextOf(box, 131_000), { type: 'sort' });
  expect([requests.length, agent.row().subState]).toEqual([2, 'act']);
});

test('a running job sends no more once the provider is off, and drops an answer for a wait that is over', async () => {
  const needs = held(['act', 0.9]);
  const { box, requests, settings } = await withProvider('evaluate', { needs });
  const agents = waiting(box, 'a', 'b');
  preset(box);
  box.configure({ turnCheck: settings });
  const job = runJob(contextOf(box), { type: 'sort' });
  await until(() => requests.length === 1);
  box.configure({ turnCheck: { provider: 'off' } });
  const asked = agents.find(({ id }) => requests[0].body.state.agent_response.startsWith(id));
  asked.send(e.prompt());
  needs.release();
  await job;
  expect(requests).toHaveLength(1);
  expect(JSON.stringify(asked.record())).not.toContain('placement');
});
