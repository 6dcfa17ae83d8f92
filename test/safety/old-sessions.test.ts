import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY, HOUR, iso } from '../../src/domain/time';
import { agentProcessOf } from '../../src/system/processes';
import { putAnswers, putSession } from '../support/past';
import { replica } from '../support/replica';
import { filesIn, sandbox } from '../support/sandbox';

/** More ended sessions than are simply read, and a cache that knows them. */
async function withHistory(prepare = (_store) => {}) {
  const box = sandbox();
  const { store } = replica(box, box.host, Date.now, box.store).person;
  for (let n = 0; n < 150; n++) putSession(store, `ended-${n}`);
  prepare(store);
  // A file that has only just changed is never trusted.
  await new Promise((resolve) => setTimeout(resolve, 50));
  const status = box.json(['status']);
  return { box, store, status, cache: join(box.home, '.cache/needs/stores') };
}

const marksOf = ({ sessions }) => sessions.map(({ id, mark }) => `${id} ${mark}`);
const waiting = () => ({ state: 'waiting', since: iso(Date.now()) });

test('an old session that another tool brings back is never hidden behind "all clear"', async () => {
  const { box, store, status } = await withHistory();
  expect(status).toMatchObject({ allClear: true, sessions: [] });
  putSession(store, 'ended-7', waiting());
  expect(marksOf(box.json(['status']))).toEqual(['ended-7 needs-you']);
});

test('beside other asks, one that comes back through needs, sync or a conflict copy shows at once', async () => {
  const { box, store } = await withHistory((store) => putSession(store, 'asking', waiting()));
  const lab = replica(box, 'lab').person.store;
  box.ok(['report', 'waiting'], { env: { NEEDS_SESSION: 'ended-1' } });
  expect(box.json(['status']).needsYou).toBe(2);
  putSession(lab, 'ended-2', { ...waiting(), host: box.host });
  box.ok(['sync', lab.root]);
  expect(box.json(['status']).needsYou).toBe(3);
  const copy = putSession(lab, 'ended-3', { ...waiting(), host: box.host });
  fs.copyFileSync(copy, copy.replace(lab.root, store.root).replace('.json', '.sync-conflict-1.json'));
  expect(box.json(['status']).needsYou).toBe(4);
  putSession(store, 'ended-4', waiting());
  box.ok(['tick']);
  expect(box.json(['status']).needsYou).toBe(5);
});

test('old sessions still count where they did: stopped, alive, with a quota, or named', async () => {
  const quota = [{ window: '7d', usedPercent: 40, resetsAt: null, at: iso(Date.now() - DAY) }];
  const { box, cache } = await withHistory((store) => {
    putSession(store, 'in-shop', { pane: { paneId: '%1', loc: 'shop:1' }, quota });
    putSession(store, 'undead', { process: agentProcessOf(process.pid, {}) });
  });
  box.ok(['workspace', 'mark', `${box.host}:shop`, 'stopped']);
  const status = box.json(['status']);
  expect(marksOf(status)).toEqual(['undead unknown', 'in-shop stopped']);
  expect(status.quota).toMatchObject([{ usedPercent: 40 }]);
  expect(box.ok(['show', 'ended-149']).stdout).toContain('ended-149');
  for (const file of Object.keys(filesIn(cache))) {
    fs.writeFileSync(join(cache, file), 'damaged');
    expect(box.json(['status'])).toEqual(status);
  }
});

test('the host record leaves old sessions out, and a host that has missed an end is not calm', async () => {
  const { box } = await withHistory((store) => putSession(store, 'lately', { since: iso(Date.now() - HOUR / 2) }));
  box.ok(['tick']);
  const [record] = Object.values(filesIn(join(box.store, 'hosts')));
  expect(JSON.parse(record).sessions.map(({ id }) => id)).toEqual(['lately']);
  const lab = sandbox({ host: 'lab' });
  fs.cpSync(box.store, lab.store, { recursive: true });
  expect(lab.json(['status']).allClear).toBe(true);
  putSession(replica(box, box.host, Date.now, lab.store).person.store, 'ended-1', { state: 'finished' });
  expect(lab.json(['status']).allClear).toBe(false);
});

test('two ticks remove many crashed sessions, and tmux is asked once for all', async () => {
  const pane = { paneId: '%1', loc: 'shop:1', socket: '/no/socket' };
  const { box } = await withHistory((store) => {
    for (let n = 0; n < 40; n++)
      putSession(store, `crashed-${n}`, { state: 'running', since: iso(Date.now() - 8 * DAY), pane });
  });
  const calls = join(box.home, 'calls');
  fs.rmSync(join(box.bin, 'tmux'), { force: true });
  fs.chmodSync(box.write(join(box.bin, 'tmux'), `#!/bin/sh\necho call >> '${calls}'\n`), 0o755);
  expect(box.json(['status']).sessions.filter(({ mark }) => mark === 'errored')).toHaveLength(40);
  expect(fs.readFileSync(calls, 'utf8')).toBe('call\n');
  box.ok(['tick']);
  box.ok(['tick']);
  expect(fs.readdirSync(join(box.store, 'sessions'))).toHaveLength(150);
});

test('history pages through many dialogs and replies, with and without a cache', async () => {
  let ids: string[] = [];
  const { box } = await withHistory((store) => {
    ids = putAnswers(store, 120);
  });
  const first = box.json(['history', '--limit', '130']);
  const second = box.json(['history', '--limit', '130', '--before', first.next]);
  expect([...first.entries, ...second.entries].map(({ id }) => id)).toEqual(ids);
  expect(second.next).toBeNull();
  expect(box.json(['history', '--search', 'target-119']).entries).toMatchObject([{ id: ids.at(-2) }]);
});
