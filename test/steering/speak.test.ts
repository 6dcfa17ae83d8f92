import { describe, expect, test } from 'vitest';
import { agentIn, statusOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { minutesLater } from '../support/clock';
import { sandbox } from '../support/sandbox';
import { apart, TASK, working } from './fixture';

test('--now goes with the next tool result, also a failed one, and a plain reply waits', () => {
  const { box, agent } = working();
  box.ok(['reply', 's1', 'Afterwards, update the docs.']);
  box.ok(['reply', 's1', '--now', 'Use the staging database.']);
  expect(agent.send(e.ofSubagent(e.after()))).toBe('');
  const told = agent.send(e.event('PostToolUseFailure', e.bash()));
  expect([told.includes('staging'), told.includes('docs'), agent.send(e.after())]).toEqual([true, false, '']);
  expect(box.json(['show', 's1'])).toMatchObject({
    task: TASK,
    exchanges: [{}, { text: 'Use the staging database.' }],
  });
});

test('--now is kept back where the turn ends on a question first', () => {
  const { box, agent } = working();
  box.ok(['reply', 's1', '--now', 'Yes']);
  expect(agent.send(e.stop(e.ASK))).toBe('');
  expect(statusOf(box)).toMatchObject({ needsYou: 1, replies: [{ heldBack: true }] });
});

test('--all tells the live sessions of a project, reports each, and answers no question unseen', async () => {
  const { box } = working();
  agentIn(box, 'asks').send(e.prompt(), e.stop(e.ASK));
  agentIn(box, 'elsewhere').send({ ...e.prompt(), cwd: box.home });
  box.ok(['report', 'running', '--pid', String(process.pid)], { session: 'script' });
  const gone = working(box, 'gone').agent;
  await gone.process.kill();
  const { status, json } = box.run(['reply', '--all', 'Go ahead.', '--project', 'project', '--now', '--json']);
  const fates = json.told.map(({ id, reply, refusal }) => [
    id,
    reply?.heldBack ? 'held back' : (reply?.status ?? refusal),
  ]);
  expect([status, fates.sort()]).toEqual([
    3,
    [
      ['asks', 'held back'],
      ['s1', 'queued'],
      ['script', expect.stringContaining('offers no way')],
    ],
  ]);
  expect(box.run(['reply', '--all', 'Hello', '--project', 'none']).status).toBe(4);
  expect(box.run(['reply', 's1', 'Hello', '--project', 'project']).status).toBe(2);
});

describe('handing out work', () => {
  const ENTRIES = ['Retry failed webhooks', 'Page the orders list'];
  const left = (box) => statusOf(box).board[0].entries.map(({ text }) => text);
  const next = (box, id = 's1') => box.json(['reply', id, '--next']).entries[0];

  function idle(box = sandbox()) {
    const { agent } = working(box);
    agent.send(e.stop());
    for (const entry of ENTRIES) box.ok(['board', 'push', 'todo', entry], { session: 'planner' });
    return { box, agent };
  }

  test('takes the entry only once the reply is delivered, and gives it to nobody else meanwhile', () => {
    const { box, agent } = idle();
    agentIn(box, 's2').send(e.start());
    box.ok(['reply', 's1', '--entry', next(box).digest]);
    expect([left(box), next(box, 's2').text]).toEqual([ENTRIES, ENTRIES[1]]);
    expect(agent.send(e.taskNotice())).toContain(ENTRIES[0]);
    expect([left(box), agent.row().task]).toEqual([[ENTRIES[1]], ENTRIES[0]]);
  });

  test('offers the entry to nobody else while a late reply may still be taken', () => {
    const { box } = idle();
    agentIn(box, 's2').send(e.start());
    box.ok(['reply', 's1', '--entry', next(box).digest]);
    expect(box.json(['reply', 's2', '--next'], minutesLater(5)).entries[0].text).toBe(ENTRIES[1]);
  });

  test('leaves the entry where the session ends first', () => {
    const { box, agent } = idle();
    box.ok(['reply', 's1', '--entry', next(box).digest]);
    agent.send(e.end());
    expect([left(box), statusOf(box).replies[0].status]).toEqual([ENTRIES, 'undelivered']);
  });

  test('sends nothing that was not shown, or that an agent has taken meanwhile', () => {
    const { box, agent } = idle();
    const { digest } = next(box);
    box.ok(['reply', 's1', '--entry', digest]);
    box.ok(['board', 'pop', 'todo'], { session: 'planner' });
    expect(box.run(['reply', 's1', '--entry', digest]).status).toBe(3);
    expect([agent.send(e.taskNotice()), statusOf(box).replies[0].heldBack]).toEqual(['', true]);
    expect(box.run(['reply', 's1', '--entry', next(box).digest]).stderr).toContain('not idle');
  });

  test('works from another host', () => {
    const { laptop, agent, sync } = apart();
    agent.send(e.stop());
    for (const entry of ENTRIES) laptop.ok(['board', 'push', 'todo', entry]);
    sync();
    laptop.ok(['reply', 's1', '--entry', next(laptop).digest]);
    sync();
    expect(agent.send(e.taskNotice())).toContain(ENTRIES[0]);
    sync();
    expect(left(laptop)).toEqual([ENTRIES[1]]);
  });
});
