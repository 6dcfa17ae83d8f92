import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';
import { agentIn, eventsOf, standIn } from '../hook/agent';
import * as e from '../hook/events';

const report = (box, ...args) => box.ok(['report', ...args], { session: 's1' });

test('each state gives its mark, and a repeated wait is one wait', () => {
  const box = sandbox();
  const marks = ['idle', 'running', 'waiting', 'waiting', 'finished', 'failed'].map((state) => {
    report(box, state, '--message', 'Which branch?');
    return agentIn(box).row().mark;
  });
  expect(marks).toEqual(['idle', 'working', 'needs-you', 'needs-you', 'done', 'errored']);
  expect(eventsOf(box, 'agent.waiting')).toHaveLength(1);
  expect(JSON.stringify(eventsOf(box, 'agent.waiting'))).not.toContain('branch');
});

test('a report needs a session and a known state', () => {
  const box = sandbox();
  expect(box.run(['report', 'idle'])).toMatchObject({ status: 2, stderr: expect.stringContaining('NEEDS_SESSION') });
  expect(box.run(['report', 'wating'], { session: 's1' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('waiting'),
  });
});

test("a script's next run is followed, though it says what the crashed one said", async () => {
  const box = sandbox();
  const agent = agentIn(box);
  report(box, 'running', '--pid', String(agent.process.pid));
  await agent.process.kill();
  expect(agent.row().mark).toBe('errored');
  report(box, 'running', '--pid', String(standIn().pid));
  expect(agent.row()).toMatchObject({ mark: 'working', health: 'alive' });
});

test('turn-check classifies a text, lines of texts, and a labelled file', () => {
  const box = sandbox();
  const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join('\n');
  expect(box.json(['turn-check'], { input: e.ASK })).toMatchObject({ verdict: 'needs_input', subState: 'decision' });
  const { stdout } = box.ok(['turn-check', '--jsonl'], { input: lines({ text: e.ACT }, { text: e.DONE }) });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).subState),
  ).toEqual(['act', null]);
  expect(box.run(['turn-check', '--jsonl'], { input: '{"text": "a"}\n7' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Line 2'),
  });
  const file = box.write(
    'turns.jsonl',
    lines({ text: e.ASK, verdict: 'needs_input' }, { text: e.DONE, verdict: 'blocked' }),
  );
  expect(box.json(['turn-check', '--score', file]).waiting).toMatchObject({ precision: 1, recall: 0.5 });
});
