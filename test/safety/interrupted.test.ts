import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { describe, test } from 'vitest';
import { checkStore } from '../../src/app/upkeep/check';
import { dropLocks, stoppedAtStep } from '../support/records';
import { filesIn, Sandbox } from '../support/sandbox';
import { projectOf, scene, stateOf, WRITES } from './writes';

/** Stops the command at each of its steps in turn. `judge` looks at each run, and says whether it was stopped. */
async function atEachStep(name, failWith, { expect, onTestFinished }, judge) {
  const box = new Sandbox();
  onTestFinished(() => box.remove());
  const here = scene(box);
  const { args, again, once, ...options } = WRITES[name](here);
  const folders = [box.store, box.project, join(box.home, '.local/state')];
  for (const folder of folders) cpSync(folder, `${folder}.saved`, { recursive: true });
  const look = () => ({ store: stateOf(here), project: projectOf(here) });
  const before = look();
  expect((await box.start(args, options).done).status).toBe(0);
  const after = look();
  expect(after).not.toEqual(before);

  let step = 1;
  for (; ; step++) {
    for (const folder of folders) {
      rmSync(folder, { recursive: true });
      cpSync(`${folder}.saved`, folder, { recursive: true });
    }
    const result = await box.start(args, { ...options, env: stoppedAtStep(step, failWith) }).done;
    const now = look();
    expect(checkStore(here.person).defects).toEqual([]);
    expect([before.store, after.store]).toContainEqual(now.store);
    for (const [file, text] of Object.entries(now.project))
      expect([before.project[file], after.project[file]]).toContain(text);
    const [isOld, isNew] = [before, after].map((state) => isDeepStrictEqual(now, state));
    if (!judge(result, { box, isOld, isNew })) break;
    if (!failWith) dropLocks(box.store);
    if (!once || isOld) await again();
    expect({ store: stateOf(here), project: filesIn(box.project) }).toEqual(after);
  }
  expect(step).toBeGreaterThan(4);
}

describe.concurrent('a kill at any step leaves the old state or the new, and the next run finishes the job', () => {
  test.for(Object.keys(WRITES))('%s', (name, context) =>
    atEachStep(name, '', context, ({ signal }, { isNew }) => {
      if (!signal) context.expect(isNew).toBe(true);
      return signal === 'SIGKILL';
    }),
  );
});

describe.concurrent('a disk that fills at any step damages nothing, and a write that was not made is an error', () => {
  test.for(Object.keys(WRITES))('%s', (name, context) =>
    atEachStep(name, 'ENOSPC', context, ({ status, stderr }, { box, isOld, isNew }) => {
      const { expect } = context;
      expect(isOld || isNew).toBe(true);
      expect(Object.keys(filesIn(box.store)).filter((file) => /\.tmp|^locks/.test(file))).toEqual([]);
      if (name === 'hook') expect([status, stderr]).toEqual([0, '']);
      // An act of the person is refused where its receipt cannot be written.
      else if (isOld)
        expect([status, stderr]).toEqual([
          stderr.includes('state folder') ? 3 : 1,
          expect.stringMatching(/disk is full|ENOSPC/),
        ]);
      // These have further steps, which can fail after the change is made.
      else if (name !== 'tick' && name !== 'withdraw') expect(status).toBe(0);
      return isOld || stderr.includes('ENOSPC');
    }),
  );
});
