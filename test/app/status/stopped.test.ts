import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { recordEvent } from '../../../src/app/hooks/record-event';
import { addNeed } from '../../../src/app/needs/add';
import { peerThatMayHaveRuling } from '../../../src/app/needs/other-hosts';
import { withdrawNeed } from '../../../src/app/needs/rule';
import { listWorkspaces, setWorkspaceState } from '../../../src/app/sessions/hosts';
import { openContext } from '../../../src/app/startup/open-context';
import { renameHost } from '../../../src/app/startup/rename-host';
import { publishHealth } from '../../../src/app/status/status';
import { notePeer } from '../../../src/app/sync/peer-gaps';
import { syncStore } from '../../../src/app/sync/sync';
import { signOffHost } from '../../../src/app/upkeep/tick';
import { contextOf, statusOf } from '../../faces/hook/agent';
import { anAsk, sandbox } from '../../support/sandbox';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const causesOf = (box, later) => statusOf(box, later).blindSpots.map(({ cause }) => cause);
const tick = (box, later) => publishHealth(contextOf(box, later));
const mark = (box, place, later) => setWorkspaceState(contextOf(box, later), place, 'stopped');
const agentOn = (box) => openContext({ env: { ...box.env, NEEDS_SESSION: 'job' }, cwd: box.project });
const report = (box, state, finish) =>
  recordEvent(contextOf(box), { sessionId: 's1', agent: 'other' }, { type: 'report', state, text: '' }, finish);

describe('a stop', () => {
  function pair() {
    const [desk, gpu] = [sandbox(), sandbox({ host: 'gpu' })];
    tick(gpu);
    // One way only, so that the stopped host never learns of its mark.
    const carry = () => fs.cpSync(gpu.store, desk.store, { recursive: true });
    carry();
    return { desk, gpu, carry };
  }

  test.each([
    ['the clocks agree', 0, 1000],
    ["the marker's clock is ahead", DAY, 1000],
    ["the host's clock was set back", 0, -HOUR],
  ])('is lifted by a later tick, where %s', (_, marker, host) => {
    const { desk, gpu, carry } = pair();
    mark(desk, 'gpu', marker);
    expect(causesOf(desk, 2 * DAY)).toEqual([]);
    tick(gpu, host);
    carry();
    expect(causesOf(desk, 2 * DAY)).toEqual(['host-silent']);
    expect(listWorkspaces(contextOf(desk))).toMatchObject([{ host: 'gpu', state: 'running' }]);
    mark(desk, 'gpu', -DAY);
    expect(causesOf(desk, 2 * DAY)).toEqual([]);
  });

  test.each(['gpu', 'gpu:shop'])('of %s hides no wait that began after it', (place) => {
    const { desk, gpu, carry } = pair();
    const inShop = (session) => ({ ...session, pane: { paneId: '%1', loc: 'shop:0' } });
    report(gpu, 'running', inShop);
    carry();
    mark(desk, place, HOUR);
    expect(statusOf(desk, DAY).sessions).toMatchObject([{ mark: 'stopped' }]);
    report(gpu, 'waiting', inShop);
    carry();
    expect(statusOf(desk, DAY).sessions).toMatchObject([{ mark: 'needs-you' }]);
  });

  test('is lifted by an ask, and stays lifted once that is closed', () => {
    const { desk, gpu, carry } = pair();
    mark(desk, 'gpu');
    const { id } = addNeed(agentOn(gpu), anAsk()).view;
    carry();
    expect(causesOf(desk, HOUR)).toEqual(['host-silent']);
    tick(desk);
    withdrawNeed(agentOn(gpu), id);
    carry();
    expect(causesOf(desk, HOUR)).toEqual(['host-silent']);
  });

  test('that a renamed clone has set hides no later wait of its original', () => {
    const { desk, gpu, carry } = pair();
    const state = (box) => join(box.home, '.local/state/needs');
    const clone = sandbox({ host: 'clone', store: desk.store });
    fs.cpSync(state(gpu), state(clone), { recursive: true });
    renameHost(contextOf(clone), 'gpu');
    expect(causesOf(desk, DAY)).toEqual([]);
    report(gpu, 'waiting');
    carry();
    expect(statusOf(desk).sessions).toMatchObject([{ mark: 'needs-you' }]);
  });

  test('outlasts the end of a session', () => {
    const { desk, gpu, carry } = pair();
    report(gpu, 'running');
    signOffHost(agentOn(gpu));
    report(gpu, 'ended');
    carry();
    expect(causesOf(desk, DAY)).toEqual([]);
  });
});

