import { utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bash, session } from '../dialogs/waiting';
import { agentIn, jobsEnded, statusOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { sandbox, until } from '../support/sandbox';
import { apart, TASK, working } from './fixture';

const NO_WAIT = ['--timeout', '0'];
const ENDS_TURN = '"continue":false';

describe('a stop', () => {
  test('ends the turn at its next tool result, says so once it has, and tells its note in the next turn', async () => {
    const { box, agent } = working();
    const stopping = box.start(['stop', 's1', '--note', 'That test is broken on main.']);
    await until(() => statusOf(box).replies.length > 0);
    expect(agent.send(e.after())).toContain(ENDS_TURN);
    expect(statusOf(box).replies).toMatchObject([{ order: 'stop', status: 'queued' }]);
    agent.live('idle');
    expect(await stopping.done).toMatchObject({ status: 0, stdout: expect.stringContaining('Its turn has stopped.') });
    expect(agent.send(e.after())).toBe('');
    expect(statusOf(box)).toMatchObject({ allClear: true, sessions: [{ mark: 'idle', wasStopped: true }] });
    expect(agent.send(e.prompt('Go on with the rest'))).toContain('That test is broken on main.');
    expect([agent.send(e.after()), statusOf(box).replies]).toEqual(['', []]);
  });

  test('never ends a later turn, and keeps its note back', async () => {
    const { box, agent } = working();
    box.ok(['stop', 's1', '--note', 'Leave it.', ...NO_WAIT]);
    expect(agent.send(e.stop(), e.prompt('Now tidy the imports'), e.after())).toBe('');
    await jobsEnded(box);
    expect(statusOf(box).replies).toMatchObject([{ text: 'Leave it.', heldBack: true }]);
    expect(box.json(['history']).entries).toContainEqual(
      expect.objectContaining({ chosen: 'stop', status: 'cleared' }),
    );
  });

  test.each([
    ['outlasts a prompt in mid-turn', 60, e.prompt('STOP'), true],
    ['spares a turn that follows an end with no hook', 0, e.taskNotice(), false],
  ])('%s', (_, busyForSeconds, prompt, isStopped) => {
    const { box, agent } = working();
    box.ok(['stop', 's1', ...NO_WAIT]);
    agent.live('busy');
    const since = Date.now() / 1000 - (busyForSeconds || -60);
    utimesSync(`${box.home}/.claude/sessions/${agent.process.pid}.json`, since, since);
    expect(agent.send(prompt, e.after()).includes(ENDS_TURN)).toBe(isStopped);
    agent.live('idle');
  });

  test('that the client does not obey is a blind spot', async () => {
    const { box, agent } = working();
    box.ok(['stop', 's1', ...NO_WAIT]);
    agent.send(e.after());
    await jobsEnded(box);
    expect(statusOf(box).blindSpots).toMatchObject([{ message: expect.stringContaining('the turn has not ended') }]);
  });

  test('is reported for each session, with what its client cannot do', () => {
    const { box } = working();
    agentIn(box, 'idle').send(e.start());
    agentIn(box, 'alone', { client: 'codex' }).send(e.prompt());
    const { status, json } = box.run(['stop', 's1', 'idle', 'alone', '--json', ...NO_WAIT]);
    expect([status, json.told]).toMatchObject([
      3,
      [
        { id: 's1', task: TASK, reply: { status: 'queued' } },
        { reply: null, refusal: expect.stringContaining('no turn running') },
        { reply: null, refusal: expect.stringContaining("without Codex's daemon") },
      ],
    ]);
  });

  test('from another host counts by the next tool result, with no tick between', () => {
    const { desk, laptop, agent } = apart();
    laptop.ok(['stop', 's1', ...NO_WAIT]);
    laptop.ok(['sync', desk.store]);
    expect(agent.send(e.after())).toContain(ENDS_TURN);
    agent.live('idle');
  });

  test('with a denial ends the turn too', async () => {
    const { box, agent, ask } = session();
    const { id, decision } = await ask(bash());
    expect(box.run(['answer', id, 'allow', '--stop']).status).toBe(2);
    box.ok(['answer', id, 'deny', '--stop', '--note', 'Back it up first.']);
    expect(await decision()).toMatchObject({ behavior: 'deny', interrupt: true });
    agent.send(e.event('Interrupt'));
    await jobsEnded(box);
    expect(agent.row()).toMatchObject({ mark: 'idle', wasStopped: true });
    expect(agent.send(e.prompt('Go on'))).toContain('Back it up first.');
  });
});

test.each([
  [['stop', 's1']],
  [['resume', 's1']],
  [['reply', 's1', '--now', 'Push it']],
  [['reply', '--all', 'Push it']],
  [['reply', 's1', '--entry', 'any']],
])('%j is refused for an agent, and from a host that is not trusted', (args) => {
  const { desk, laptop, agent, sync } = apart(sandbox(), { trusted: false });
  expect([desk.run(args, { session: 's2' }).status, laptop.run(args).status]).toEqual([3, 3]);
  sync();
  expect([agent.send(e.after()), statusOf(desk).replies]).toEqual(['', []]);
});
