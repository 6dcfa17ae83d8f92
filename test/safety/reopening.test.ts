import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { readHistory } from '../../src/app/history/history';
import { addNeed } from '../../src/app/needs/add';
import { takeDueDefaults } from '../../src/app/needs/defaults';
import { listNeeds } from '../../src/app/needs/list';
import { holdNeed, ruleOnNeed, withdrawNeed } from '../../src/app/needs/rule';
import { showNeed } from '../../src/app/needs/show';
import { snoozeNeed } from '../../src/app/status/put-off';
import { fleetStatus } from '../../src/app/status/status';
import { syncStore } from '../../src/app/sync/sync';
import { tick } from '../../src/app/upkeep/tick';
import { liveNeeds } from '../../src/store/index/needs';
import { sweepStore, watchRecords } from '../../src/store/index/watch';
import { NEEDS } from '../../src/store/kinds/all';
import * as atomicWrite from '../../src/system/files/atomic-write';
import { Feed } from '../../src/system/files/feed';
import { logged } from '../../src/system/files/write-log';
import { pause } from '../../src/system/sleep';
import { generate } from '../bench/generate';
import { minutesLater } from '../support/clock';
import { replica } from '../support/replica';
import { anAsk, sandbox } from '../support/sandbox';

// A large store is never read whole, so each way in which a closed need can change must still be noticed.

const MINUTE = 60_000;

afterEach(() => vi.restoreAllMocks());

/** Several hundred closed needs over twelve days, and an index of them. */
function largeStore({ each = 50, open = 1, trustStore = false } = {}) {
  const box = sandbox();
  box.configure({ trustStore });
  const desk = replica(box, 'desk', () => Date.now());
  for (let day = 12; day > 0; day--) generate(desk.person, each, 0, Date.now() - day * 1440 * MINUTE);
  const closed = readdirSync(join(desk.dir, 'needs')).map((file) => file.slice(0, -'.yaml'.length));
  for (let n = 0; n < open; n++) addNeed(desk.agent, anAsk());
  // A file that changed a moment ago is read again anyway.
  pause(30);
  expect(openIn(desk)).toHaveLength(open);
  return { box, desk, closed };
}

function openIn({ person }) {
  return liveNeeds(person.store, Date.now()).rows.flatMap(({ id, status }) => (status === 'open' ? id : []));
}

function editInPlace({ dir }, id) {
  const file = join(dir, `needs/${id}.yaml`);
  writeFileSync(file, readFileSync(file, 'utf8').replace('by cursor?', 'by offset?'));
}

/** Gives a function that moves the clock on. */
function movableClock() {
  const real = Date.now.bind(Date);
  let ahead = 0;
  vi.spyOn(Date, 'now').mockImplementation(() => real() + ahead);
  return (minutes) => {
    ahead += minutes * MINUTE;
  };
}

test('a hold reopens a closed need at once, and so does showing one that was edited', () => {
  const { desk, closed } = largeStore();
  holdNeed(desk.person, closed[0]);
  expect(openIn(desk)).toContain(closed[0]);
  editInPlace(desk, closed[1]);
  expect(openIn(desk)).not.toContain(closed[1]);
  expect(showNeed(desk.person, closed[1]).status).toBe('open');
  expect(openIn(desk)).toContain(closed[1]);
});

test('a ruling that another program takes away or brings back counts at once, between writes of ours', () => {
  const { desk, closed } = largeStore({ trustStore: true });
  const file = join(desk.dir, 'rulings', readdirSync(join(desk.dir, 'rulings'))[0]);
  const bytes = readFileSync(file);
  const write = (title) => ruleOnNeed(desk.person, addNeed(desk.agent, anAsk({ title })).view.id, { key: 'y' });
  write('First?');
  rmSync(file);
  write('Second?');
  expect(showNeed(desk.person, closed[0]).rulings).toEqual([]);
  write('Third?');
  writeFileSync(file, bytes);
  write('Fourth?');
  expect(showNeed(desk.person, closed[0]).rulings).toHaveLength(1);
  expect(openIn(desk)).not.toContain(closed[0]);
});

