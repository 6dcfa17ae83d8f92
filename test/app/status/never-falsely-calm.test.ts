import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordEvent } from '../../../src/app/hooks/record-event';
import { addNeed } from '../../../src/app/needs/add';
import { ruleOnNeed } from '../../../src/app/needs/rule';
import { openContext } from '../../../src/app/startup/open-context';
import { fleetStatus, publishHealth } from '../../../src/app/status/status';
import { anAsk, filesIn, Sandbox } from '../../support/sandbox';

const MINUTE = 60_000;
const CARRIED = /^(needs|rulings|sessions|hosts)\//;

/** Hosts on one simulated clock, and a carrier that takes each version of each file when it pleases. */
class Fleet {
  now = Date.now();
  inTransit = [];
  /** What waits, and since when. */
  waits = new Map();
  sent = new Map();
  delivered = new Map();

  constructor(size) {
    this.hosts = Array.from({ length: size }, (_, at) => new Sandbox({ host: `host${at}` }));
    for (const host of this.hosts) this.act(host, publishHealth, 0);
    this.pass(0);
  }

  contextOf(host, env) {
    return { ...openContext({ env: { ...host.env, ...env }, cwd: host.project }), now: () => this.now };
  }

  act(host, work, delay, env) {
    this.now += 1;
    const result = work(this.contextOf(host, env));
    for (const [file, text] of Object.entries(filesIn(host.store))) {
      if (!CARRIED.test(file) || this.sent.get(`${host.host} ${file}`) === text) continue;
      this.sent.set(`${host.host} ${file}`, text);
      const others = this.hosts.filter((other) => other !== host);
      this.inTransit.push(
        ...others.map((to, at) => ({ to, file, text, at: this.now, due: this.now + delay * (at + 1) })),
      );
    }
    return result;
  }

  pass(time) {
    this.now += time;
    for (const { to, file, text, at } of this.inTransit.filter(({ due }) => due <= this.now)) {
      const key = `${to.host} ${file}`;
      // A sync tool never puts an older version over a newer one.
      if (this.delivered.get(key) > at) continue;
      fs.mkdirSync(dirname(join(to.store, file)), { recursive: true });
      fs.writeFileSync(join(to.store, file), text);
      this.delivered.set(key, at);
      this.sent.set(key, text);
    }
    this.inTransit = this.inTransit.filter(({ due }) => due > this.now);
  }

  report(host, sessionId, state, delay) {
    const sender = { sessionId, agent: 'other', pid: process.pid };
    this.act(host, (context) => recordEvent(context, sender, { type: 'report', state, text: 'Go on?' }), delay);
    const key = `${host.host} ${sessionId}`;
    if (state !== 'waiting') this.waits.delete(key);
    else if (!this.waits.has(key)) this.waits.set(key, this.now);
  }

  ask(host, delay) {
    const ask = anAsk({ title: `Keep ${this.now} sessions in Redis?` });
    const { view } = this.act(host, (context) => addNeed(context, ask), delay, { NEEDS_SESSION: 'asker' });
    this.waits.set(view.id, this.now);
  }

  settle(host, delay) {
    for (const { id } of fleetStatus(this.contextOf(host)).needs) {
      this.act(host, (context) => ruleOnNeed(context, id, { key: 'y' }), delay);
      this.waits.delete(id);
    }
    for (const sessionId of ['a', 'b']) this.report(host, sessionId, 'running', delay);
  }
}

const step = fc.record({
  host: fc.nat(2),
  does: fc.constantFrom('ask', 'waiting', 'running', 'settle', 'settle', 'nothing', 'nothing'),
  sessionId: fc.constantFrom('a', 'b'),
  delay: fc.constantFrom(0, 0, 2 * MINUTE, 7 * MINUTE, 60 * MINUTE),
  pause: fc.constantFrom(1000, 2 * MINUTE, 4 * MINUTE, 6 * MINUTE),
  /** Whether each host's `tick` runs afterwards, and how long its record takes. */
  ticks: fc.array(fc.constantFrom(0, 0, 0, 0, 3 * MINUTE, null), { minLength: 3, maxLength: 3 }),
});

test('no host says all clear while something has waited anywhere for over 5 minutes', async () => {
  const seen = { calm: 0, longWaitUnseen: 0 };
  const story = fc.asyncProperty(
    fc.integer({ min: 2, max: 3 }),
    fc.array(step, { minLength: 6, maxLength: 10 }),
    async (size, steps) => {
      const fleet = new Fleet(size);
      try {
        for (const { does, sessionId, delay, pause, ticks, ...rest } of steps) {
          const host = fleet.hosts[rest.host % size];
          if (does === 'ask') fleet.ask(host, delay);
          if (does === 'waiting' || does === 'running') fleet.report(host, sessionId, does, delay);
          if (does === 'settle') fleet.settle(host, delay);
          fleet.pass(pause);
          for (const [at, each] of fleet.hosts.entries())
            if (ticks[at] !== null) fleet.act(each, publishHealth, ticks[at]);
          fleet.pass(0);
          const hasLongWait = [...fleet.waits.values()].some((since) => fleet.now - since > 5 * MINUTE);
          for (const each of fleet.hosts) {
            const { allClear, needsYou } = fleetStatus(fleet.contextOf(each));
            expect(allClear && hasLongWait).toBe(false);
            seen.calm += Number(allClear);
            seen.longWaitUnseen += Number(hasLongWait && needsYou === 0);
          }
        }
      } finally {
        await Promise.all(fleet.hosts.map((host) => host.remove()));
      }
    },
  );
  await fc.assert(story, { seed: 13, numRuns: 30 });
  // Otherwise a status that is never calm, or a carrier that is never late, would pass.
  expect(seen.calm).toBeGreaterThan(20);
  expect(seen.longWaitUnseen).toBeGreaterThan(20);
});
