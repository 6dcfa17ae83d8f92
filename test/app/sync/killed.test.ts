import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openBoard } from '../../../src/app/board/read';
import { putLine } from '../../../src/app/board/write';
import { addNeed } from '../../../src/app/needs/add';
import { ruleOnNeed } from '../../../src/app/needs/rule';
import { listConflicts } from '../../../src/app/sync/conflicts';
import { syncStore } from '../../../src/app/sync/sync';
import { checkStore } from '../../../src/app/upkeep/check';
import { dropLocks, recordsIn, stoppedAtStep } from '../../support/records';
import { replica } from '../../support/replica';
import { anAsk, sandbox } from '../../support/sandbox';

test('a sync killed at any step leaves both stores valid, and the next one finishes the job', () => {
  const box = sandbox();
  const [desk, laptop] = ['desk', 'laptop'].map((host) => replica(box, host));
  ruleOnNeed(desk.person, addNeed(desk.agent, anAsk()).view.id, { key: 'y' });
  putLine(openBoard(desk.person), 'plan', 'from the desk');
  putLine(openBoard(laptop.person), 'plan', 'from the laptop');
  const saved = (dir) => `${dir}.saved`;
  for (const { dir } of [desk, laptop]) cpSync(dir, saved(dir), { recursive: true });
  syncStore(desk.person, [laptop.dir]);
  const finished = recordsIn(desk.dir);

  let step = 1;
  for (; ; step++) {
    for (const { dir } of [desk, laptop]) {
      rmSync(dir, { recursive: true });
      cpSync(saved(dir), dir, { recursive: true });
    }
    rmSync(join(box.home, '.cache/needs/stores'), { recursive: true, force: true });
    if (box.run(['sync', laptop.dir, '--dir', desk.dir], { env: stoppedAtStep(step) }).status === 0) break;
    for (const { person } of [desk, laptop]) expect(checkStore(person).defects).toEqual([]);
    dropLocks(desk.dir, laptop.dir);
    syncStore(laptop.person, [desk.dir]);
    expect([recordsIn(desk.dir), recordsIn(laptop.dir)]).toEqual([finished, finished]);
    for (const { person } of [desk, laptop])
      expect(listConflicts(person)).toMatchObject([{ loser: { value: 'from the desk' } }]);
  }
  expect(step).toBeGreaterThan(30);
});
