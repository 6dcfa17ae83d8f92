import { expect, test } from 'vitest';
import { flagsToKeep } from '../../src/app/sessions/launch';
import { clientNamed } from '../../src/clients/all';
import { agentIn, jobsEnded, statusOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { fakeCodex } from '../replies/fixture';
import { minutesLater } from '../support/clock';
import { sandbox } from '../support/sandbox';
import { working } from './fixture';

const inAnHour = () => Math.round(Date.now() / 1000) + 3600;
const limits = (resets_at) => ({
  rate_limits: {
    five_hour: { used_percentage: 100, resets_at },
    seven_day: { used_percentage: 40, resets_at: resets_at + 9e4 },
  },
});

test('a crash says which agent, at what task and what it waited on, with the way on', async () => {
  const { box, agent } = working();
  agent.send(e.permission(e.bash('npm publish')));
  await agent.process.kill();
  expect(statusOf(box).blindSpots).toMatchObject([
    {
      message:
        'The claude session in project on desk has crashed while it waited on you: Allow Bash? npm publish. Its task: Move the orders to the new schema',
      mend: 'needs resume s1',
    },
  ]);
  expect(box.run(['reply', 's1', 'Hello']).stderr).toContain('needs resume s1');
});

test('a session that runs is not resumed, and one that cannot be says why and leaves nothing queued', async () => {
  const { box, agent } = working();
  expect(box.run(['resume', 's1'])).toMatchObject({ status: 3, stderr: expect.stringContaining('still runs') });
  await agent.process.kill();
  expect(box.run(['resume', 's1'])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('no claude is on the PATH'),
  });
  expect(statusOf(box).replies).toEqual([]);
});

test('Claude Code shows when its limit resets, and goes on by itself', () => {
  const { box, agent } = working();
  const resetsAt = inAnHour();
  box.ok(['hook', 'statusline'], agent.options(limits(resetsAt)));
  agent.send(e.failure('rate_limit'));
  expect(agent.row().failure).toMatchObject({
    cause: 'limit',
    resetsAt: new Date(resetsAt * 1000).toISOString(),
    goesOn: true,
  });
  expect(box.ok(['status']).stdout).toMatch(/resets in (59m|1h), when it goes on by itself/);
  expect(box.run(['reply', 's1', 'Go on.', '--at-reset'])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('by itself'),
  });
});

test('another client is told to go on at the reset, and not before', async () => {
  const box = sandbox();
  const [agent, heard] = [agentIn(box, 's1', { client: 'codex' }), fakeCodex(box)];
  box.ok(['hook', 'statusline'], agent.options(limits(inAnHour())));
  agent.send(e.prompt(), e.failure('rate_limit'));
  expect(statusOf(box).blindSpots[0].mend).toBe("needs reply s1 'Go on.' --at-reset");
  box.ok(['reply', 's1', 'Go on.', '--at-reset']);
  await jobsEnded(box);
  box.ok(['tick'], minutesLater(50));
  expect([heard(), statusOf(box, 50 * 60_000).replies[0].status]).toEqual([[], 'queued']);
  box.ok(['tick'], minutesLater(61));
  expect(heard()).toEqual(['Go on.']);
});

test("OpenCode's long retry is a limit, until its next tool call", () => {
  const agent = agentIn(sandbox(), 's1', { client: 'opencode' });
  const next = inAnHour() * 1000;
  agent.send(
    { type: 'chat.message', properties: { parts: [] } },
    { type: 'session.retry', properties: { message: 'Slow down', next } },
  );
  expect(agent.row()).toMatchObject({
    mark: 'errored',
    failure: { resetsAt: new Date(next).toISOString(), goesOn: true },
  });
  agent.send({ type: 'tool.execute.after', properties: { tool: 'bash' } });
  expect(agent.row().mark).toBe('working');
});

test.each([
  ['claude', 'claude --dangerously-skip-permissions --model opus fix-it', '--model opus'],
  ['claude', 'claude --verbose fix-it --disallowedTools Bash Edit -r old', '--verbose --disallowedTools Bash Edit'],
  ['claude', '/bin/node --no-warnings cli.js --permission-mode=acceptEdits --restricted -- --x', '--restricted'],
  ['codex', 'codex --yolo -s danger-full-access --no-daemon fix-it -p work', '--no-daemon -p work'],
  ['copilot', 'copilot --allow-all-tools --deny-tool shell write -i fix-it', '--deny-tool shell write'],
  ['gemini', 'node gemini.js -y -s fix-it --approval-mode plan', '-s --approval-mode plan'],
  ['gemini', 'node gemini.js --approval-mode yolo --approval-mode=auto_edit', ''],
  ['claude', 'claude --permission-mode plan', '--permission-mode plan'],
  ['opencode', 'opencode serve --service', ''],
])('%s is started again without what widens, prompts or picks a session: %s', (agent, line, kept) => {
  expect(flagsToKeep(line.split(' '), agent, clientNamed(agent).resuming).join(' ')).toBe(kept);
});
