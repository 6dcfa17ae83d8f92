import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readLoggedErrors } from '../../../src/system/state/logs';
import { minutesLater } from '../../support/clock';
import { paired } from '../../support/proof';
import { filesIn, sandbox, until } from '../../support/sandbox';
import { serveIn } from '../../support/web';
import { commandsIn, fakeNtfy } from './fixture';

const DIALOG = { tool_name: 'Bash', tool_input: { command: 'npm publish' } };

async function machine({ ntfy: given, notify, config, ...options } = {}) {
  const ntfy = given ?? (await fakeNtfy());
  const box = sandbox(options);
  box.configure({ notify: { ntfy: { url: ntfy.url }, delay: '0', ...notify }, ...config });
  return { box, ntfy, ...commandsIn(box) };
}

test('nothing is sent or kept until notices are configured', async () => {
  const { box, ntfy, add, run, settle } = await machine({ notify: { ntfy: {} } });
  await add();
  await run(['tick']);
  await settle();
  expect(ntfy.tries).toBe(0);
  expect(filesIn(join(box.home, '.local/state/needs/notices'))).toEqual({});
});

test('a blocking need gets one notice with its title and a link, and its ruling clears it', async () => {
  const { box, ntfy, add, run, settle } = await machine({
    notify: { delay: '300ms', details: true },
    config: { serve: { url: 'https://desk.example.invalid/' } },
  });
  const { token, readToken } = await serveIn(box);
  box.write('db.ts', 'poolSize = 10\n');
  const evidence = { files: [{ path: 'db.ts', old: '10', new: '20' }] };
  const { id } = await add({ kind: 'edit', title: '接続数を増やしますか？', evidence });
  await until(() => ntfy.sent.length > 0);
  expect(ntfy.sent[0]).toMatchObject({
    ...{ topic: 'fleet', title: 'project: blocking ask', priority: 4 },
    message: expect.stringMatching(/^接続数を増やしますか？\n/),
    click: `https://desk.example.invalid/#/need/${id}`,
  });
  for (const secret of ['poolSize', token, readToken]) expect(JSON.stringify(ntfy)).not.toContain(secret);
  await run(['rule', id, 'y']);
  await until(() => ntfy.cleared.length > 0);
  await run(['hold', id]);
  await settle();
  expect([ntfy.sent.length, ntfy.cleared]).toEqual([1, [`PUT /fleet/${ntfy.sent[0].sequence_id}/clear`]]);
});

test('a wait gets one notice, without its text, however often the client repeats it', async () => {
  const { ntfy, hook, settle } = await machine({ notify: { delay: '300ms' } });
  await hook('PermissionRequest', DIALOG);
  await until(() => ntfy.sent.length > 0);
  await hook('Notification', { notification_type: 'permission_prompt', message: 'Claude needs your permission' });
  await settle();
  expect(ntfy.sent).toMatchObject([{ title: 'billing: permission', message: 'claude on desk waits for you.' }]);
  await hook('PostToolUse', DIALOG);
  await until(() => ntfy.cleared.length === 1);
});

test('a need and the turn that ends on it are one notice, also once it is ruled', async () => {
  const { ntfy, hook, add, run, settle } = await machine();
  const { id } = await add();
  await hook('Stop', { last_assistant_message: 'Shall I keep the sessions in Redis?' });
  await until(() => ntfy.sent.length > 0);
  await run(['rule', id, 'y']);
  await until(() => ntfy.cleared.length > 0);
  await settle();
  expect(ntfy.sent).toHaveLength(1);
});

test('what is answered within the delay, and an idle reminder, get none', async () => {
  const { box, ntfy, hook, add, run, settle } = await machine({ notify: { delay: '1h' } });
  const { id } = await add();
  await hook('PermissionRequest', DIALOG);
  await settle();
  await run(['rule', id, 'y']);
  await hook('Stop', { last_assistant_message: 'Done. All tests pass.' });
  await run(['read', '--all']);
  box.configure({ notify: { ntfy: { url: ntfy.url }, delay: '0' } });
  await hook('Notification', { notification_type: 'idle_prompt', message: 'Claude is waiting for your input' });
  await settle();
  expect(ntfy.tries).toBe(0);
});

