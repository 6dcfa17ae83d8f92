import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY, HOUR, iso } from '../../src/domain/time';
import { agentProcessOf } from '../../src/system/programs/processes';
import { minutesLater } from '../support/clock';
import { putAnswers, putSession, readsOf } from '../support/past';
import { replica } from '../support/replica';
import { filesIn, sandbox } from '../support/sandbox';

/** A file that has only just changed is never trusted. */
const settled = () => new Promise((resolve) => setTimeout(resolve, 50));

/** More ended sessions than are simply read, and a cache that knows them. */
async function withHistory(prepare = (_store) => {}) {
  const box = sandbox();
  const { store } = replica(box, box.host, Date.now, box.store).person;
  for (let n = 0; n < 150; n++) putSession(store, `ended-${n}`);
  prepare(store);
  await settled();
  const status = box.json(['status']);
  return { box, store, status, cache: join(box.home, '.cache/needs/stores') };
}

/** Gives the count of its calls. */
function standInForTmux(box, script = ''): () => number {
  const calls = join(box.home, 'calls');
  fs.rmSync(join(box.bin, 'tmux'), { force: true });
  fs.chmodSync(box.write(join(box.bin, 'tmux'), `#!/bin/sh\nprintf x >> '${calls}'\n${script}\n`), 0o755);
  return () => fs.readFileSync(calls).length;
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
  box.ok(['tick'], minutesLater(6));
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

test('the host record lists only the newest crashes, and each that would pass for an ask', async () => {
  const gone = { ...agentProcessOf(process.pid, {}), startedAt: 'earlier' };
  const { box } = await withHistory((store) => {
    for (let n = 0; n < 130; n++)
      putSession(store, `crashed-${n}`, { state: 'running', process: gone, since: iso(Date.now() - (n + 1) * HOUR) });
    putSession(store, 'asked', { state: 'waiting', process: gone, since: iso(Date.now() - 6 * DAY) });
  });
  box.ok(['dismiss', 'crashed-129']);
  box.ok(['tick']);
  const [record] = Object.values(filesIn(join(box.store, 'hosts')));
  const listed = JSON.parse(record).sessions.map(({ id }) => id);
  expect(listed.sort()).toEqual(
    [...Array(100).keys(), 129]
      .map((n) => `crashed-${n}`)
      .concat('asked')
      .sort(),
  );
  const lab = sandbox({ host: 'lab' });
  fs.cpSync(box.store, lab.store, { recursive: true });
  expect(lab.json(['status'])).toMatchObject({ needsYou: 0, allClear: false });
});

test('status and tick read no old record, and status only the sessions that have changed', async () => {
  const { box, store } = await withHistory((store) => {
    putAnswers(store, 120);
    for (const id of ['one', 'two']) putSession(store, id, waiting());
  });
  box.ok(['tick']);
  for (const folder of ['sessions', 'replies', 'dialogs']) {
    expect(readsOf(box, folder, ['status', '--short']).opened).toBe(0);
    expect(readsOf(box, folder, ['tick']).opened).toBe(0);
  }
  putSession(store, 'two', { state: 'running' });
  await settled();
  expect(readsOf(box, 'sessions', ['status']).opened).toBe(1);
  expect(box.json(['status']).needsYou).toBe(1);
  fs.writeFileSync(putSession(store, 'one'), '{');
  expect(box.json(['status']).unreadable).toHaveLength(1);
});

test("a tool's hook reads its own session alone", async () => {
  const { box } = await withHistory();
  const event = (name) => ({ input: JSON.stringify({ session_id: 's1', hook_event_name: name, tool_name: 'Bash' }) });
  box.ok(['hook', 'claude'], event('UserPromptSubmit'));
  expect(readsOf(box, 'sessions', ['hook', 'claude'], event('PostToolUse'))).toEqual({ opened: 1, listed: 0 });
});

test('ending crashed sessions lists their folder as often for many as for few', async () => {
  const listings: number[] = [];
  for (const count of [5, 80]) {
    const { box } = await withHistory((store) => {
      for (let n = 0; n < count; n++)
        putSession(store, `crashed-${n}`, { state: 'running', since: iso(Date.now() - 8 * DAY) });
    });
    const { opened, listed } = readsOf(box, 'sessions', ['tick']);
    expect(opened).toBeLessThanOrEqual(150 + 4 * count);
    listings.push(listed);
  }
  expect(listings[1]).toBe(listings[0]);
});

test('tmux servers that hang cost one wait in all, and prove nothing', async () => {
  const { box } = await withHistory((store) => {
    for (let n = 0; n < 6; n++)
      putSession(store, `unseen-${n}`, { state: 'running', pane: { paneId: '%1', loc: 'shop:1', socket: `/no/${n}` } });
  });
  const calls = standInForTmux(box, 'exec sleep 60');
  const { sessions, allClear } = box.json(['status']);
  expect(sessions.map(({ health }) => health)).toEqual(Array(6).fill('unknown'));
  expect([allClear, calls()]).toEqual([false, 1]);
});

test('two ticks remove many crashed sessions, and tmux is asked once for all', async () => {
  const pane = { paneId: '%1', loc: 'shop:1', socket: '/no/socket' };
  const { box } = await withHistory((store) => {
    for (let n = 0; n < 40; n++)
      putSession(store, `crashed-${n}`, { state: 'running', since: iso(Date.now() - 8 * DAY), pane });
  });
  const calls = standInForTmux(box);
  expect(box.json(['status']).sessions.filter(({ mark }) => mark === 'errored')).toHaveLength(40);
  expect(calls()).toBe(1);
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