describe('a failing peer whose only host is stopped', () => {
  test.each([
    ['git+ssh://example.invalid/needs', 'marked', false],
    ['git+ssh://example.invalid/needs', 'signed off', false],
    ['a shared folder', 'marked', false],
    ['a shared folder', 'signed off', false],
    ['its own folder', 'marked', true],
    ['its own folder', 'signed off', false],
    ['ssh://gpu', 'marked', true],
    ['ssh://gpu', 'signed off', true],
    ['ssh://gpu', 'marked, and reached since', false],
  ])('%s, %s: excused is %s', (kind, how, isExcused) => {
    const desk = sandbox();
    const gpu = sandbox({ host: 'gpu', store: desk.store });
    const peer = kind.includes('://') ? kind : join(desk.home, 'peer');
    const state = { writers: ['gpu'], hasRecords: true, isWorkedIn: kind === 'its own folder' };
    desk.configure({ peers: [peer] });
    tick(gpu);
    const reach = (later) => notePeer(contextOf(desk, later), peer, { state });
    reach(0);
    if (how === 'signed off') signOffHost(agentOn(gpu));
    else mark(desk, 'gpu');
    if (how.endsWith('since')) reach(HOUR);
    notePeer(contextOf(desk), peer, { failure: 'It is down.' });
    expect(causesOf(desk, 2 * DAY)).toEqual(isExcused ? [] : ['peer-unreachable']);
    // A default goes by the same rule, but takes only the person's word for a stop.
    const awaited = peerThatMayHaveRuling(contextOf(desk), { createdAt: '2020-01-01T00:00:00Z' }, [peer]);
    expect(awaited).toBe(isExcused && how === 'marked' ? undefined : peer);
  });
});

describe('two machines with one name', () => {
  function twins(isWholeCopy) {
    const [desk, vm, clone] = [sandbox(), sandbox({ host: 'vm' }), sandbox({ host: 'vm' })];
    const beat = (box, later) => {
      syncStore(contextOf(box, later), [desk.store]);
      tick(box, later);
      syncStore(contextOf(box, later), [desk.store]);
    };
    tick(desk);
    beat(vm, 0);
    const state = (box) => join(box.home, '.local/state/needs');
    if (isWholeCopy) fs.cpSync(state(vm), state(clone), { recursive: true });
    for (const [at, box] of [clone, vm, clone].entries()) beat(box, (at + 1) * 1000);
    return { desk, vm, clone, beat };
  }

  test.each([
    ['a copy of its state folder', true],
    ['a state folder of its own', false],
  ])('where the clone has %s, its heartbeat does not cover for the silent one', (_, isWholeCopy) => {
    const { desk, clone, beat } = twins(isWholeCopy);
    beat(clone, 30 * DAY);
    for (const box of [desk, clone]) expect(causesOf(box, 30 * DAY)).toContain('host-twin');
    expect(() => signOffHost(agentOn(clone))).toThrow('did not sign off');
    expect(statusOf(desk, 30 * DAY).blindSpots).toMatchObject([{ mend: 'needs workspace mark vm stopped' }]);
    mark(desk, 'vm', 30 * DAY);
    beat(clone, 31 * DAY);
    expect([causesOf(desk, 31 * DAY), causesOf(desk, 32 * DAY)]).toEqual([[], ['host-silent']]);
  });

  test('are noticed again where both still run, and no longer once one has its own name', () => {
    const { desk, vm, clone, beat } = twins(true);
    mark(desk, 'vm');
    for (const box of [vm, clone]) beat(box, 5000);
    expect(causesOf(desk, 5000)).toEqual(['host-twin']);
    clone.env.NEEDS_HOST = 'vm2';
    for (const box of [clone, vm]) beat(box, 6000);
    expect(causesOf(desk, 6000)).toEqual([]);
  });

  test('are no twins where the first is known only from an earlier release', () => {
    const [desk, job] = [sandbox(), sandbox({ host: 'job' })];
    tick(job);
    const [file] = fs.readdirSync(join(job.store, 'machines'));
    const { isStopped: _, ...earlier } = JSON.parse(job.read(join(job.store, 'machines', file)));
    desk.write(join(desk.store, 'machines', file), JSON.stringify(earlier));
    fs.mkdirSync(join(desk.store, 'needs'));
    tick(sandbox({ host: 'job', store: desk.store }));
    expect(causesOf(desk)).toEqual([]);
  });

  test('are not made of one machine that could not save its id', () => {
    const desk = sandbox();
    desk.env.XDG_STATE_HOME = desk.write('no folder', '');
    tick(desk);
    delete desk.env.XDG_STATE_HOME;
    tick(desk);
    expect(causesOf(desk)).toEqual([]);
  });

  test('are no twins where the first signed off before the second began', () => {
    const desk = sandbox();
    for (const job of [0, 1].map(() => sandbox({ host: 'job', store: desk.store }))) {
      for (const later of [0, 1000, -HOUR, 0]) tick(job, later);
      expect(causesOf(desk)).toEqual([]);
      signOffHost(agentOn(job));
    }
  });
});
