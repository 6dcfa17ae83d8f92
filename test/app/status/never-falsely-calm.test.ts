import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordEvent } from '../../../src/app/hooks/record-event';
import { recordAndFollow } from '../../../src/app/hooks/take-event';
import { addNeed } from '../../../src/app/needs/add';
import { ruleOnNeed } from '../../../src/app/needs/rule';
import { setWorkspaceState } from '../../../src/app/sessions/hosts';
import { openContext } from '../../../src/app/startup/open-context';
import { fleetStatus, publishHealth } from '../../../src/app/status/status';
import { notePeer } from '../../../src/app/sync/peer-gaps';
import { signOffHost } from '../../../src/app/upkeep/tick';
import { Refused } from '../../../src/domain/errors';
import { anAsk, filesIn, Sandbox } from '../../support/sandbox';

const MINUTE = 60_000;
const CARRIED = /^(needs|rulings|sessions|hosts|marks)\//;
/** For each kind of remote, how long a wait may go unseen. */
const REMOTES = { '/mnt/shared': 5 * MINUTE, 'git+ssh://example.invalid/needs': 15 * MINUTE };

/** Hosts on one simulated clock, and a remote that passes on each version of each file when it pleases. */
class Fleet {
  now = Date.now();
  inTransit = [];
  /** What waits: on which `host`, and `since` when. */
  waits = new Map();
  sent = new Map();
  delivered = new Map();
  /** The hosts that run no tick, and those that cannot reach the remote. */
  off = new Set();
  cutOff = new Set();
  /** When each host was last said to be stopped. */
  stoppedAt = new Map();
  /** By viewer and host, the time of the latest sign of life that has arrived. */
  heard = new Map();

  constructor(size, remote) {
    this.remote = remote;
    this.hosts = Array.from({ length: size }, (_, at) => new Sandbox({ host: `host${at}` }));
    for (const host of this.hosts) this.act(host, publishHealth, 0);
    this.pass(0);
  }

  contextOf(host, env) {
    return { ...openContext({ env: { ...host.env, ...env }, cwd: host.project }), now: () => this.now };
  }

  /** As it stands just after a sync with the remote, or a try at one. */
  statusOn(host) {
    const context = this.contextOf(host);
    const writers = this.hosts.filter((other) => other !== host).map((other) => other.host);
    const outcome = this.cutOff.has(host) ? { failure: 'It is down.' } : { state: { writers, hasRecords: true } };
    notePeer(context, this.remote, outcome);
    return fleetStatus({ ...context, config: { ...context.config, peers: [this.remote] } });
  }

  act(from, work, delay, env) {
    this.now += 1;
    const result = work(this.contextOf(from, env));
    for (const [file, text] of Object.entries(filesIn(from.store))) {
      if (!CARRIED.test(file) || this.sent.get(`${from.host} ${file}`) === text) continue;
      this.sent.set(`${from.host} ${file}`, text);
      const others = this.hosts.filter((other) => other !== from);
      this.inTransit.push(
        ...others.map((to, at) => ({ from, to, file, text, at: this.now, due: this.now + delay * (at + 1) })),
      );
    }
    return result;
  }

  pass(time) {
    this.now += time;
    const arrives = ({ from, to, due }) => due <= this.now && !this.cutOff.has(from) && !this.cutOff.has(to);
    for (const { from, to, file, text, at } of this.inTransit.filter(arrives)) {
      const key = `${to.host} ${file}`;
      // A sync tool never puts an older version over a newer one.
      if (this.delivered.get(key) > at) continue;
      fs.mkdirSync(dirname(join(to.store, file)), { recursive: true });
      fs.writeFileSync(join(to.store, file), text);
      this.delivered.set(key, at);
      this.sent.set(key, text);
      const pair = `${to.host} ${from.host}`;
      if (/^(sessions|hosts)/.test(file)) this.heard.set(pair, Math.max(at, this.heard.get(pair) ?? 0));
    }
    this.inTransit = this.inTransit.filter((each) => !arrives(each));
  }

