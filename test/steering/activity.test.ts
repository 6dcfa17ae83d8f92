import { describe, expect, test } from 'vitest';
import { stallOf } from '../../src/domain/sessions/activity';
import { agentIn, statusOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { minutesLater } from '../support/clock';
import { fleet } from '../support/git-remote';
import { filesIn, sandbox } from '../support/sandbox';
import { apart, TASK, working } from './fixture';

const MINUTE = 60_000;

test('activity is the latest tool, masked, and a tool call writes nothing to the store', () => {
  const { box, agent } = working();
  const before = filesIn(box.store);
  const call = e.bash(`curl -H "Authorization: Bearer ${e.TOKEN}" example.com`);
  agent.send(e.before(call));
  expect(agent.row().activity).toMatchObject({
    tool: 'Bash',
    summary: expect.stringContaining('[redacted]'),
    isRunning: true,
  });
  agent.send(e.after(call));
  expect([agent.row().activity.isRunning, filesIn(box.store)]).toEqual([false, before]);
  box.ok(['tick']);
  expect(JSON.stringify(filesIn(box.store))).not.toContain(e.TOKEN);
  agent.send(e.stop(), e.prompt('Now tidy the imports'));
  expect(agent.row().activity).toBe(null);
});

test('a silent session keeps its mark, withholds all clear, and can be snoozed', () => {
  const { box, agent } = working();
  agent.send(e.before(e.bash('npm run e2e')));
  expect(statusOf(box, 14 * MINUTE).allClear).toBe(true);
  const later = minutesLater(9 * 60);
  expect(box.json(['status'], later)).toMatchObject({
    needsYou: 0,
    allClear: false,
    sessions: [{ mark: 'working', stalled: { cause: 'silent', since: agent.row().activity.since } }],
    blindSpots: [
      { cause: 'session-stalled', mend: 'needs stop s1', message: expect.stringMatching(/npm run e2e.*Move the/) },
    ],
  });
  expect(box.ok(['status', '--short'], later).stdout).toContain('1 stalled');
  box.ok(['snooze', 's1', '--until', '1h'], later);
  expect(box.json(['status'], later)).toMatchObject({ allClear: false, blindSpots: [], snoozed: [{ id: 's1' }] });
  expect(box.json(['status'], minutesLater(11 * 60)).blindSpots).toHaveLength(1);
});

test('a session that waits on its own work stalls too, unless its subagent goes on', () => {
  const { box, agent } = working();
  agent.send(e.stop('The build is running.', e.task('npm run build')));
  expect(agent.row(16 * MINUTE)).toMatchObject({ mark: 'on-its-work', stalled: { cause: 'silent' } });
  const event = agent.options(e.ofSubagent(e.after()));
  box.ok(['hook', 'claude'], { ...event, env: minutesLater(10, event.env).env });
  expect(agent.row(16 * MINUTE).stalled).toBe(null);
});

test('neither a wait nor a finished turn stalls, and a script shows life by reporting', () => {
  const box = sandbox();
  agentIn(box, 'asks').send(e.prompt(), e.permission());
  agentIn(box, 'done').send(e.prompt(), e.stop());
  const report = (minutes) =>
    box.ok(['report', 'running', '--pid', String(process.pid)], { session: 'job', ...minutesLater(minutes) });
  report(0);
  report(50);
  const stalledAt = (minutes) =>
    statusOf(box, minutes * MINUTE).sessions.flatMap(({ id, stalled }) => (stalled ? id : []));
  expect([stalledAt(60), stalledAt(70)]).toEqual([[], ['job']]);
});

describe('a loop', () => {
  const causeOf = (calls, minutes = 1) => {
    const steps = calls.split(' ').map((call, at) => {
      const [tool, target = ''] = call.split(':');
      return { at: minutes * MINUTE * (at / 20), tool, target: target.replace('_', ' '), call, hasEnded: true };
    });
    return stallOf(steps, 0, true, steps.at(-1).at)?.cause;
  };
  const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join(' ');

  test.each([
    ['one call five times', times(5, () => 'Bash:test'), 'looping'],
    ['one call four times', times(4, () => 'Bash:test'), undefined],
    ['with reads between', times(5, (at) => `Read:${at} Bash:test`), 'looping'],
    ['two calls in turn', times(5, () => 'Edit:same Bash:test'), 'looping'],
    ['with a new edit between', times(9, (at) => `Edit:${at} Bash:test`), undefined],
    ['with a new command between', times(9, (at) => `Bash:sed${at} Bash:test`), undefined],
    ['that has been left', `${times(9, () => 'Bash:test')} Edit:fix`, undefined],
    ['that waits for a build', times(9, () => 'Bash:sleep_30'), undefined],
  ])('%s', (_, calls, cause) => expect(causeOf(calls)).toBe(cause));

  test('that waits counts once it has lasted a quarter of an hour', () => {
    expect(
      causeOf(
        times(21, () => 'Bash:sleep_30'),
        16,
      ),
    ).toBe('looping');
  });

  test('of failing calls is seen from another host', () => {
    const { laptop, agent, sync } = apart();
    agent.send(...Array(5).fill(e.event('PostToolUseFailure', e.bash('npm test'))));
    sync();
    expect(statusOf(laptop)).toMatchObject({
      allClear: false,
      sessions: [{ task: TASK, activity: { summary: 'npm test' }, stalled: { cause: 'looping' } }],
    });
  });
});

test('over git, activity causes no push, and a stall does', () => {
  const { boxes, commits } = fleet('cloud');
  const { box, agent } = working(boxes[0]);
  box.ok(['tick']);
  const first = commits();
  for (const minutes of [1, 2]) {
    agent.send(e.after(e.bash(`make step-${minutes}`)));
    box.ok(['tick'], minutesLater(minutes));
  }
  expect(commits()).toBe(first);
  agent.send(...Array(5).fill(e.after()));
  box.ok(['tick'], minutesLater(3));
  expect(commits()).toBeGreaterThan(first);
});
