import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, sandbox } from '../support/sandbox';
import { serveIn } from '../support/web';
import { bash, session } from './waiting';

test('the routes show a dialog to any token, and take one answer from the person', async () => {
  const { box, ask } = session();
  const { id, decision } = await ask(bash('npm test\nnpm publish'));
  const { call, readToken } = await serveIn(box);
  const answer = (options) =>
    call(`/v1/dialogs/${id}/answer`, { body: { decision: 'deny', note: 'Not yet.' }, ...options });
  expect((await call(`/v1/dialogs/${id}`, { as: readToken })).json).toEqual(box.json(['show', id]));
  expect((await call('/v1/sessions/s1')).json).toMatchObject({ request: 'Rename the module', dialogs: [{ id }] });
  expect((await answer({ as: readToken })).status).toBe(403);
  expect((await answer()).json).toMatchObject({ status: 'answered' });
  expect(await decision()).toEqual({ behavior: 'deny', message: 'Not yet.' });
  expect((await answer()).status).toBe(409);
  await call('/v1/away', { body: { away: true } });
  expect((await call('/v1/away')).json).toEqual({ away: true });
});

test('the library answers for the person, and for no agent', async () => {
  const { box, ask } = session();
  const { id, decision } = await ask(bash());
  const script = box.write(
    'answer.cjs',
    `const { dialogs } = require(${JSON.stringify(ROOT)} + '/dist/index.js').openStore();
     console.log(dialogs.show('${id}').command, dialogs.answer('${id}', 'allow').status);`,
  );
  expect((await box.start([], { script, session: 's1' }).done).stderr).toMatch(/person/);
  expect((await box.start([], { script }).done).stdout).toBe('npm publish answered\n');
  expect(await decision()).toEqual({ behavior: 'allow' });
});

test("set-up installs a hook that waits for a day, and hides the host's key", () => {
  const box = sandbox();
  box.ok(['setup', 'claude']);
  const {
    hooks,
    sandbox: { filesystem },
    permissions,
  } = JSON.parse(box.read(join(box.home, '.claude/settings.json')));
  expect(hooks.PermissionRequest).toMatchObject([
    { hooks: [{ command: expect.stringContaining('--wait'), timeout: 86400 }] },
  ]);
  expect(filesystem.denyRead).toContain(join(box.home, '.local/state/needs/keys'));
  expect(permissions.deny).toContain(`Read(/${box.home}/.local/state/needs/keys/**)`);
});

test('no dialog is held where an agent could write the answer', async () => {
  const box = sandbox();
  box.env.XDG_STATE_HOME = join(box.store, 'state');
  const { answerable, why, hook } = await session({}, box).ask(bash());
  expect([answerable, why, (await hook.done).stdout]).toEqual([false, expect.stringContaining('inside the store'), '']);
});

test("tick removes a killed hook's hand-off files, and leaves a waiting hook's", async () => {
  const { box, ask } = session();
  const [killed, waiting] = [await ask(bash('npm ci')), await ask(bash())];
  const folder = join(box.home, '.local/state/needs/handoff');
  killed.hook.child.kill('SIGKILL');
  await killed.hook.done;
  for (const name of [`${killed.id}.taken`, `${killed.id}.claim/token`, 'd-old.result', 'd-new.result'])
    box.write(join(folder, name), '""');
  for (const name of ['d-old.result', `${waiting.id}.waiter`]) utimesSync(join(folder, name), 1, 1);
  box.ok(['tick']);
  expect(readdirSync(folder).sort()).toEqual([`${waiting.id}.waiter`, 'd-new.result']);
  box.ok(['answer', waiting.id, 'allow']);
});