  /** `finish` is called while the record is being written. */
  send(host, sessionId, event, delay, finish) {
    const sender = { sessionId, agent: 'other', pid: process.pid };
    this.act(host, (context) => recordEvent(context, sender, event, finish), delay);
  }

  beginWait(host, name) {
    if (!this.waits.has(name)) this.waits.set(name, { host, since: this.now });
  }

  endWait(host, sessionId) {
    this.waits.delete(`${host.host} ${sessionId}`);
  }

  stop(host) {
    this.off.add(host);
    this.stoppedAt.set(host, this.now);
  }

  /** Nobody can know of a wait on a host that was said to be stopped, until something of that host has arrived. */
  mayMiss(viewer, { host, since }) {
    const isUnheard = this.heard.get(`${viewer.host} ${host.host}`) <= this.stoppedAt.get(host);
    return viewer !== host && (this.now - since <= REMOTES[this.remote] || isUnheard);
  }
}

const prompt = (isFromPerson) => ({ type: 'prompt', text: 'Go on.', isFromPerson });
const turnEnd = (text) => ({ type: 'turn-end', turn: { text, tasks: [], hasCrons: false } });
const CHAT = { name: 'other' };
const report = (state) => ({ type: 'report', state, text: 'Go on?' });

/** What can happen on a host, which is then running. A step that begins or ends a wait tells the fleet so. */
const STEPS = {
  nothing() {},
  ask(fleet, host, delay) {
    const ask = anAsk({ title: `Keep ${fleet.now} sessions in Redis?` });
    const { view } = fleet.act(host, (context) => addNeed(context, ask), delay, { NEEDS_SESSION: 'asker' });
    fleet.beginWait(host, view.id);
  },
  scriptWaits(fleet, host, delay) {
    fleet.send(host, 'script', report('waiting'), delay);
    fleet.beginWait(host, `${host.host} script`);
  },
  scriptRuns(fleet, host, delay) {
    fleet.send(host, 'script', report('running'), delay);
    fleet.endWait(host, 'script');
  },
  questionIsLost(fleet, host, delay) {
    const fail = () => expect.unreachable('The disk is full.');
    expect(() => fleet.send(host, 'chat', turnEnd('Shall I?'), delay, fail)).toThrow('The disk is full.');
    fleet.beginWait(host, `${host.host} chat`);
  },
  questionIsAsked(fleet, host, delay) {
    fleet.act(host, (context) => recordAndFollow(context, CHAT, turnEnd('Shall I?')), delay, { NEEDS_SESSION: 'chat' });
    fleet.beginWait(host, `${host.host} chat`);
  },
  turnWithoutPerson(fleet, host, delay) {
    for (const event of [prompt(false), { type: 'tool-end', call: { tool: 'Grep' } }, turnEnd('Done.')])
      fleet.act(host, (context) => recordAndFollow(context, CHAT, event), delay, { NEEDS_SESSION: 'chat' });
  },
  personSettlesAll(fleet, host, delay) {
    for (const { id } of fleetStatus(fleet.contextOf(host)).needs) {
      fleet.act(host, (context) => ruleOnNeed(context, id, { key: 'y' }), delay);
      fleet.waits.delete(id);
    }
    STEPS.scriptRuns(fleet, host, delay);
    fleet.send(host, 'chat', prompt(true), delay);
    fleet.endWait(host, 'chat');
  },
  /** The person marks it from another host, whose clock is an hour ahead. */
  isMarkedStopped(fleet, host, delay) {
    const mark = (context) =>
      setWorkspaceState({ ...context, now: () => fleet.now + 60 * MINUTE }, host.host, 'stopped');
    fleet.act(
      fleet.hosts.find((other) => other !== host),
      mark,
      delay,
    );
    fleet.stop(host);
  },
  signsOff(fleet, host, delay) {
    try {
      fleet.act(host, publishHealth, delay);
      fleet.act(host, signOffHost, delay, { NEEDS_SESSION: 'job' });
    } catch (error) {
      if (error instanceof Refused) return;
      throw error;
    }
    expect([...fleet.waits.values()].filter((wait) => wait.host === host)).toEqual([]);
    fleet.stop(host);
  },
  losesRemote: (fleet, host) => fleet.cutOff.add(host),
  remoteIsBack: (fleet) => fleet.cutOff.clear(),
};

