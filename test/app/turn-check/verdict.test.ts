import { describe, expect, test } from 'vitest';
import { runJob } from '../../../src/app/upkeep/run-job';
import { tick } from '../../../src/app/upkeep/tick';
import { agentIn, contextOf, eventsOf, statusOf, troublesOf } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { filesIn, sandbox, until } from '../../support/sandbox';
import { held, judged, placed, withProvider } from './provider';

const stateIn = ({ body }) => body.state ?? JSON.parse(body.messages[1].content);

describe.each(['chat', 'evaluate'])('%s', (protocol) => {
  test('is asked for the verdict with the same bytes, with or without a set', async () => {
    const { box, requests } = await withProvider(protocol);
    const agent = agentIn(box);
    agent.send(e.prompt('Tidy up'), e.stop());
    await until(() => eventsOf(box, 'agent.waiting').length === 1);
    box.ok(['substates', 'set', '--state', 'act|Act|Always answer done']);
    await placed(agent);
    agent.send(e.prompt('Tidy up'), e.stop());
    expect(await placed(agent)).toMatchObject({ mark: 'needs-you', subState: 'act', notSorted: null });
    expect(requests.map(({ name }) => name)).toEqual(['status', 'needs', 'status', 'needs']);
    expect(requests[2].raw).toBe(requests[0].raw);
    expect(requests[3].raw).toContain('Always answer done');
    expect(stateIn(requests[0])).toEqual({ agent_response: e.DONE, user_request: 'Tidy up' });
    const url = protocol === 'chat' ? '/v1/chat/completions' : '/v1';
    expect(requests[0]).toMatchObject({ url, authorization: 'Bearer a-key', body: { model: 'small' } });
  });

  test.each([
    ['an error', (response) => response.writeHead(400).end(), /HTTP 400/],
    ['a redirect', (response) => response.writeHead(307, { location: '/elsewhere' }).end(), /HTTP 307/],
    ['a page', (response) => response.end('<html>'), /no choice/],
    ['a label of its own', ['maybe', 0.9], /not a verdict/],
  ])('is asked once, and builtin judges, where it answers with %s', async (_name, status, reason) => {
    const { box, requests } = await withProvider(protocol, { status });
    const agent = agentIn(box);
    agent.send(e.stop(e.ASK));
    await judged(agent);
    expect(agent.row().mark).toBe('needs-you');
    expect(requests).toHaveLength(1);
    expect(troublesOf(box)).toEqual([expect.stringMatching(reason)]);
  });
});

test.each([
  ['blocked', 0.65, 'needs-you'],
  ['needs_input', 0.64, 'done'],
  ['working', 0.9, 'on-its-work'],
  ['parked', 0.9, 'parked'],
  ['done', 0.9, 'done'],
])('%s at %d gives %s', async (verdict, confidence, mark) => {
  const { box } = await withProvider('evaluate', { status: [verdict, confidence] });
  const agent = agentIn(box);
  agent.send(e.stop(e.ASK));
  await judged(agent);
  expect(agent.row(60_000).mark).toBe(mark);
  expect(eventsOf(box, 'agent.waiting').length).toBeLessThanOrEqual(Number(mark === 'needs-you'));
});

test('the text is redacted, then cut to its last 12,000 characters', async () => {
  const { box, requests } = await withProvider('evaluate');
  const agent = agentIn(box);
  agent.send(e.prompt(`Use ${e.TOKEN}`), e.stop(`FIRST ${'word '.repeat(4000)}${e.TOKEN} Bearer abc123def LAST`));
  await judged(agent);
  const { agent_response: sent, user_request: request } = stateIn(requests[0]);
  expect(sent).toHaveLength(12_000);
  expect(sent).toMatch(/word \[redacted] Bearer \[redacted] LAST$/);
  expect(request).toBe('Use [redacted]');
});

test('a missing key sends nothing, and the doctor tells of it', async () => {
  const { box, requests } = await withProvider('chat');
  const agent = agentIn(box, 's1', { env: { PROVIDER_KEY: '' } });
  agent.send(e.stop(e.ASK));
  await judged(agent);
  expect([agent.row().mark, requests]).toEqual(['needs-you', []]);
  expect(box.run(['doctor']).stdout).toContain('PROVIDER_KEY');
});

test('a verdict that arrives after the next event is dropped', async () => {
  const status = held(['done', 0.9]);
  const { box, requests, settings, answers } = await withProvider('evaluate', { status });
  box.configure({});
  const agent = agentIn(box);
  agent.send(e.stop());
  const job = {
    type: 'verdict',
    sessionId: 's1',
    since: agent.row().since,
    facts: 'done',
    exchange: { response: e.DONE, request: '' },
  };
  box.configure({ turnCheck: settings });
  agent.send(e.prompt(), e.stop());
  await until(() => requests.length === 1);
  const files = filesIn(box.store);
  answers.status = ['needs_input', 0.9];
  await runJob(contextOf(box), job);
  expect(requests).toHaveLength(2);
  expect(filesIn(box.store)).toEqual(files);
  status.release();
  await judged(agent);
  expect(agent.row().mark).toBe('done');
});

test('where no verdict ever comes, the ask shows by itself, and tick records it once', async () => {
  const { box, requests } = await withProvider('evaluate', { status: held() });
  const agent = agentIn(box);
  agent.send(e.stop(e.ASK));
  await until(() => requests.length === 1);
  const { since, mark } = agent.row();
  expect([mark, statusOf(box).allClear]).toEqual(['done', false]);
  expect(statusOf(box, 21_000)).toMatchObject({ needsYou: 1, allClear: false });
  await tick(contextOf(box, 21_000));
  expect(agent.record().awaitsVerdict).toBe(true);
  for (const later of [131_000, 191_000]) await tick(contextOf(box, later));
  expect(agent.record()).toMatchObject({ state: 'waiting', since });
  expect(eventsOf(box, 'agent.waiting')).toHaveLength(1);
  expect(troublesOf(box)).toEqual([expect.stringContaining('never ended')]);
});

test('with turn check off there is no verdict, but what runs is still a fact', () => {
  const box = sandbox();
  box.configure({ turnCheck: { provider: 'off' } });
  const agent = agentIn(box);
  agent.send(e.stop(e.ASK));
  expect(agent.row().mark).toBe('done');
  agent.send(e.stop(e.DONE, e.task('make all')));
  expect(agent.row().mark).toBe('on-its-work');
});
