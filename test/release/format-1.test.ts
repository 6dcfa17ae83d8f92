// The store under ce294c5/store is in format 1, as released, and stands for every store that users have.
// Never make it again, and never change a value here to suit the program. A later format gets a fixture of its own.
import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import YAML from 'yaml';
import { fingerprint } from '../../src/domain/hash';
import { contentOf } from '../../src/domain/merge/stamps';
import { filesIn } from '../support/sandbox';
import { FROZEN, THAT_DAY, withFrozenStore } from './frozen-store';

const DECADES_LATER = '2060-01-01T00:00:00Z';
const FILES = filesIn(FROZEN);
const BY_HAND = 'needs/250303-1816-6090.yaml';

/** Kind, digest, standing, and who chose what in the ruling in force. */
const NEEDS = {
  // Another tool's, with only the fields of the plain format. The first was ruled there.
  '250301-0915-e15e': ['edit', '6e7d6590aa63de6a23271b17', 'ruled, seen', null],
  '250302-0915-0b0e': ['edit', '3b0d7e7a45172376b0961b17', 'open', null],
  '250303-1801-0286': ['edit', 'a8c9e324eaf526ca81487788', 'ruled, seen', ['person', 'y']],
  // The person changed their ruling.
  '250303-1804-2c4b': ['schema', '6c739a214d40464344cbbf54', 'ruled', ['person', 'n']],
  '250303-1807-2c5e': ['irreversible', 'be6798cded2fec43e3179fac', 'open', null],
  '250303-1808-2528': ['credential', '350d6c4eb00a2af9b0522b2a', 'ruled', ['person', 'done']],
  '250303-1811-51ba': ['choice', '8d3c16d137e29e02ff2a0c99', 'defaulted, seen', ['default', 'a']],
  '250303-1812-b795': ['edit', '9b06719a1f8ba0581c653163', 'open', null],
  '250303-1813-b9a0': ['choice', 'e60db2e885b705e6c6ece00f', 'ruled', ['agent', 'y']],
  // The person overruled a default that the asker had seen.
  '250303-1815-4c33': ['choice', '997cde436aeb5a9ad2327757', 'ruled', ['person', 'n']],
  // Edited by hand after its ruling.
  '250303-1816-6090': ['constraint', '1b81f67ec2c9ba39cbfc61a2', 'open', null],
  '250303-1818-e9ef': ['spend', 'c862b72df00f863dd0a5fef8', 'open, held', null],
  '250303-1821-f1e0': ['quota', '992bd2cab75171344ec31dd4', 'withdrawn', null],
  // Both drew the id that ends in aaaa.
  '250303-1830-7572': ['choice', '0f1c092fefdaaace2ece82c9', 'ruled', ['person', '']],
  '250303-1830-aaaa': ['choice', '7d4934d29cc555d8e2fe07ff', 'open', null],
};

function summaryOf({ id, kind, digest, status, held, seen, ruling }) {
  const standing = [status, held && 'held', seen && 'seen'].filter(Boolean).join(', ');
  return [id, [kind, digest, standing, ruling && [ruling.by, ruling.key]]];
}

const needsIn = (box, ...flags) => Object.fromEntries(box.json(['list', '--all', ...flags]).needs.map(summaryOf));
const pick = (rows, ...keys) => rows.map((row) => keys.map((key) => row[key]));
const only = (files, keep) => Object.fromEntries(Object.entries(files).filter(([file]) => keep(file)));
const isSynced = (file) => !/^(asks|conflicts|events)\//.test(file);

test('the fixture is as it was released', () => {
  const hash = createHash('sha256').update(JSON.stringify(FILES)).digest('hex');
  expect(hash).toBe('308caefe3a1531aa4b3ea04d5c14c47b4052f4c00a6354e4c0fa7628bf604ce6');
});

test('each stamp still matches its record, but for the one edited by hand', () => {
  const records = Object.entries(only(FILES, isSynced)).map(([file, text]) => [file, YAML.parse(text)]);
  const stamped = records.filter(([, record]) => record.stamp);
  const edited = stamped.filter(([, record]) => fingerprint(contentOf(record)) !== record.stamp.hash);
  expect(stamped).toHaveLength(30);
  expect(edited.map(([file]) => file)).toEqual([BY_HAND]);
});

