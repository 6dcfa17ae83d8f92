// An entry keeps its identity through rewordings, moves and merges.
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { leaseEntry } from '../../src/app/board/pop';
import { everyBoard, openBoard } from '../../src/app/board/read';
import { performCall } from '../../src/app/operations/table';
import { syncStore } from '../../src/app/sync/sync';
import { contextOf } from '../faces/hook/agent';
import { sandbox } from '../support/sandbox';

function hostWith(host, key = 'todo', box = sandbox({ host })) {
  mkdirSync(box.store, { recursive: true });
  const call = (operation, input) =>
    performCall(contextOf(box), { operation, input: { board: 'main', key, ...input } });
  const entries = () => everyBoard(contextOf(box)).rows.find((row) => row.key === key)?.entries ?? [];
  return {
    box,
    call,
    entries,
    texts: () => entries().map(({ text }) => text),
    board: (action, value) => call('board.request', { action, value }),
    entry: (action, more) => call('board.entry', { action, ...more }),
    syncWith: (other) => syncStore(contextOf(box), [other.box.store]),
  };
}

const FILL = {
  put: (host, texts) => host.board('put', texts.join('\n')),
  pushed: (host, texts) => texts.map((text) => host.board('push', text)),
};

test.each(['put', 'pushed'])('of entries that were %s, a popped one is gone, and its twin is left alone', (way) => {
  const desk = hostWith('desk');
  FILL[way](desk, ['Run the tests', 'Tag it', 'Run the tests']);
  const [{ id }] = desk.entries();
  desk.board('pop');
  expect(desk.entry('remove', { id })).toEqual({ id, isGone: true });
  expect(() => desk.entry('change', { id, text: 'Run them twice' })).toThrow('an agent may have taken it');
  expect(desk.texts()).toEqual(['Tag it', 'Run the tests']);
});

test.each(['put', 'pushed'])('one that was %s, and reworded while another host popped it, is a conflict', (way) => {
  const [desk, laptop] = [hostWith('desk'), hostWith('laptop')];
  FILL[way](desk, ['Fix it', 'Tag it']);
  desk.syncWith(laptop);
  desk.board('pop');
  laptop.entry('change', { id: laptop.entries()[0].id, text: 'Fix it well' });
  expect(desk.syncWith(laptop).conflicts).toHaveLength(1);
  expect([desk.texts(), laptop.texts()]).toEqual([['Tag it'], ['Tag it']]);
});

test('an entry that is being handed over cannot be reworded, and leaves though it was moved', () => {
  const desk = hostWith('desk');
  desk.board('put', 'a\nb');
  const [{ id }] = desk.entries();
  const lease = leaseEntry(openBoard(contextOf(desk.box)), 'todo');
  expect(() => desk.entry('change', { id, text: 'A' })).toThrow('An agent is taking that entry');
  desk.entry('move', { id });
  lease.settle(true);
  expect(desk.texts()).toEqual(['b']);
});

test('each change can be repeated, and none replaces a text that was not read', () => {
  const desk = hostWith('desk');
  desk.board('put', 'a\n\nb\nc');
  const [a, b, c] = desk.entries().map(({ id }) => id);
  const changes = [
    ['add', { text: 'd', before: a, once: 'x' }],
    ['change', { id: b, text: 'B', base: 'b' }],
    ['move', { id: c, before: b }],
    ['remove', { id: a, base: 'a' }],
  ];
  for (const change of changes.flatMap((each) => [each, each])) desk.entry(...change);
  expect(desk.board('get').value).toBe('d\n\nc\nB');
  expect(() => desk.entry('change', { id: b, text: 'mine', base: 'b' })).toThrow('reworded since');
  expect(() => desk.entry('remove', { id: b, base: 'b' })).toThrow('reworded since');
});

test('the entries of a line that was edited by hand can be changed and popped', () => {
  const desk = hostWith('desk');
  desk.board('put', 'a');
  const [file] = readdirSync(join(desk.box.store, 'board/main'));
  desk.box.editRecord(`board/main/${file}`, (line) => Object.assign(line, { value: 'x\r\ny\r\nz' }));
  const [, { id }] = desk.entries();
  expect(desk.board('pop').entry).toBe('x');
  desk.entry('change', { id, text: 'Y' });
  expect(desk.texts()).toEqual(['Y', 'z']);
});

