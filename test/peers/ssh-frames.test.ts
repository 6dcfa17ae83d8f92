import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addNeed } from '../../src/app/needs/add';
import { ruleOnNeed } from '../../src/app/needs/rule';
import { checkStore } from '../../src/app/upkeep/check';
import { NeedsError } from '../../src/domain/errors';
import { Client } from '../../src/peers/ssh/client';
import { encodeFrame, GREETING } from '../../src/peers/ssh/frames';
import { Server } from '../../src/peers/ssh/server';
import { Incoming } from '../../src/peers/ssh/ssh';
import { hashOf } from '../../src/store/sync/inventory';
import { generate } from '../bench/generate';
import { recordsIn } from '../support/records';
import { replica } from '../support/replica';
import { anAsk, filesIn, sandbox } from '../support/sandbox';

function endOf({ person: { store, env } }) {
  return { store, env, beginMerge: () => ({ onStep() {} }), onChange() {} };
}

/** Syncs two stores in this process. The line carries `limit` bytes, both ways together, and is then cut. */
function sync(near, far, limit = Number.POSITIVE_INFINITY) {
  const [up, down] = [[GREETING], [GREETING]];
  const line = { bytes: 0, isDone: false, sent: [] };
  const carry = (chunk) => {
    const part = chunk.subarray(0, Math.min(chunk.length, limit - line.bytes));
    line.bytes += part.length;
    return part;
  };
  const server = new Server(endOf(far), (bytes) => down.push(bytes));
  const incoming = new Incoming('far');
  const talk = new Client('ssh://far', endOf(near), (...frame) => up.push(encodeFrame(...frame))).start({});
  talk.next();
  while (!line.isDone && up.length + down.length > 0) {
    line.sent.push(...up);
    for (const chunk of up.splice(0)) server.receive(carry(chunk));
    for (const chunk of down.splice(0)) incoming.push(carry(chunk));
    for (let frame = incoming.next(); frame; frame = incoming.next()) line.isDone = talk.next(frame).done;
  }
  return line;
}

/** Two stores, each with an ask that is ruled, and a way back to that moment. */
function twoStores() {
  const box = sandbox();
  const [near, far] = ['near', 'far'].map((host) => replica(box, host));
  for (const each of [near, far]) {
    addNeed(each.agent, anAsk({ title: `On ${each.host}?` }));
    const id = fs.readdirSync(join(each.dir, 'needs'))[0].replace('.yaml', '');
    ruleOnNeed(each.person, id, { key: 'y' });
  }
  const before = [near, far].map(({ dir }) => recordsIn(dir));
  const reset = () => {
    for (const [at, { dir }] of [near, far].entries())
      for (const file of Object.keys(recordsIn(dir))) if (!(file in before[at])) fs.rmSync(join(dir, file));
  };
  return { box, near, far, before, reset, all: { ...before[0], ...before[1] } };
}

test('a line that is cut at any byte leaves whole records, no need without its ruling, and a sync that goes on', () => {
  const { near, far, before, reset, all } = twoStores();
  const { bytes } = sync(near, far);
  const outcomes = new Set();
  for (let limit = 0; limit < bytes; limit += Number(process.env.STRIDE ?? 37)) {
    reset();
    expect(sync(near, far, limit).isDone).toBe(false);
    const held = [near, far].map(({ dir }) => recordsIn(dir));
    for (const [at, records] of held.entries()) {
      expect(records).toMatchObject(before[at]);
      expect(all).toMatchObject(records);
      const count = (folder) => Object.keys(records).filter((file) => file.startsWith(folder)).length;
      expect(count('rulings/')).toBeGreaterThanOrEqual(count('needs/'));
    }
    const outcome = JSON.stringify(held.map(Object.keys));
    if (outcomes.has(outcome)) continue;
    outcomes.add(outcome);
    expect(sync(near, far).isDone).toBe(true);
    expect([recordsIn(near.dir), recordsIn(far.dir)]).toEqual([all, all]);
  }
  expect(outcomes.size).toBeGreaterThan(1);
});

