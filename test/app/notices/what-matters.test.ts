import { expect, test } from 'vitest';
import { recordLeaving, recordLook } from '../../../src/app/status/looks';
import { isQuietTime } from '../../../src/domain/notices/quiet';
import { agentIn, contextOf } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { minutesLater } from '../../support/clock';
import { laptopFor } from '../../support/laptop';
import { sandbox, until } from '../../support/sandbox';
import { commandsIn, fakeNtfy } from './fixture';

async function machine(notify = {}, config = {}) {
  const [box, ntfy] = [sandbox(), await fakeNtfy()];
  const configure = (more) =>
    box.configure({ notify: { ntfy: { url: ntfy.url }, delay: '0', ...notify, ...more }, ...config });
  configure();
  const commands = commandsIn(box);
  const later = (minutes) => commands.run(['job'], { input: '{"type":"notify"}', ...minutesLater(minutes) });
  let count = 0;
  const ask = (project, command) =>
    commands.hook('PermissionRequest', {
      session_id: `s${++count}`,
      cwd: `/w/${project}`,
      tool_name: 'Bash',
      tool_input: { command },
    });
  return { box, ntfy, configure, later, ask, ...commands };
}

test('nothing goes while the person is at an inbox on another host, and then only what is still open', async () => {
  const { box, ntfy, add, run, settle } = await machine();
  const { laptop } = laptopFor(box, true);
  const sync = () => run(['sync', laptop.store]);
  for (const screen of ['page', 'terminal']) recordLook(contextOf(laptop), screen);
  await sync();
  const { id } = await add({ title: 'One?' });
  await add({ title: 'Another one?' });
  await run(['rule', id, 'y']);
  recordLeaving(contextOf(laptop), 'page');
  await sync();
  await settle();
  expect(ntfy.tries).toBe(0);
  recordLeaving(contextOf(laptop), 'terminal');
  await sync();
  await settle();
  expect([ntfy.sent.length, ntfy.tries]).toEqual([1, 1]);
});

test('an inbox that gets no key counts as left, and a look that nobody can prove never counts', async () => {
  const { box, ntfy, add, run, later, settle } = await machine();
  await add();
  await settle();
  recordLook(contextOf(box));
  await add({ title: 'Another one?' });
  await settle();
  await later(2);
  expect(ntfy.sent).toHaveLength(1);
  await later(6);
  expect(ntfy.sent).toHaveLength(2);
  recordLeaving(contextOf(box));
  const stranger = sandbox({ host: 'stranger' });
  stranger.add({ title: 'A third?' });
  recordLook(contextOf(stranger));
  await run(['sync', stranger.store]);
  await settle();
  expect(ntfy.sent).toHaveLength(3);
});

test.each([
  ['22:00-07:00 UTC', '22:00', true],
  ['22:00-07:00 UTC', '00:30', true],
  ['22:00-7:00 UTC', '07:00', false],
  ['9:00-17:00 UTC', '08:59', false],
  ['9:00-17:00 UTC', '12:00', true],
  ['22:00-07:00 Asia/Tokyo', '14:00', true],
  ['', '03:00', false],
])('with quiet hours "%s", %s UTC is quiet: %s', (hours, time, isQuiet) => {
  expect(isQuietTime(hours, Date.parse(`2027-01-04T${time}Z`))).toBe(isQuiet);
});

test('quiet hours keep a notice until they end, and bad ones are refused', async () => {
  const clock = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString().slice(11, 16);
  const { box, ntfy, add, later, settle, configure } = await machine({ quietHours: `${clock(-60)}-${clock(60)}` });
  await add();
  await settle();
  expect(ntfy.tries).toBe(0);
  await later(62);
  expect(ntfy.sent).toHaveLength(1);
  for (const quietHours of ['night', '22:00-25:00', '22:00-07:00 Mars/Base']) {
    configure({ quietHours });
    expect(box.run(['status'])).toMatchObject({ status: 2, stderr: expect.stringContaining('quietHours') });
  }
});