test('the undo of a drop puts its entries back once, and joins no two values', () => {
  const desk = hostWith('desk');
  const dropped = () => desk.board('put', 'a\nb') && desk.call('board.change', { action: 'drop' });
  const first = dropped();
  desk.board('push', 'c');
  for (const undo of [first, first]) desk.call('board.undo', undo);
  expect(desk.texts()).toEqual(['a', 'b', 'c']);
  const second = dropped();
  desk.board('put', 'new');
  desk.call('board.undo', second);
  expect(desk.texts()).toEqual(['a', 'b', 'new']);
  const third = desk.board('put', 'old') && desk.call('board.change', { action: 'drop' });
  desk.board('put', 'new');
  expect(() => desk.call('board.undo', third)).toThrow('has a new value by now. It was: old');
});

test('whatever two hosts do between syncs, they agree, and have just the entries that nobody took or removed', () => {
  const boxes = ['desk', 'laptop'].map((host) => sandbox({ host }));
  const kinds = fc.constantFrom('add', 'change', 'remove', 'move', 'pop', 'sync');
  const steps = fc.array(fc.tuple(kinds, fc.nat(1), fc.nat(9), fc.nat(9)), { minLength: 6, maxLength: 14 });
  let [runs, conflicts] = [0, 0];
  const property = fc.property(steps, (story) => {
    const hosts = boxes.map((box) => hostWith(box.host, `todo ${runs}`, box));
    const [desk, laptop] = hosts;
    runs++;
    // An entry's first word stays through every rewording.
    const nameOf = (text) => text.split(' ')[0];
    const left = new Set(['p0', 'p1', 'p2', 'p3']);
    desk.board('put', [...left].join('\n'));
    desk.syncWith(laptop);
    for (const [at, [kind, side, first, second]] of story.entries()) {
      const host = hosts[side];
      const entries = host.entries();
      const [{ id, text } = {}, before] = [entries[first % entries.length], entries[second]?.id];
      if (kind === 'sync') conflicts += desk.syncWith(laptop).conflicts.length;
      else if (kind === 'add') host.entry('add', { text: `n${at}`, before });
      else if (!id) continue;
      else if (kind === 'pop') left.delete(nameOf(host.board('pop').entry));
      else if (kind === 'remove') host.entry('remove', { id });
      else host.entry(kind, kind === 'move' ? { id, before } : { id, text: `${nameOf(text)} ${at}` });
      if (kind === 'add') left.add(`n${at}`);
      if (kind === 'remove') left.delete(nameOf(text));
    }
    conflicts += desk.syncWith(laptop).conflicts.length;
    expect(laptop.entries()).toEqual(desk.entries());
    expect(desk.texts().map(nameOf).sort()).toEqual([...left].sort());
  });
  fc.assert(property, { seed: 7, numRuns: 40 });
  expect(conflicts).toBeGreaterThan(0);
});

test('a value keeps what was pushed while it was edited, and is neither saved nor dropped while it is being handed over', () => {
  const desk = hostWith('desk');
  const save = (value, base) => desk.call('board.change', { action: 'put', value, base });
  desk.board('put', 'a');
  desk.board('push', 'b');
  const undo = save('A', 'a');
  expect(desk.texts()).toEqual(['A', 'b']);
  expect(() => save('mine', 'a')).toThrow('has changed since you began');
  desk.call('board.undo', undo);
  const lease = leaseEntry(openBoard(contextOf(desk.box)), 'todo');
  for (const write of [() => save('A', 'a'), () => desk.call('board.change', { action: 'drop' })])
    expect(write).toThrow('An agent is taking');
  lease.settle(true);
  expect(desk.texts()).toEqual(['b']);
});

test('a removed entry goes back to the top once those above it are popped, and not into a line that was put anew', () => {
  const desk = hostWith('desk');
  const remove = () => {
    const [{ id, text }] = desk.entries();
    const { wasBefore, putAt } = desk.entry('remove', { id });
    return () => desk.entry('add', { text, before: wasBefore, ifPutAt: putAt });
  };
  desk.board('put', 'a\nb\nc');
  const first = remove();
  desk.board('pop');
  first();
  expect(desk.texts()).toEqual(['a', 'c']);
  const second = remove();
  desk.board('put', 'fresh');
  expect(second).toThrow('written anew');
});
