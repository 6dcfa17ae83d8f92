import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jobsEnded, statusOf } from '../faces/hook/agent';
import { minutesLater } from '../support/clock';
import { laptopFor } from '../support/laptop';
import { until } from '../support/sandbox';
import { asking, fakeCodex } from './fixture';

/** The session runs on desk, and the person is at the laptop. */
function fleet({ trusted = true } = {}) {
  const { box: desk } = asking('codex');
  const { laptop, sync, fingerprint } = laptopFor(desk, trusted);
  sync();
  return { desk, laptop, sync, fingerprint, heard: fakeCodex(desk) };
}

test('a signed reply is delivered by the sync that brings it, once, and its sender sees that', async () => {
  const { desk, laptop, sync, heard } = fleet();
  laptop.ok(['reply', 's1', 'Postgres.']);
  expect(statusOf(laptop)).toMatchObject({ needsYou: 0, replies: [{ status: 'queued' }] });
  sync();
  await until(() => statusOf(desk).replies.length === 0);
  desk.ok(['tick']);
  sync();
  expect([heard(), statusOf(laptop).replies]).toEqual([['Postgres.'], []]);
});

test('one that would not be trusted is refused at once, with the mend', () => {
  const { laptop, fingerprint } = fleet({ trusted: false });
  expect(laptop.run(['reply', 's1', 'Postgres.'])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining(`needs trust laptop --fingerprint ${fingerprint}`),
  });
  expect(statusOf(laptop).replies).toEqual([]);
});

test('one that was changed, is stale or was taken back gets nowhere', async () => {
  const { desk, laptop, sync, heard } = fleet();
  laptop.ok(['reply', 's1', 'Postgres.']);
  const [name] = fs.readdirSync(join(laptop.store, 'signed'));
  const file = join(laptop.store, 'signed', name);
  laptop.write(file, laptop.read(file).replace('"body": "', '"body": "A'));
  laptop.ok(['reply', '--clear', laptop.json(['reply', 's1', 'Taken back']).id]);
  sync();
  await jobsEnded(desk);
  laptop.ok(['reply', 's1', 'Stale']);
  desk.ok(['sync', laptop.store], minutesLater(11));
  await jobsEnded(desk);
  desk.ok(['tick']);
  await jobsEnded(desk);
  expect(heard()).toEqual([]);
  expect(statusOf(desk, 11 * 60_000).replies).toMatchObject([{ status: 'undelivered' }, { status: 'undelivered' }]);
});
