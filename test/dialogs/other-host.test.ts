import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { minutesLater } from '../support/clock';
import { laptopFor } from '../support/laptop';
import { filesIn, sandbox } from '../support/sandbox';
import { bash, dialogsIn, ran, session } from './waiting';

/** The session runs on desk, and the person is at the laptop. */
function fleet({ trusted = true } = {}) {
  const { box: desk, ...rest } = session();
  const { laptop, sync, fingerprint } = laptopFor(desk, trusted);
  return { desk, laptop, sync, fingerprint, ...rest };
}

const signedFiles = (box) => Object.keys(filesIn(join(box.store, 'signed'))).map((name) => `signed/${name}`);

/** The person answers on the host itself. That succeeds only if nothing else was taken, and the hook has looked by then. */
async function expectStillOpen(desk, { id, decision }) {
  await new Promise((resolve) => setTimeout(resolve, 1200));
  desk.ok(['answer', id, 'deny', '--note', 'Mine']);
  expect(await decision()).toEqual({ behavior: 'deny', message: 'Mine' });
}

test('an answer from a trusted host reaches the hook, and its outcome comes back', async () => {
  const { laptop, sync, ask } = fleet();
  const { id, decision } = await ask(bash());
  sync();
  expect(laptop.json(['answer', id, 'allow']).status).toBe('sent');
  expect(laptop.run(['answer', id, 'deny']).status).toBe(3);
  sync();
  expect(await decision()).toEqual({ behavior: 'allow' });
  sync();
  expect(laptop.json(['show', id])).toMatchObject({ status: 'answered', outcome: { by: 'inbox', from: 'laptop' } });
});

test.each([
  ['before the answer arrives', false],
  ['though the hook had printed the answer', true],
])('a pane that wins %s corrects the record on the answering host', async (_, hasArrived) => {
  const { laptop, sync, ask, agent } = fleet();
  const { id, hook } = await ask(bash());
  sync();
  laptop.ok(['answer', id, 'deny']);
  if (hasArrived) {
    sync();
    await hook.done;
    sync();
    expect(laptop.json(['show', id]).status).toBe('answered');
  }
  agent.send(ran(bash()));
  sync();
  await hook.done;
  sync();
  expect(laptop.json(['show', id])).toMatchObject({
    status: 'closed',
    outcome: { by: 'pane', answer: { decision: 'deny' } },
  });
});

test('an answer that would not be trusted is refused at once, with the command that mends it', async () => {
  const { desk, laptop, sync, ask, fingerprint } = fleet({ trusted: false });
  const { id } = await ask(bash());
  sync();
  expect(laptop.run(['answer', id, 'allow'])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining(`needs trust laptop --fingerprint ${fingerprint}`),
  });
  expect(signedFiles(laptop)).toEqual([]);
  expect(desk.run(['trust', 'laptop', '--fingerprint', 'SHA256:other']).status).toBe(3);
  expect(desk.run(['trust', 'laptop', '--fingerprint', fingerprint], { session: 's1' }).status).toBe(3);
  expect(desk.run(['trust', 'laptop']).status).toBe(2);
  expect(desk.json(['trust']).hosts).toMatchObject([{ host: 'laptop', fingerprint, trusted: false }]);
});

test.each([
  ['whose decision was changed', (signed) => ({ ...signed, body: signed.body.replace('deny', 'allow') })],
  ['whose time was changed', (signed) => ({ ...signed, at: new Date().toISOString() })],
  ['with no real signature', (signed) => ({ ...signed, signature: 'AAAA' })],
])('an answer %s counts for nothing', async (_, change) => {
  const { desk, laptop, sync, ask } = fleet();
  const dialog = await ask(bash());
  sync();
  laptop.ok(['answer', dialog.id, 'deny']);
  const [file] = signedFiles(laptop);
  desk.write(join(desk.store, file), JSON.stringify(change(JSON.parse(laptop.read(join(laptop.store, file))))));
  await expectStillOpen(desk, dialog);
});

test.each([
  ['is not fresh', ({ laptop }, id) => laptop.ok(['answer', id, 'allow'], minutesLater(-30))],
  [
    'comes after the trust has ended',
    ({ desk, laptop }, id) => laptop.ok(['answer', id, 'allow']) && desk.ok(['trust', 'laptop', '--remove']),
  ],
])('an answer that %s counts for nothing', async (_, answer) => {
  const world = fleet();
  const dialog = await world.ask(bash());
  world.sync();
  answer(world, dialog.id);
  world.sync();
  await expectStillOpen(world.desk, dialog);
});

test('an answer does not reach a later dialog that looks the same', async () => {
  const { desk, laptop, sync, ask } = fleet();
  const first = await ask(bash());
  sync();
  laptop.ok(['answer', first.id, 'allow']);
  desk.ok(['answer', first.id, 'deny']);
  const second = await ask(bash());
  sync();
  await expectStillOpen(desk, second);
  expect(dialogsIn(desk)).toEqual([]);
});

test("an agent that reads its host's key, and says in the store that it is trusted, gets nowhere", async () => {
  const { desk, ask } = fleet();
  const dialog = await ask(bash());
  const forger = sandbox({ host: 'laptop', store: desk.store });
  const keys = '.local/state/needs/keys';
  fs.cpSync(join(desk.home, keys), join(forger.home, keys), { recursive: true });
  const { fingerprint } = forger.json(['trust']);
  for (const [name, text] of Object.entries(filesIn(join(desk.store, 'keys'))))
    desk.write(
      join(desk.store, 'keys', name),
      JSON.stringify({ ...JSON.parse(text), trusts: [{ host: 'laptop', fingerprint }] }),
    );
  forger.ok(['answer', dialog.id, 'allow']);
  await expectStillOpen(desk, dialog);
});

test('a changed key is never trusted by itself', () => {
  const { desk, laptop, sync } = fleet();
  fs.rmSync(join(laptop.home, '.local/state/needs/keys'), { recursive: true });
  laptop.ok(['tick']);
  sync();
  desk.ok(['tick']);
  expect(desk.json(['trust']).hosts).toMatchObject([{ trusted: false, changed: true }]);
  expect(JSON.stringify(filesIn(desk.store))).not.toContain('PRIVATE');
});
