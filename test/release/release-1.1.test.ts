// Commit 0c79358 wrote the store under 1.1.0/store, with each record that 1.1 added. Never make it again, or change a
// value here to suit the program.
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { filesIn } from '../support/sandbox';
import { serveIn } from '../support/web';
import { RELEASE_1_1, withFrozenStore } from './frozen-store';

const store = `${RELEASE_1_1}/store`;
const FILES = filesIn(store);
const opened = () => withFrozenStore({ store, now: '2027-01-02T08:42:00Z' });

test('the fixture is as it was released', () => {
  expect(createHash('sha256').update(JSON.stringify(FILES)).digest('hex')).toBe(
    '33365ab31443d50d6792b08fb1d6c35293c8c9639c06fa94f3e973fc9f6266c9',
  );
});

test('it passes check, stands as it did, and reading changes no file', () => {
  const box = opened();
  expect(box.json(['check'])).toMatchObject({ checked: 32, defects: [] });
  expect(box.json(['status'])).toMatchObject({
    needsYou: 1,
    unreadable: [],
    snoozed: [{ id: '270102-1741-7f20', held: false }, { id: 's2' }],
    // The person has seen the one default.
    defaulted: [],
    replies: [{ text: 'Add a test too.', status: 'queued' }],
  });
  const { entries } = box.json(['history', '--peek']);
  expect(entries.map(({ type, chosen, note }) => [type, chosen, note])).toEqual([
    ['reply', '', ''],
    ['dialog', 'approved', ''],
    ['dialog', 'answered: Redis', ''],
    ['dialog', 'allowed', ''],
    ['dialog', 'denied', 'Not today.'],
    ...Array(3).fill(['need', 'Use Redis', '']),
  ]);
  expect(filesIn(box.store)).toEqual(FILES);
});

test('a thread, an amendment, a picture, a partial ruling and trust read back whole', async () => {
  const box = opened();
  const asked = box.json(['show', '6fcc']);
  expect(asked).toMatchObject({
    title: 'Limit pages to 200?',
    links: ['https://example.com/'],
    comments: [
      { by: 'person', text: 'Why not 100?' },
      { by: 'agent', text: 'The export needs more.' },
    ],
  });
  expect(JSON.stringify(asked.amended)).toContain('Limit pages to 500?');
  const { call } = await serveIn(box);
  const picture = await call(`/v1/needs/6fcc/pictures/${asked.pictures[0].hash}`);
  expect([picture.status, picture.headers['content-type']]).toEqual([200, 'image/png']);
  expect((await call('/v1/away')).json).toEqual({ away: true });

  const { ruling, appliedAt } = box.json(['show', 'c987']);
  expect([ruling.key, ruling.only.length, ruling.left.length, appliedAt]).toEqual(['y', 1, 1, expect.any(String)]);
  expect(box.json(['show', '6bf4']).appliedAt).toBeNull();
  expect(box.json(['show', '865dd79f']).outcome).toMatchObject({ by: 'inbox', from: 'laptop' });
  expect(box.json(['trust']).hosts.map(({ host }) => host)).toEqual(['desk', 'laptop']);
});

test('status and doctor name the host that last published with 1.1', () => {
  const box = opened();
  const message = expect.stringContaining('laptop runs needs 1.1 or earlier');
  expect(box.json(['status']).blindSpots).toContainEqual({ cause: 'host-version', message, mend: 'needs doctor' });
  const { checks } = box.run(['doctor', '--json']).json;
  expect(checks).toContainEqual(expect.objectContaining({ name: 'hosts', status: 'warning', message }));
});
