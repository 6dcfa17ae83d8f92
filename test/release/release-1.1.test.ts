// The store under 1.1.0/store holds each record that this release added. Never make it again, and never change a
// value here to suit the program.
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { filesIn } from '../support/sandbox';
import { serveIn } from '../support/web';
import { RELEASE_1_1, withFrozenStore } from './frozen-store';

const store = `${RELEASE_1_1}/store`;
const FILES = filesIn(store);
const opened = () => withFrozenStore({ store, now: '2026-12-25T21:40:00Z' });

test('the fixture is as it was released', () => {
  expect(createHash('sha256').update(JSON.stringify(FILES)).digest('hex')).toBe(
    'ebc8c2ee5f990ca6226c55ebd5849d73ebb8009e69fcf8e08a7baf04678ea8f1',
  );
});

test('it passes check, stands as it did, and reading changes no file', () => {
  const box = opened();
  expect(box.json(['check'])).toMatchObject({ checked: 32, defects: [] });
  expect(box.json(['status'])).toMatchObject({
    needsYou: 1,
    unreadable: [],
    snoozed: [{ id: '261226-0637-8a98', held: false }, { id: 's2' }],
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
  const asked = box.json(['show', '15ec']);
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
  const picture = await call(`/v1/needs/15ec/pictures/${asked.pictures[0].hash}`);
  expect([picture.status, picture.headers['content-type']]).toEqual([200, 'image/png']);
  expect((await call('/v1/away')).json).toEqual({ away: true });

  const { ruling, appliedAt } = box.json(['show', 'f871']);
  expect([ruling.key, ruling.only.length, ruling.left.length, appliedAt]).toEqual(['y', 1, 1, expect.any(String)]);
  expect(box.json(['show', '43da']).appliedAt).toBeNull();
  expect(box.json(['show', 'cb9be4a0']).outcome).toMatchObject({ by: 'inbox', from: 'laptop' });
  expect(box.json(['trust']).hosts.map(({ host }) => host)).toEqual(['desk', 'laptop']);
});