test('whatever frames arrive, the serving end writes only valid records, and only in its store', () => {
  const { box, near, far, reset, all } = twoStores();
  const { sent } = sync(near, far);
  const names = Object.keys(all);
  const odd = [
    '../near/x.yaml',
    `../${names[0]}`,
    `${far.dir}/${names[0]}`,
    `${names[0]}\n`,
    'store.json',
    'locks/top',
  ];
  const file = fc.constantFrom(...names, ...odd, 'board/../0123456789abcdef.yaml', 'events/far/1.jsonl', '', '\0');
  const body = fc.oneof(fc.constantFrom(...Object.values(all)), fc.string()).map((text) => Buffer.from(text));
  const flipped = fc.tuple(fc.constantFrom(...sent), fc.nat(), fc.nat(255)).map(([frame, at, byte]) => {
    const copy = Buffer.from(frame);
    copy[at % copy.length] = byte;
    return copy;
  });
  const sound = fc.oneof(
    fc.constantFrom(...sent.slice(2)),
    fc.tuple(file, body).map(([file, body]) => encodeFrame({ type: 'record', file, hash: hashOf(file, body) }, body)),
    fc.array(file).map((files) => encodeFrame({ type: 'want', files })),
  );
  const garbled = fc.oneof(flipped, fc.uint8Array().map(Buffer.from), fc.jsonValue().map(encodeFrame));
  const frames = fc.array(fc.oneof({ arbitrary: sound, weight: 8 }, garbled), { maxLength: 12, size: 'max' });
  const outside = () =>
    Object.entries(filesIn(box.home)).filter(([path]) => !/^(far\/(needs|rulings)|\.cache)/.test(path));
  reset();
  const untouched = outside();
  const seen = { refused: 0, written: 0 };
  const property = fc.property(frames, (chunks) => {
    reset();
    const incoming = new Incoming('far');
    incoming.push(GREETING);
    const server = new Server(endOf(far), (bytes) => incoming.push(bytes));
    try {
      for (const chunk of [...sent.slice(0, 2), ...chunks, encodeFrame({ type: 'merge' })]) server.receive(chunk);
    } catch (error) {
      expect(error).toBeInstanceOf(NeedsError);
      seen.refused++;
    }
    for (let frame = incoming.next(); frame; frame = incoming.next())
      if (frame.type === 'record') expect(String(frame.body)).toBe(all[frame.file]);
    expect(all).toMatchObject(recordsIn(far.dir));
    expect(outside()).toEqual(untouched);
    if (Object.keys(recordsIn(far.dir)).length > 2) seen.written++;
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 15), numRuns: Number(process.env.RUNS ?? 300) });
  expect(Math.min(seen.refused, seen.written)).toBeGreaterThan(20);
});

test('a frame that claims more than the limit is refused before its bytes come', () => {
  const server = new Server(endOf(replica(sandbox(), 'far')), () => {});
  const claim = Buffer.from([0, 0, 0, 2, 0x10, 0, 0, 0]);
  expect(() => server.receive(Buffer.concat([GREETING, claim]))).toThrow('over the size limit');
});

test('a folder of the store that is a link is neither read nor written', () => {
  const { box, near, far } = twoStores();
  const { sent } = sync(near, far, 0);
  fs.renameSync(join(far.dir, 'needs'), join(box.home, 'elsewhere'));
  fs.symlinkSync(join(box.home, 'elsewhere'), join(far.dir, 'needs'));
  const kept = filesIn(join(box.home, 'elsewhere'));
  const [file, text] = Object.entries(recordsIn(near.dir))[0];
  const body = Buffer.from(text);
  const wanted = [encodeFrame({ type: 'want', files: [`needs/${Object.keys(kept)[0]}`] })];
  const put = [encodeFrame({ type: 'record', file, hash: hashOf(file, body) }, body), encodeFrame({ type: 'merge' })];
  for (const frames of [wanted, put])
    expect(() => new Server(endOf(far), () => {}).receive(Buffer.concat([...sent, ...frames]))).toThrow('a link');
  expect(filesIn(join(box.home, 'elsewhere'))).toEqual(kept);
});

test('a large store is copied whole, and then costs the bytes of what differs', () => {
  const { near, far } = twoStores();
  // On an earlier day, as a change also costs a list of its own day's records.
  generate(far.agent, 300, 30, Date.now() - 2 * 86_400_000);
  sync(near, far);
  expect(recordsIn(near.dir)).toEqual(recordsIn(far.dir));
  expect(checkStore(near.person).defects).toEqual([]);
  expect(sync(near, far).bytes).toBeLessThan(500);
  addNeed(far.agent, anAsk({ title: 'One more?' }));
  expect(sync(near, far).bytes).toBeLessThan(6000);
  expect(recordsIn(near.dir)).toEqual(recordsIn(far.dir));
});
