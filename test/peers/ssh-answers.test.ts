import { expect, test } from 'vitest';
import { bash, dialogsIn, session } from '../dialogs/waiting';
import { statusOf } from '../faces/hook/agent';
import { asking, fakeCodex } from '../replies/fixture';
import { sandbox, until } from '../support/sandbox';
import { sshd } from '../support/sshd';

/** The session runs on desk, and the person is at a laptop that is linked to it. */
async function linkedTo(desk) {
  const laptop = sandbox({ host: 'laptop' });
  (await sshd(desk)).admit(laptop);
  laptop.ok(['peer', 'add', 'desk']);
  const link = laptop.start(['link']);
  await until(() => link.stdout.includes('is live'));
  return laptop;
}

test('a link brings a dialog, takes the signed answer to its hook, and brings back the outcome', async () => {
  const { box: desk, ask } = session();
  const laptop = await linkedTo(desk);
  const { id, decision } = await ask(bash());
  await until(() => dialogsIn(laptop).some(({ answerable }) => answerable));
  laptop.ok(['answer', id, 'deny', '--note', 'Not yet']);
  expect(await decision()).toEqual({ behavior: 'deny', message: 'Not yet' });
  await until(() => laptop.json(['show', id]).status === 'answered');
});

test('a link delivers a reply once, and its sender sees that', async () => {
  const { box: desk } = asking('codex');
  const heard = fakeCodex(desk);
  const laptop = await linkedTo(desk);
  laptop.ok(['reply', 's1', 'Postgres.']);
  await until(() => statusOf(laptop).replies.length === 0);
  expect(heard()).toEqual(['Postgres.']);
});