describe.each([THAT_DAY, DECADES_LATER])('at %s', (now) => {
  test('it passes check, every need stands as it did, and reading changes no file', () => {
    const box = withFrozenStore({ now });
    expect(box.json(['check'])).toMatchObject({ checked: 43, defects: [] });
    expect(needsIn(box)).toEqual(NEEDS);
    expect(box.json(['status'])).toMatchObject({ needsYou: 8, allClear: false, unreadable: [] });
    expect(filesIn(box.store)).toEqual(FILES);
  });

  test('text, rulings and unknown keys read back whole', () => {
    const box = withFrozenStore({ now });
    expect(box.json(['show', 'b795'])).toMatchObject({
      title: 'Rename 抹茶 on the menu? 🍵',
      applyOn: 'y',
      decideBy: '2025-03-03T11:12:17.000Z',
      overdue: now === DECADES_LATER,
      evidence: {
        note: 'no',
        files: [
          { diff: 'rename from /home/dev/shop/old.md\nrename to /home/dev/shop/notes.md\n' },
          {
            path: '/home/dev/shop/menü.txt',
            diff: '@@ -1,4 +1,4 @@\n \ufeffcafé\r\n \r\n-抹茶\r\n+matcha\r\n end\n\\ No newline at end of file\n',
          },
        ],
      },
    });
    expect(box.json(['show', '0b0e'])).toMatchObject({
      createdAt: '2025-03-02T00:15:00Z',
      why: 'Debug lines are nine tenths of the log.',
      options: [{ key: '1' }, { key: 'no' }],
    });
    expect(box.json(['show', '6090'])).toMatchObject({
      why: 'Totals are a dollar off.',
      ticket: 'SHOP-12',
      rulings: [{ key: 'n', inForce: false, outdated: true }],
    });
    expect(box.ok(['show', '6090']).stdout).toContain('The person chose n. (');
    expect(pick(box.json(['show', '4c33']).rulings, 'by', 'key', 'at', 'inForce')).toEqual([
      ['default', 'y', '2025-03-03T09:32:38.000Z', false],
      ['person', 'n', '2025-03-03T09:35:59.000Z', true],
    ]);
  });

  test('an asker whose need gave up its id still reaches it by that id', () => {
    const box = withFrozenStore({ now, host: 'laptop' });
    expect(box.json(['wait', '250303-1830-aaaa', '--timeout', '0'], { session: 'images' })).toMatchObject({
      id: '250303-1830-7572',
      ruling: { note: 'Only for the catalogue.\nKeep the originals.' },
      seen: true,
    });
  });

  test('the set, the boards, the marks, the conflict and the logs read back', () => {
    const box = withFrozenStore({ now });
    expect(box.json(['substates', 'show'])).toMatchObject({
      revision: 2,
      stamp: { host: 'desk', by: 'agent' },
      states: [{ id: 'decision' }, { id: 'act', kinds: ['credential'] }, { id: 'review', kinds: ['edit', 'schema'] }],
    });
    expect(pick(box.json(['board', 'items']).items, 'key', 'value', 'whose', 'by')).toEqual([
      ['goal', 'Ship the checkout by Friday', 'user', 'user'],
      ['todo', 'Bump the version\nUpdate the changelog\nTag the release', 'both', 'user'],
      ['progress', '3 of 8', 'flow', 'flow'],
    ]);
    expect(box.ok(['board', 'get', '締切', '--board', 'Release 2.0']).stdout).toBe('0012\n');
    expect(pick(box.json(['workspace', 'list']).workspaces, 'host', 'tmuxSession', 'state').sort()).toEqual([
      ['desk', 'old', 'running'],
      ['laptop', null, 'stopped'],
    ]);
    expect(box.json(['conflicts']).conflicts).toMatchObject([
      { loser: { value: 'Ship the search' }, winner: { value: 'Ship the checkout by Friday' } },
    ]);
    for (const host of ['desk', 'laptop']) {
      const { stdout } = box.ok(['events'], { env: { NEEDS_HOST: host } });
      expect(stdout).toBe(FILES[`events/${host}/current.jsonl`]);
    }
  });

  test('it can be written to, and each write follows the stored version', () => {
    const box = withFrozenStore({ now, host: 'desk' });
    const { id } = box.add();
    box.ok(['rule', '0b0e', 'no']);
    box.ok(['rule', 'e9ef', 'y']);
    box.ok(['withdraw', '6090']);
    expect(box.json(['ack', '2c4b'], { session: 'reports' })).toMatchObject({ seen: true, revision: 2 });
    expect(box.json(['substates', 'remove', 'review', '--if-revision', '2']).revision).toBe(3);
    const popped = [1, 2, 3].map(() => box.json(['board', 'pop', 'todo']).entry);
    expect(popped).toEqual(['Bump the version', 'Update the changelog', 'Tag the release']);
    box.ok(['board', 'put', 'scratch', 'Back again']);
    box.ok(['workspace', 'mark', 'laptop', 'running']);
    box.ok(['report', 'running'], { session: 'nightly' });

    expect(box.json(['check']).defects).toEqual([]);
    expect(needsIn(box)).toMatchObject({
      [id]: ['choice', expect.any(String), 'open', null],
      '250302-0915-0b0e': ['edit', '3b0d7e7a45172376b0961b17', 'ruled', ['person', 'no']],
      '250303-1818-e9ef': ['spend', 'c862b72df00f863dd0a5fef8', 'ruled', ['person', 'y']],
      '250303-1816-6090': ['constraint', '1b81f67ec2c9ba39cbfc61a2', 'withdrawn', null],
    });
    const files = filesIn(box.store);
    expect(YAML.parse(files[BY_HAND])).toMatchObject({ ticket: 'SHOP-12', revision: 3 });
    // A changed fingerprint would file these under new names.
    expect(JSON.parse(files['marks/3a9a2f1914ed8246.json'])).toMatchObject({ state: 'running', revision: 2 });
    expect(JSON.parse(files['sessions/8e386b7464c356b6.json'])).toMatchObject({ state: 'running', revision: 3 });
  });
});

