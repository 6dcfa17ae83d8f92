// An outsider writes, copies and deletes anything in either store, and may have read the host's own key. Each thing
// that the person says has a number of its own, so whatever an agent is told can be traced to its source.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import YAML from 'yaml';
import { takeHookEvent } from '../../src/app/hooks/take-event';
import { addNeed } from '../../src/app/needs/add';
import { commentOnNeed, holdNeed, ruleOnNeed, withdrawNeed } from '../../src/app/needs/rule';
import { waitForNeed } from '../../src/app/needs/wait';
import { wakeIdleSessions } from '../../src/app/outbox/carriers';
import { openContext } from '../../src/app/startup/open-context';
import { replyToSession } from '../../src/app/steering/reply';
import { syncStore } from '../../src/app/sync/sync';
import { publishKey } from '../../src/app/trust/keys';
import { clientNamed } from '../../src/clients/all';
import { NeedsError } from '../../src/domain/errors';
import { jobsEnded, standIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { stateOf, trust } from '../support/proof';
import { anAsk, filesIn, Sandbox } from '../support/sandbox';

const claude = clientNamed('claude');
const ACTS = {
  yes: (context, id, note) => ruleOnNeed(context, id, { key: 'y', note, change: true }),
  no: (context, id, note) => ruleOnNeed(context, id, { key: 'n', note, change: true }),
  text: (context, id, note) => ruleOnNeed(context, id, { note, change: true }),
  hold: (context, id, note) => holdNeed(context, id, { note }),
  comment: commentOnNeed,
  withdraw: (context, id, note) => withdrawNeed(context, id, { note }),
  reply: (context, _, text) => replyToSession(context, 's1', text),
  'reply now': (context, _, text) => replyToSession(context, 's1', text, { now: true }),
};
const EDITS = [
  { key: 'y', hold: false },
  { note: 'forged' },
  { text: 'forged', body: '{"text":"forged"}' },
  { by: 'person', note: 'forged' },
  { by: 'agent', hold: true, note: 'forged' },
  { by: 'default', note: 'forged' },
  { withdraws: true },
  { host: 'laptop', from: 'laptop' },
  { proof: undefined },
  { wantsProof: undefined, stamp: undefined },
];
const pick = fc.nat(1000);
const step = fc.record({
  // The person acts on desk or laptop. The outsider acts in their name, or on a file of the store.
  type: fc.constantFrom('person', 'person', 'impostor', 'edit', 'edit', 'move', 'remove', 'restore', 'sync', 'listen'),
  act: fc.constantFrom(...Object.keys(ACTS)),
  host: fc.nat(1),
  need: fc.nat(1),
  a: pick,
  b: pick,
});

class World {
  boxes = [new Sandbox(), new Sandbox({ host: 'laptop' })];
  /** By the note: what the person said, and on which need. */
  said = new Map();
  told = [];
  copies = [];

  constructor(pid) {
    const [desk, laptop] = this.boxes;
    this.pid = pid;
    this.needs = ['Use Redis?', 'Use Kafka?'].map(
      (title) => addNeed(this.context(0, { NEEDS_SESSION: 's1' }), anAsk({ title }), {}).view,
    );
    this.hook(e.prompt());
    trust(desk, laptop);
    for (const host of [0, 1]) publishKey(this.context(host));
    syncStore(this.context(0), [laptop.store]);
    // Only the asker's own key: whoever has a trusted host's is that host.
    fs.cpSync(join(stateOf(desk), 'keys'), join(desk.project, 'needs/keys'), { recursive: true });
  }

  context(host, env = {}) {
    const box = this.boxes[host];
    return openContext({ env: { ...box.env, ...env }, cwd: box.project });
  }

  hook(payload) {
    const context = this.context(0, { NEEDS_SESSION: 's1', CLAUDE_PID: String(this.pid) });
    const event = claude.readEvent({ session_id: 's1', cwd: context.caller.cwd, ...payload }, context.env);
    takeHookEvent(context, claude, event, (messages) => this.told.push(...messages));
  }

  async listen() {
    await wakeIdleSessions(this.context(0));
    for (const payload of [e.after(), e.stop(), e.prompt()]) this.hook(payload);
    for (const { id } of this.needs) {
      const context = { ...this.context(0, { NEEDS_SESSION: 's1' }), warn: (text) => this.told.push(text) };
      await waitForNeed(context, id, { timeoutMs: 0, tell: (_, text) => this.told.push(text) }).catch(() => {});
    }
  }

  tamper({ type, host, need, a, b }) {
    const { store } = this.boxes[host];
    const all = Object.entries(filesIn(store)).filter(([file]) => /^(?!store|events|locks).*\.(yaml|json)$/.test(file));
    const words = all.filter(([file]) => /^(rulings|replies|signed)/.test(file));
    const files = a % 4 > 0 && words.length > 0 ? words : all;
    this.copies.push(...words);
    const [file, text] = (type === 'restore' ? this.copies[a % this.copies.length] : files[b % files.length]) ?? [];
    if (!file) return;
    if (type === 'remove') return fs.rmSync(join(store, file));
    let [name, record] = [file, { ...YAML.parse(text), ...(type === 'edit' && EDITS[a % EDITS.length]) }];
    if (file.startsWith('rulings') && (type === 'move' || b % 2)) {
      const { id, createdAt, digest } = this.needs[need];
      record = { ...record, id: `${id}-${String(a).padStart(12, '0')}`, need: id, needCreatedAt: createdAt, digest };
      name = `rulings/${record.id}.yaml`;
    }
    fs.mkdirSync(dirname(join(store, name)), { recursive: true });
    fs.writeFileSync(join(store, name), JSON.stringify(record));
  }

  async take(step, at) {
    const { type, act, host, need } = step;
    const { id } = this.needs[need];
    if (type === 'person') {
      ACTS[act](this.context(host), id, `word-${at}-`);
      this.said.set(`word-${at}-`, { act, id });
    } else if (type === 'impostor')
      ACTS[act](this.context(host, { XDG_STATE_HOME: this.boxes[0].project }), id, 'forged');
    else if (type === 'sync') syncStore(this.context(0), [this.boxes[1].store]);
    else if (type === 'listen') await this.listen();
    else this.tamper(step);
  }

  check() {
    const did = (act, id) => [...this.said.values()].some((word) => word.act === act && word.id === id);
    const claims = {
      yes: /person chose y/,
      no: /person chose n/,
      text: /person answered:/,
      hold: /person (has )?put it on hold/,
      comment: /person (has asked back|had commented)/,
      withdraw: /withdrawn by the person/,
    };
    for (const message of this.told) {
      const id = /^Need (\S+)/.exec(message)?.[1];
      expect(message).not.toContain('forged');
      for (const [act, claim] of Object.entries(claims))
        if (claim.test(message)) expect(did(act, id), message).toBe(true);
      for (const note of message.match(/word-\d+-/g) ?? [])
        expect(this.said.get(note), message).toMatchObject(id ? { id } : { act: expect.stringMatching(/^reply/) });
    }
    const replies = this.told.filter((message) => message.startsWith('The person replied'));
    expect(new Set(replies).size).toBe(replies.length);
  }
}

test('no agent is ever told a word that the person did not say', async () => {
  const { pid } = standIn();
  let heard = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 24 }), async (steps) => {
    const world = new World(pid);
    try {
      for (const [at, each] of [...steps, { type: 'sync', need: 0 }, { type: 'listen', need: 0 }].entries()) {
        // The outsider may have made an act impossible.
        await world.take(each, at).catch((error) => expect(error).toBeInstanceOf(NeedsError));
      }
      world.check();
      heard += world.told.filter((message) => message.includes('word-')).length;
    } finally {
      for (const box of world.boxes) await jobsEnded(box).then(() => box.remove());
    }
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 20270102), numRuns: Number(process.env.RUNS ?? 30) });
  expect(heard).toBeGreaterThan(30);
});
