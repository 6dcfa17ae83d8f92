import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HOUR, iso } from '../../src/domain/time';
import { agentProcessOf } from '../../src/system/processes';
import { putSession } from '../support/past';
import { releasedBuild } from '../support/release';
import { replica } from '../support/replica';
import { sandbox } from '../support/sandbox';

test('a host on the first release is not calmed by the sessions that a host record leaves out', () => {
  const desk = sandbox();
  const lab = sandbox({ host: 'lab', install: releasedBuild() });
  const storeIn = (box) => replica(desk, desk.host, Date.now, box.store).person.store;
  const published = () => {
    desk.ok(['tick']);
    cpSync(desk.store, lab.store, { recursive: true });
    return lab.json(['status']);
  };
  putSession(storeIn(desk), 'old');
  expect(published().allClear).toBe(true);
  // Its end has not arrived.
  putSession(storeIn(lab), 'old', { state: 'finished' });
  expect(lab.json(['status']).allClear).toBe(false);

  const gone = { ...agentProcessOf(process.pid, {}), startedAt: 'earlier' };
  for (let n = 1; n <= 110; n++)
    putSession(storeIn(desk), `crashed-${n}`, { state: 'finished', process: gone, since: iso(Date.now() - n * HOUR) });
  const { allClear, sessions } = published();
  expect(allClear).toBe(false);
  expect(sessions.filter(({ mark, health }) => mark === 'errored' || health === 'unknown')).toHaveLength(110);
});
