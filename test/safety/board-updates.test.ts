import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { performCall } from '../../src/app/operations/table';
import { contextOf } from '../faces/hook/agent';
import { sandbox } from '../support/sandbox';

const on = (box) => (action, more) =>
  performCall(contextOf(box), { operation: 'board.request', input: { action, key: 'todo', ...more } });

function hosts(...names) {
  const boxes = names.map((host) => sandbox({ host }));
  for (const { store } of boxes) mkdirSync(store);
  return [() => boxes[0].ok(['sync', ...boxes.slice(1).map(({ store }) => store)]).stdout, ...boxes];
}

test.each([
  ['put', 'todo', 'x'],
  ['drop', 'todo'],
  ['move', 'todo', 'later'],
])('%s is refused on a line that has changed', (...args) => {
  const box = sandbox();
  const { revision } = on(box)('put', { value: 'a' });
  const pushed = on(box)('push', { value: 'b' });
  const run = (seen) => box.run(['board', ...args, '--if-revision', String(seen)]).status;
  expect([run(revision), run(0), on(box)('get').value]).toEqual([3, 3, 'a\nb']);
  expect(run(pushed.revision)).toBe(0);
});

test('a key never has the same revision twice: through merges, drops and moves', () => {
  const [sync, desk, laptop] = hosts('desk', 'laptop');
  const seen = [];
  const note = () => seen.push(on(desk)('held').revision);
  on(desk)('put', { value: 'a' });
  sync();
  on(laptop)('push', { value: 'b' });
  on(desk)('push', { value: 'c' });
  note();
  sync();
  note();
  for (const [action, more] of [['drop'], ['move', { to: 'later' }]]) {
    on(desk)(action, more);
    on(desk)('put', { value: 'new' });
    note();
  }
  expect(seen).toEqual([...new Set(seen)].sort((a, b) => a - b));
});

test.each(['put', 'push'])('an entry that was %s, and popped on three hosts, is a conflict', (action) => {
  const [sync, ...boxes] = hosts('desk', 'laptop', 'gpu');
  on(boxes[0])(action, { value: 'Fix it' });
  sync();
  for (const box of boxes) box.ok(['board', 'pop', 'todo'], { session: `s-${box.host}` });
  expect(sync()).toContain('two hosts took one entry');
  const { stdout } = boxes[0].ok(['conflicts']);
  for (const words of ['"Fix it"', ...boxes.map(({ host }) => `s-${host} on ${host}`)]) expect(stdout).toContain(words);
});

test('pops in turn are no conflict, and a line can name the host that may pop it', () => {
  const [sync, desk, laptop] = hosts('desk', 'laptop');
  desk.ok(['board', 'put', 'todo', 'a\nb\nc', '--pop-on', 'laptop']);
  sync();
  expect([desk, laptop].map((box) => box.run(['board', 'pop', 'todo']).status)).toEqual([3, 0]);
  sync();
  desk.ok(['board', 'push', 'todo', 'd', '--pop-on', '']);
  expect(on(desk)('pop').entry).toBe('b');
  expect(sync()).not.toContain('Conflict');
});
