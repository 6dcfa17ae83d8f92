import { expect, test } from 'vitest';
import { filesIn, sandbox } from '../../support/sandbox';
import { agentIn, statusOf } from './agent';
import * as e from './events';

const IN_AN_HOUR = Math.floor(Date.now() / 1000) + 3600;
const USAGE = {
  cost: { total_cost_usd: 1.5 },
  context_window: { used_percentage: 41.6 },
  rate_limits: { five_hour: { used_percentage: 0, resets_at: IN_AN_HOUR } },
};

test('what is absent or null is unknown, and a status line is no report', () => {
  const box = sandbox();
  const agent = agentIn(box);
  const { stdout } = box.ok(['hook', 'statusline'], agent.options({ context_window: { used_percentage: null } }));
  expect(stdout).toBe('context unknown · cost unknown\n');
  expect(agent.row()).toMatchObject({ agentState: null, mark: 'unknown', contextUsedPercent: null, cost: null });
  expect(statusOf(box).quota.map(({ usedPercent }) => usedPercent)).toEqual([null, null]);
  expect(box.ok(['status']).stdout).toContain('5-hour unknown; 7-day unknown');
});

test('zero is zero, until its window has reset', () => {
  const box = sandbox();
  const agent = agentIn(box);
  agent.send(e.stop(e.ASK));
  const { since } = agent.row();
  expect(box.ok(['hook', 'statusline'], agent.options(USAGE)).stdout).toBe('context 42% · cost $1.50\n');
  expect(agent.row()).toMatchObject({ mark: 'needs-you', since, contextUsedPercent: 41.6, cost: 1.5 });
  box.ok(['hook', 'statusline'], agentIn(box, 'before-its-first-reply').options({}));
  const resetsAt = new Date(IN_AN_HOUR * 1000).toISOString();
  expect(statusOf(box).quota[0]).toEqual({ host: 'desk', window: 'five_hour', usedPercent: 0, resetsAt });
  expect(statusOf(box, 7_200_000).quota[0]).toMatchObject({ usedPercent: null, resetsAt: null });
});

test('the same figures are not written twice', () => {
  const box = sandbox();
  const options = agentIn(box).options(USAGE);
  box.ok(['hook', 'statusline'], options);
  const files = filesIn(box.store);
  box.ok(['hook', 'statusline'], options);
  expect(filesIn(box.store)).toEqual(files);
});

test("--wrap gives the user's own command the same input, whatever goes wrong on our side", () => {
  const box = sandbox();
  const agent = agentIn(box);
  const options = agent.options(USAGE);
  expect(box.ok(['hook', 'statusline', '--wrap', 'cat; exit 2'], options).stdout).toBe(options.input);
  expect(agent.row().cost).toBe(1.5);
  box.configure({ nonsense: true });
  expect(box.ok(['hook', 'statusline', '--wrap=echo mine'], options).stdout).toBe('mine\n');
  expect(box.ok(['hook', 'statusline', '--wrap', 'cat'], { input: 'garbage' }).stdout).toBe('garbage');
});