const step = fc.record({
  host: fc.nat(2),
  does: fc.constantFrom(...Object.keys(STEPS), 'personSettlesAll', 'personSettlesAll', 'remoteIsBack'),
  delay: fc.constantFrom(0, 0, 2 * MINUTE, 7 * MINUTE, 60 * MINUTE),
  pause: fc.constantFrom(1000, 2 * MINUTE, 4 * MINUTE, 6 * MINUTE, 16 * MINUTE),
  /** Whether each running host's `tick` runs afterwards, and how long its record takes. */
  ticks: fc.array(fc.constantFrom(0, 0, 0, 0, 3 * MINUTE, null), { minLength: 3, maxLength: 3 }),
});

const [FOLDER, GIT] = Object.keys(REMOTES);
const on = (host, does, more) => ({ host, does, delay: 0, pause: 1000, ticks: [0, 0, 0], ...more });
const UNTICKED = { pause: 16 * MINUTE, ticks: [0, null, null] };
const UNSEEN = { ...UNTICKED, delay: 60 * MINUTE };
/** Stories that chance seldom tells. */
const EXAMPLES = [
  [2, FOLDER, [on(1, 'questionIsAsked'), on(1, 'turnWithoutPerson'), on(1, 'nothing', { pause: 6 * MINUTE })]],
  [2, GIT, [on(1, 'ask', UNSEEN)]],
  [2, GIT, [on(1, 'signsOff'), on(0, 'losesRemote'), on(1, 'ask', UNSEEN)]],
  [2, FOLDER, [on(1, 'isMarkedStopped'), on(0, 'losesRemote'), on(1, 'ask', UNSEEN)]],
  [2, FOLDER, [on(1, 'isMarkedStopped'), on(1, 'nothing'), on(1, 'ask', UNSEEN)]],
  [2, FOLDER, [on(1, 'scriptRuns'), on(1, 'signsOff'), on(1, 'scriptWaits', UNTICKED)]],
  [2, FOLDER, [on(1, 'questionIsLost'), on(1, 'turnWithoutPerson'), on(1, 'signsOff')]],
];

test('no host says all clear while it cannot look, or while something that it could know of waits', async () => {
  const seen = { calm: 0, calmWithStoppedHost: 0, longWaitUnseen: 0 };
  const story = fc.asyncProperty(
    fc.integer({ min: 2, max: 3 }),
    fc.constantFrom(FOLDER, FOLDER, GIT),
    fc.array(step, { minLength: 6, maxLength: 10 }),
    async (size, remote, steps) => {
      const fleet = new Fleet(size, remote);
      const running = () => fleet.hosts.filter((each) => !fleet.off.has(each));
      try {
        // Each host learns who else uses the remote.
        for (const each of fleet.hosts) fleet.statusOn(each);
        for (const { does, delay, pause, ticks, ...rest } of steps) {
          const host = fleet.hosts[rest.host % size];
          fleet.off.delete(host);
          STEPS[does](fleet, host, delay);
          fleet.pass(pause);
          for (const each of running()) {
            const tick = ticks[fleet.hosts.indexOf(each)];
            if (tick !== null) fleet.act(each, publishHealth, tick);
          }
          fleet.pass(0);
          for (const each of running()) {
            const { allClear, needsYou } = fleet.statusOn(each);
            const mustKnow = [...fleet.waits.values()].some((wait) => !fleet.mayMiss(each, wait));
            expect(allClear && (mustKnow || fleet.cutOff.has(each))).toBe(false);
            seen.calm += Number(allClear);
            seen.calmWithStoppedHost += Number(allClear && fleet.off.size > 0);
            seen.longWaitUnseen += Number(mustKnow && needsYou === 0);
          }
        }
      } finally {
        await Promise.all(fleet.hosts.map((host) => host.remove()));
      }
    },
  );
  await fc.assert(story, { seed: 13, numRuns: 30, examples: EXAMPLES });
  // Otherwise a status that is never calm, a stop that never counts, or a remote that is never late, would pass.
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(10);
});