test('an optional need gets one notice shortly before its default, which clears it', async () => {
  const { box, ntfy, add, run, settle } = await machine();
  await add({ title: 'Far off?', default: 'y', decideBy: '2h' });
  const { id } = await add({ title: 'Soon?', default: 'y', decideBy: '10m' });
  await until(() => ntfy.sent.length > 0);
  await settle();
  expect(ntfy.sent).toMatchObject([
    { title: 'project: optional ask', message: expect.stringMatching(/^Takes its default in 9m/), priority: 3 },
  ]);
  box.makeDue(id);
  await run(['tick']);
  await until(() => ntfy.cleared.length > 0);
  expect(ntfy.sent).toHaveLength(1);
});

test('ticks and parallel jobs send nothing twice, and a slow server holds up no command', async () => {
  const { ntfy, add, run, job, settle } = await machine();
  ntfy.mode = 'slow';
  await add();
  await until(() => ntfy.held.length > 0);
  await Promise.all([run(['tick']), run(['tick']), job(), job(), job()]);
  ntfy.release();
  await settle();
  expect(ntfy.sent).toHaveLength(1);
});

test.each(['down', 'failing'])('a server that is %s loses no notice, and no clearing', async (mode) => {
  const { box, ntfy, add, run } = await machine();
  const logged = () => readLoggedErrors(box.env).filter(({ message }) => message.includes('tries again')).length;
  ntfy.mode = mode;
  const { id } = await add();
  await until(() => logged() > 0);
  ntfy.mode = 'up';
  await run(['tick']);
  await until(() => ntfy.sent.length === 1);
  ntfy.mode = mode;
  await run(['rule', id, 'y']);
  await until(() => logged() > 1);
  ntfy.mode = 'up';
  await run(['tick']);
  await until(() => ntfy.cleared.length === 1);
});

test("ntfy's token goes in the header, from the variable that the config names", async () => {
  const ntfy = await fakeNtfy();
  const notify = { ntfy: { url: ntfy.url, tokenEnv: 'NTFY_TOKEN' } };
  await (await machine({ ntfy, notify, env: { NTFY_TOKEN: 'tk_test' } })).add();
  await until(() => ntfy.sent.length > 0);
  expect(ntfy.headers[0].authorization).toBe('Bearer tk_test');
});

test('an ask that arrives by sync gets one notice, and a ruling that arrives clears it', async () => {
  const { box, ntfy, run, settle } = await machine();
  const [, laptop] = paired(box, sandbox({ host: 'laptop' }));
  const { id } = laptop.add();
  await run(['sync', laptop.store]);
  await until(() => ntfy.sent.length > 0);
  await run(['sync', laptop.store]);
  laptop.ok(['rule', id, 'y']);
  await run(['sync', laptop.store]);
  await until(() => ntfy.cleared.length > 0);
  await settle();
  expect(ntfy.sent).toHaveLength(1);
});

test.each([
  ['is running', 0],
  ['has been asleep since', 3_600_000],
])('of two hosts on one topic only the asking one sends, when it %s', async (_, ago) => {
  const laptop = await machine({ host: 'laptop' });
  const desk = await machine({ ntfy: laptop.ntfy });
  const { id } = await laptop.add();
  await until(() => laptop.ntfy.sent.length > 0);
  await laptop.settle();
  const then = new Date(Date.now() - ago).toISOString();
  laptop.box.editRecord(`needs/${id}.yaml`, (need) => Object.assign(need, { createdAt: then }));
  const hostFile = Object.keys(filesIn(laptop.box.store)).find((file) => file.startsWith('hosts/'));
  laptop.box.editRecord(hostFile, (host) => Object.assign(host, { publishedAt: then }));
  await desk.run(['sync', laptop.box.store]);
  await desk.settle();
  expect(laptop.ntfy.sent).toHaveLength(1);
});

test('a snooze clears the notice, and the warning before the default comes once it has ended', async () => {
  const { ntfy, add, run, settle } = await machine();
  const { id } = await add({ default: 'y', decideBy: '10m' });
  await settle();
  await run(['snooze', id, '--until', '2h']);
  await settle();
  expect([ntfy.sent.length, ntfy.cleared.length]).toEqual([1, 1]);
  await run(['job'], { input: JSON.stringify({ type: 'notify' }), ...minutesLater(121) });
  expect(ntfy.sent[1].message).toMatch(/^Takes its default in 1[34]m/);
});
