import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportState } from '../../../src/app/hooks/report';
import { DAY, MINUTE } from '../../../src/domain/time';
import { paired } from '../../support/proof';
import { filesIn, sandbox } from '../../support/sandbox';
import { agentIn, contextOf, standIn, statusOf, troublesOf } from '../hook/agent';
import * as e from '../hook/events';

function reportedLongAgo(box, sessionId, state, pid, agent = 'other') {
  const context = contextOf(box, -8 * DAY);
  reportState({ ...context, caller: { ...context.caller, sessionId } }, state, { pid, agent });
}

test('tick does not create a store', () => {
  const box = sandbox();
  expect([box.json(['tick']).storeMissing, existsSync(box.store)]).toEqual([true, false]);
});

test("health and marks reach another host, and a host's word is good for 5 minutes", async () => {
  const [desk, lab] = paired(sandbox(), sandbox({ host: 'lab' }));
  desk.configure({ peers: [lab.store] });
  lab.ok(['board', 'put', 'next', 'ship']);
  const agent = agentIn(desk);
  agent.send(e.prompt());
  desk.ok(['tick']);
  expect(statusOf(lab)).toMatchObject({ allClear: true, sessions: [{ health: 'alive', mark: 'working' }] });
  expect(statusOf(lab, 6 * MINUTE)).toMatchObject({ allClear: false, hosts: [{ host: 'desk', silent: true }] });
  await agent.process.kill();
  desk.ok(['tick']);
  expect(statusOf(lab).sessions).toMatchObject([{ health: 'dead', mark: 'errored' }]);
  lab.ok(['dismiss', 's1']);
  expect(desk.json(['sync']).conflicts).toEqual([]);
  expect(statusOf(desk).allClear).toBe(true);
});

test('only tick asks `claude agents`, and status uses what it found', () => {
  const box = sandbox();
  const agent = agentIn(box);
  agent.send(e.permission());
  const listed = JSON.stringify([{ pid: agent.process.pid, sessionId: 's1', status: 'idle' }]);
  chmodSync(box.write(join(box.bin, 'claude'), `#!/bin/sh\necho '${listed}'\n`), 0o755);
  expect(box.json(['status']).needsYou).toBe(1);
  box.ok(['tick']);
  expect(box.json(['status']).sessions).toMatchObject([{ mark: 'idle' }]);
});

test('a failing step is named, and the rest still run', () => {
  const box = sandbox();
  const { id } = box.add({ level: 'optional', default: 'y', decideBy: '1h' });
  box.makeDue(id);
  box.write(join(box.store, 'hosts'), '');
  const { status, json } = box.run(['tick', '--json']);
  expect([status, json.taken.length]).toEqual([1, 1]);
  expect(json.steps.filter(({ ok }) => !ok).map(({ name }) => name)).toContain('health');
  expect(troublesOf(box).join()).toContain('health');
});

test('after a week, ended and crashed sessions leave the store for good; live ones and open waits stay', async () => {
  const [box, peer] = [sandbox(), sandbox({ host: 'lab' })];
  peer.ok(['board', 'put', 'next', 'ship']);
  box.configure({ peers: [peer.store] });
  const [gone, alive] = [standIn(), standIn()];
  reportedLongAgo(box, 'ended', 'ended', gone.pid);
  reportedLongAgo(box, 'crashed', 'running', gone.pid);
  reportedLongAgo(box, 'alive', 'idle', alive.pid);
  reportedLongAgo(box, 'unseen', 'waiting', undefined, 'codex');
  await gone.kill();
  for (const each of [box, peer, box, peer, box]) each.ok(['tick']);
  for (const { store } of [box, peer]) {
    const ids = Object.values(filesIn(join(store, 'sessions'))).map((text) => JSON.parse(text).id);
    expect(ids.sort()).toEqual(['alive', 'unseen']);
  }
});
