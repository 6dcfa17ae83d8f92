import { expect, test } from 'vitest';
import { recordLook } from '../../src/app/status/looks';
import { agentIn, contextOf, statusOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { minutesLater } from '../support/clock';
import { sandbox } from '../support/sandbox';
import { apart, TASK, working } from './fixture';

const REVERTED = 'I could not get the tests to pass, so I reverted.\n\nThe cause may be the clock.';
const unreadIn = (box, later) => statusOf(box, later).unread.map(({ id }) => id);

function finished() {
  const made = working();
  made.agent.send(e.stop(REVERTED));
  return made;
}

test('a finished turn is unread, and no words say all clear', () => {
  const { box } = finished();
  expect(box.json(['status'])).toMatchObject({
    needsYou: 0,
    allClear: true,
    unread: [{ id: 's1', task: TASK, message: REVERTED }],
  });
  expect(box.ok(['status']).stdout + box.ok(['status', '--short']).stdout).not.toMatch(/all clear|nothing needs/i);
  box.ok(['show', 's1'], { session: 'other' });
  expect([unreadIn(box), box.run(['read', '--all'], { session: 's1' }).status]).toEqual([['s1'], 3]);
  expect(box.ok(['show', 's1']).stdout).toContain('The cause may be the clock.');
  expect(box.ok(['status', '--short']).stdout).toBe('all clear\n');
});

test('a prompt of the person reads it, and a turn that they did not start adds to it', () => {
  const { box, agent } = finished();
  agent.send(e.taskNotice());
  expect(unreadIn(box)).toEqual(['s1']);
  agent.send(e.stop());
  expect(statusOf(box).unread[0].message).toBe(`${REVERTED}\n\n---\n\n${e.DONE}`);
  agent.send(e.prompt('Try it with a fixed clock'));
  expect(unreadIn(box)).toEqual([]);
});

test('a question and a wait for its own work are not unread, until the session ends on them', () => {
  const box = sandbox();
  const agents = ['asks', 'waits'].map((id) => agentIn(box, id));
  agents[0].send(e.prompt(), e.stop(e.ASK));
  agents[1].send(e.prompt(), e.stop('The build is running.', e.task('npm run build')));
  expect(unreadIn(box)).toEqual([]);
  for (const agent of agents) agent.send(e.end());
  expect(unreadIn(box)).toEqual(['asks', 'waits']);
});

test('the message outlasts /exit and the night, and its session leaves once it is read', async () => {
  const { box, agent } = finished();
  agent.send(e.end('prompt_input_exit'));
  await agent.process.kill();
  const morning = minutesLater(10 * 60);
  box.ok(['tick'], morning);
  expect(box.json(['status'], morning)).toMatchObject({
    unread: [{ message: REVERTED }],
    sessions: [{ mark: 'ended' }],
  });
  expect(box.json(['read', '--all'], morning).read).toHaveLength(1);
  const noon = minutesLater(12 * 60);
  box.ok(['tick'], noon);
  expect(box.json(['status'], noon)).toMatchObject({ unread: [], sessions: [] });
  expect(box.json(['show', 's1'], noon).message).toBe(REVERTED);
});

test('reading counts on the other host, and not for a turn that ends afterwards', () => {
  const { desk, laptop, agent, sync } = apart();
  agent.send(e.stop(REVERTED));
  sync();
  laptop.ok(['show', 's1']);
  sync();
  expect([unreadIn(desk), unreadIn(laptop)]).toEqual([[], []]);
  agent.send(e.taskNotice(), e.stop());
  sync();
  expect(statusOf(laptop).unread).toMatchObject([{ message: e.DONE }]);
});

test('a mark from a host that is not trusted reads nothing', () => {
  const { desk, laptop, agent, sync } = apart(sandbox(), { trusted: false });
  agent.send(e.stop(REVERTED));
  sync();
  laptop.ok(['read', 's1']);
  sync();
  expect([unreadIn(desk), unreadIn(laptop)]).toEqual([['s1'], []]);
});

test('a look tells what finished, failed, stalled and took its default since the last one', async () => {
  const box = sandbox();
  const [done, crashes, hangs, old] = ['done', 'crashes', 'hangs', 'old'].map((id) => working(box, id).agent);
  old.send(e.failure('overloaded'));
  expect(recordLook(contextOf(box)).message).toBe('Since you left: 1 failed.');
  done.send(e.stop());
  await crashes.process.kill();
  box.makeDue(box.add({ default: 'y', decideBy: '1h' }).id);
  box.ok(['defaults']);
  const morning = contextOf(box, 9 * 3600_000);
  expect(recordLook(morning).message).toBe(
    'Since you left, 9h ago: 1 finished, 1 failed, 1 stalled, 1 took its default.',
  );
  expect([recordLook(morning).message, hangs.row().stalled]).toEqual(['', null]);
});

test('a reply reads what had finished when it was written, and neither a later turn nor those of many sessions', () => {
  const { box, agent } = working();
  const text = 'Afterwards, update the changelog.';
  box.ok(['reply', 's1', text]);
  expect(agent.send(e.stop(REVERTED))).toContain(text);
  // As where a plugin has spoken it.
  agent.send(e.prompt(text), e.stop('The changelog is updated.'));
  box.ok(['reply', '--all', 'Rebase.']);
  expect(statusOf(box).unread[0].message).toContain(REVERTED);
  box.ok(['reply', 's1', 'Try again.']);
  expect(unreadIn(box)).toEqual([]);
});

test('an unread turn outlasts the week after which an ended session is deleted', async () => {
  const { box, agent } = finished();
  agent.send(e.end());
  await agent.process.kill();
  const later = minutesLater(9 * 24 * 60);
  box.ok(['tick'], later);
  expect(box.json(['status'], later).unread).toMatchObject([{ message: REVERTED }]);
});