test.each([
  [false, 'shop: 2 permissions\nbilling: 1 permission\nproject: 1 blocking ask'],
  [
    true,
    expect.stringMatching(/^shop: 2 permissions\n- Allow Bash\? npm test \(×2\)\n.*\n.*masked.*\n.*\n- Keep sessions/),
  ],
])('a batch counts by project, with details: %s', async (details, message) => {
  const { ntfy, ask, add, settle, configure } = await machine({ ntfy: {} });
  for (const project of ['shop', 'shop']) await ask(project, 'npm test');
  await ask('billing', 'PGPASSWORD=hunter2hunter2 psql');
  await add();
  configure({ ntfy: { url: ntfy.url }, details });
  await settle();
  expect(ntfy.sent).toMatchObject([{ title: '4 things need you', message, priority: 4 }]);
});

test('a crash and a stall are each told once, and finished work in one quiet batch', async () => {
  const { box, ntfy, later, settle } = await machine();
  const [crashed, ...done] = ['a', 'c', 'd', 'e'].map((id) => agentIn(box, id));
  for (const agent of [crashed, agentIn(box, 'b'), ...done])
    agent.send(e.start(), e.prompt('Move the orders to the new schema'));
  const finish = (agent) => agent.send({ hook_event_name: 'Stop', last_assistant_message: 'Done. All tests pass.' });
  await crashed.process.kill();
  done.slice(0, 2).forEach(finish);
  await settle();
  expect(ntfy.sent).toMatchObject([
    { title: 'project: failure', message: 'claude on desk has crashed.', priority: 4 },
    { title: '2 finished turns', message: 'project: 2 finished turns', priority: 2 },
  ]);
  finish(done[2]);
  await settle();
  expect(ntfy.sent).toHaveLength(2);
  await later(40);
  await later(60);
  expect(ntfy.sent.slice(2).map(({ title }) => title)).toEqual(['project: stall', 'project: finished turn']);
  expect(JSON.stringify(ntfy.sent)).not.toMatch(/orders|tests pass/);
});

test('a failed turn is told without waiting for a tick', async () => {
  const { ntfy, hook } = await machine();
  await hook('UserPromptSubmit', { prompt: 'Go on' });
  await hook('StopFailure', { error: 'authentication_failed' });
  await until(() => ntfy.sent.length > 0);
  expect(ntfy.sent).toMatchObject([{ title: 'billing: failure' }]);
});

test.each([
  ['', false],
  ['http://127.0.0.1:7466', false],
  ['http://localhost:7466/', false],
  ['http://[::1]:7466', false],
  ['http://0.0.0.0:7466', false],
  ['http://100.64.0.7:7466', true],
])('with serve.url "%s", a phone gets a link: %s', async (url, hasLink) => {
  const { ntfy, box } = await machine({}, { serve: { url } });
  const { checks } = (await box.start(['doctor', '--notify', '--json']).done).json;
  expect(ntfy.sent.map(({ click }) => click)).toEqual([hasLink ? `${url}/` : undefined]);
  expect(checks.filter(({ name }) => name === 'notices').map(({ status }) => status)).toEqual([
    hasLink ? 'ok' : 'warning',
  ]);
});

test('what was kept back still goes where its own host has gone to sleep with the inbox', async () => {
  const { box, ntfy, run, later, settle } = await machine();
  const { laptop } = laptopFor(box, true);
  laptop.configure({ notify: { ntfy: { url: ntfy.url }, delay: '0' } });
  const there = commandsIn(laptop);
  recordLook(contextOf(laptop));
  await there.add();
  await there.run(['tick']);
  await run(['sync', laptop.store]);
  await Promise.all([there.settle(), settle()]);
  await later(4);
  expect(ntfy.tries).toBe(0);
  await later(7);
  expect(ntfy.sent).toMatchObject([{ message: expect.stringContaining('on laptop') }]);
});
