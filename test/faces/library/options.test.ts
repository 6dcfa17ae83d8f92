import { expect, test } from 'vitest';
import { anAsk, filesIn, ROOT, sandbox } from '../../support/sandbox';

test('a mistyped option is refused with the nearest one, and nothing is written', async () => {
  const box = sandbox();
  const { id } = box.add();
  const before = filesIn(box.store);
  const script = box.write(
    'mistyped.cjs',
    `const { needs, substates, board } = require(${JSON.stringify(`${ROOT}dist/index.js`)}).openStore();
const calls = [
  () => needs.add(${JSON.stringify(anAsk())}, { dryrun: true }),
  () => needs.rule('${id}', { key: 'y', digets: 'old' }),
  () => needs.hold('${id}', { notes: 'Later.' }),
  () => needs.wait('${id}', { timeout: 1 }),
  () => substates.set('preset', { ifrevision: 7 }),
  () => board().put('a', 'b', { who: 'user' }),
  () => board().pop('a', { wiat: true }),
  () => board('main', { ass: 'flow' }),
];
Promise.allSettled(calls.map(async (call) => call())).then((all) => {
  console.log(JSON.stringify(all.map(({ reason }) => [reason.code, /"(.*)"/.exec(reason.hint)[1]])));
});`,
  );
  const meant = ['dryRun', 'digest', 'note', 'timeoutMs', 'ifRevision', 'whose', 'wait', 'as'];
  expect((await box.start([], { script }).done).json).toEqual(meant.map((key) => ['usage', key]));
  expect(filesIn(box.store)).toEqual(before);
});