test('an edit that a sync brings reopens the need at once, whichever machine runs the sync', () => {
  const { box, desk, closed } = largeStore();
  // Another home, so that the two share no cache.
  const laptop = replica(sandbox(), 'laptop', Date.now, join(box.home, 'laptop'));
  cpSync(desk.dir, laptop.dir, { recursive: true });
  syncStore(desk.person, [laptop.dir]);
  editInPlace(laptop, closed[0]);
  showNeed(laptop.person, closed[0]);
  syncStore(laptop.person, [desk.dir]);
  expect(openIn(desk)).toContain(closed[0]);
  editInPlace(laptop, closed[1]);
  syncStore(desk.person, [laptop.dir]);
  expect(openIn(desk)).toContain(closed[1]);
});

test('the history follows a change to a need that it has shown, and gets past damage deep in its cache', () => {
  const { desk, closed } = largeStore({ each: 100 });
  const ids = (limit) => readHistory(desk.person, { limit }).entries.map(({ id }) => id);
  const newest = closed.toReversed();
  expect(ids(3)).toEqual(newest.slice(0, 3));
  ruleOnNeed(desk.person, newest[0], { key: 'n', change: true });
  editInPlace(desk, newest[1]);
  expect(readHistory(desk.person, { limit: 2 }).entries).toMatchObject([{ chosen: 'Offset' }, { id: newest[2] }]);
  const right = ids(1000);
  const file = join(desk.person.store.cache, `index-8/needs/inbox/page-${closed[0].slice(0, 6)}`);
  const bytes = readFileSync(file);
  bytes[bytes.length >> 2] ^= 1;
  writeFileSync(file, bytes);
  expect(ids(1000)).toEqual(right);
});

test('each tick scans a share, and ten of them find every edit', async () => {
  const { desk, closed } = largeStore();
  const wait = movableClock();
  const edited = closed.filter((_, n) => n % 50 === 0);
  for (const id of edited) editInPlace(desk, id);
  const found = [];
  for (let minute = 1; minute < 10; minute++) {
    wait(1);
    await tick(desk.person);
    found.push(openIn(desk).length - 1);
  }
  expect(found[0]).toBeLessThan(edited.length / 2);
  expect(found.at(-1)).toBe(edited.length);
});

test('a store of some hundreds does without tick', () => {
  const { desk, closed } = largeStore();
  editInPlace(desk, closed[0]);
  movableClock()(11);
  expect(openIn(desk)).toContain(closed[0]);
});

test('with no tick for ten minutes, a store too large to scan is not all clear', async () => {
  const { box, desk, closed } = largeStore({ each: 420, open: 0 });
  const causes = () => fleetStatus(desk.person).blindSpots.map(({ cause }) => cause);
  expect(causes()).not.toContain('scan-overdue');
  editInPlace(desk, closed[0]);
  const later = minutesLater(11);
  movableClock()(11);
  expect(causes()).toContain('scan-overdue');
  expect(box.run(['status', '--short', '--dir', desk.dir], later).stdout).toContain('closed needs not checked');
  await tick(desk.person);
  expect(causes()).not.toContain('scan-overdue');
  expect(openIn(desk)).toEqual([closed[0]]);
}, 120_000);

test('an edit in place of a closed need is never behind "all clear", or behind an empty list', () => {
  const { desk, closed } = largeStore({ open: 0 });
  expect(fleetStatus(desk.person).allClear).toBe(true);
  editInPlace(desk, closed[0]);
  expect(fleetStatus(desk.person, { onlyCounts: true })).toMatchObject({ needsYou: 1, allClear: false });
  withdrawNeed(desk.person, closed[0]);
  editInPlace(desk, closed[100]);
  expect(listNeeds(desk.person).needs).toMatchObject([{ id: closed[100] }]);
});

test('nor is it where the cache can be read and not written, as in a sandbox', () => {
  const { desk, closed } = largeStore({ open: 0 });
  const head = join(desk.person.store.cache, 'feed-1/needs/head');
  const before = readFileSync(head);
  editInPlace(desk, closed[0]);
  vi.spyOn(atomicWrite, 'writeAtomically').mockImplementation(() => {
    throw new Error('EROFS');
  });
  expect(fleetStatus(desk.person)).toMatchObject({ needsYou: 1, allClear: false });
  expect(readFileSync(head)).toEqual(before);
});