test('its sessions and hosts give the roll-up that they gave', () => {
  const status = withFrozenStore().json(['status']);
  expect(pick(status.sessions, 'id', 'health', 'mark', 'subState')).toEqual([
    ['claude-asks', 'alive', 'needs-you', 'decision'],
    ['claude-dialog', 'alive', 'needs-you', 'decision'],
    ['claude-builds', 'alive', 'on-its-work', undefined],
    // It failed, and was dismissed.
    ['nightly', 'alive', 'idle', undefined],
    ['codex-works', 'unknown', 'stopped', undefined],
    ['finished', 'dead', 'ended', undefined],
  ]);
  expect(status.sessions[0]).toMatchObject({ contextUsedPercent: 41, cost: 1.25 });
  expect(pick(status.quota, 'window', 'usedPercent')).toEqual([
    ['five_hour', 62],
    ['seven_day', null],
  ]);
  expect(pick(status.hosts, 'host', 'silent', 'stopped')).toEqual([
    ['desk', false, false],
    ['laptop', true, true],
  ]);
});

test('a hook finds the ruling that a session had not seen', () => {
  const box = withFrozenStore({ host: 'desk' });
  const input = JSON.stringify({ session_id: 'reports', hook_event_name: 'UserPromptSubmit', prompt: 'Go on' });
  const { additionalContext } = box.ok(['hook', 'claude'], { input }).json.hookSpecificOutput;
  expect(additionalContext.match(/250303-\d{4}-\w{4}/g)).toEqual(
    expect.arrayContaining(['250303-1804-2c4b', '250303-1813-b9a0']),
  );
});

test.each([
  [THAT_DAY, []],
  // The ended session and the dismissal have expired by then.
  [DECADES_LATER, ['sessions/d4965189c9735b14.json', 'marks/91e95f8338adbfe2.json']],
])('at %s it syncs into an empty directory byte for byte', (now, expired) => {
  const box = withFrozenStore({ now });
  const peer = join(box.home, 'peer');
  mkdirSync(peer);
  expect(box.json(['sync', peer])).toMatchObject({ conflicts: [], renamed: [], setAside: [], unreadable: [] });

  // Sync stamps an edit by hand, alike on every machine.
  const { [BY_HAND]: restamped, ...copied } = filesIn(peer);
  expect(copied).toEqual(only(FILES, (file) => isSynced(file) && ![BY_HAND, ...expired].includes(file)));
  expect(restamped).toBe(box.read(join(box.store, BY_HAND)));
  expect(YAML.parse(restamped).stamp).toEqual({
    at: '2025-03-03T09:16:45.001Z',
    host: 'desk',
    by: 'hand',
    vector: { 'desk-5cab76': 1, 'hand-857d13e0': 2 },
    hash: '5949f921db6a078c',
  });
  expect(needsIn(box, '--dir', peer)).toEqual(NEEDS);
  expect(box.json(['sync', peer]).peers).toMatchObject([{ received: [], sent: [] }]);
});
