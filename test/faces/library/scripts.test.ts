import { expect, test } from 'vitest';
import { anAsk, ROOT, sandbox, until } from '../../support/sandbox';

test('add --wait --json names the need when it times out', () => {
  const box = sandbox();
  const args = ['add', '--from', '-', '--wait', '--timeout', '0', '--json'];
  const { status, json } = box.run(args, { session: 's1', input: JSON.stringify(anAsk()) });
  expect([status, json.error.code, json.id]).toEqual([5, 'nothing-yet', box.json(['list']).needs[0].id]);
});

test('no mend suggests a hidden command', () => {
  const box = sandbox();
  for (const typo of ['jobs', 'complet']) expect(box.run([typo]).stderr).not.toMatch(/`needs (job|complete)`/);
});

test('a watcher is told once of each change to a need, until it stops', async () => {
  const box = sandbox();
  const script = box.write(
    'watch.cjs',
    `const stop = require(${JSON.stringify(`${ROOT}dist/index.js`)}).openStore().needs.watch(({ id, status }) => {
  console.log(id, status);
  if (status === 'withdrawn') stop();
});
console.log('ready');`,
  );
  const watcher = box.start([], { script });
  const told = (text) => until(() => watcher.stdout.includes(text));
  await told('ready');
  const { id } = box.add();
  await told('open');
  box.ok(['rule', id, 'y']);
  await told('ruled');
  const second = box.add({ title: 'Another?' });
  await told(second.id);
  box.ok(['withdraw', second.id], { session: 's1' });
  const { stdout } = await watcher.done;
  expect(stdout).toBe(`ready\n${id} open\n${id} ruled\n${second.id} open\n${second.id} withdrawn\n`);
});