test('nor is it behind "no asks for now", "no asks in this project" or "no needs match"', () => {
  const { desk, closed } = largeStore();
  editInPlace(desk, closed[0]);
  expect(listNeeds(desk.person, { search: 'list offset?' }).needs).toMatchObject([{ id: closed[0] }]);
  withdrawNeed(desk.person, closed[0]);
  snoozeNeed(desk.person, openIn(desk)[0], { until: '2h' });
  for (const [id, project] of [[closed[100]], [closed[200], 'project']]) {
    editInPlace(desk, id);
    expect(fleetStatus(desk.person, { project }).needs).toMatchObject([{ id }]);
    withdrawNeed(desk.person, id);
  }
});

test('a process that watches the store is not all clear after an editor has replaced a closed need', async () => {
  const { box, desk, closed } = largeStore({ each: 170, open: 0 });
  const heard = new Promise((resolve) => onTestFinished(watchRecords(desk.person.store, resolve)));
  expect(fleetStatus(desk.person).allClear).toBe(true);
  // No time passes, so no sweep comes due by itself.
  vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  const file = join(desk.dir, `needs/${closed[0]}.yaml`);
  renameSync(box.write('new', readFileSync(file, 'utf8').replace('by cursor?', 'by offset?')), file);
  await heard;
  expect(fleetStatus(desk.person).needs).toMatchObject([{ id: closed[0] }]);
});

test('nor does it go back to all clear where the cache cannot be written', async () => {
  const { desk, closed } = largeStore({ open: 0 });
  onTestFinished(watchRecords(desk.person.store, () => {}));
  editInPlace(desk, closed[0]);
  vi.spyOn(atomicWrite, 'writeAtomically').mockImplementation(() => {
    throw new Error('EROFS');
  });
  for (let reading = 0; reading < 2; reading++) {
    expect(fleetStatus(desk.person).needs).toMatchObject([{ id: closed[0] }]);
    // What could not be written is forgotten here.
    await Promise.resolve();
  }
});

test('what a sweep has found outlasts a process that saves an older view of the folder', () => {
  const { desk, closed } = largeStore({ open: 0 });
  const { store } = desk.person;
  const older = new Feed(store, NEEDS);
  for (const id of [closed[0], closed[500]]) editInPlace(desk, id);
  pause(30);
  sweepStore(store);
  older.check([`${closed[500]}.yaml`]);
  expect(openIn(desk)).toContain(closed[0]);
});

test('a ruling that came in the instant of a write of ours is found before a default is taken', () => {
  const { box, desk } = largeStore({ trustStore: true });
  const { id } = addNeed(desk.agent, anAsk({ title: 'Due?', default: 'y', decideBy: '2h' })).view;
  const laptop = replica(sandbox(), 'laptop', Date.now, join(box.home, 'laptop'));
  cpSync(desk.dir, laptop.dir, { recursive: true });
  ruleOnNeed(laptop.person, id, { key: 'n' });
  const file = `rulings/${readdirSync(join(laptop.dir, 'rulings')).find((name) => name.startsWith(id))}`;
  pause(30);
  openIn(desk);
  logged(desk.person.store, 'rulings', undefined, () => cpSync(join(laptop.dir, file), join(desk.dir, file)));
  expect(openIn(desk)).toContain(id);
  expect(takeDueDefaults({ ...desk.person, now: () => Date.now() + 180 * MINUTE }).taken).toEqual([]);
  expect(showNeed(desk.person, id).ruling).toMatchObject({ key: 'n', by: 'person' });
});

test.each([2, 50])('a hold whose file is removed before any read still counts, with %i needs a day', (each) => {
  const { desk, closed } = largeStore({ each });
  const folder = join(desk.dir, 'rulings');
  const before = readdirSync(folder);
  holdNeed(desk.person, closed[0]);
  rmSync(
    join(
      folder,
      readdirSync(folder).find((file) => !before.includes(file)),
    ),
  );
  expect(openIn(desk)).toContain(closed[0]);
});

test('a count takes an ask that was edited in place for still open, until any other read', () => {
  const { desk } = largeStore();
  const file = join(desk.dir, `needs/${openIn(desk)[0]}.yaml`);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^withdrawnAt: .*$/m, 'withdrawnAt: "2026-01-01T00:00:00Z"'));
  expect(fleetStatus(desk.person, { onlyCounts: true })).toMatchObject({ needsYou: 1, allClear: false });
  expect(fleetStatus(desk.person).needsYou).toBe(0);
  expect(fleetStatus(desk.person, { onlyCounts: true }).needsYou).toBe(0);
});
