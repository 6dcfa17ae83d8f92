import { expect, test } from 'vitest';
import { filesIn, sandbox, until } from '../../support/sandbox';

const FLOW = { session: 's1' };
const keysOf = (box, ...args) => box.json(['board', 'items', ...args]).items.map(({ key }) => key);

test('put keeps about and whose unless given, and every write raises at', () => {
  const box = sandbox();
  const first = box.json(['board', 'put', ' next ', 'lint']);
  expect(first).toEqual({
    key: 'next',
    value: 'lint',
    revision: 1,
    about: '',
    whose: 'both',
    at: expect.any(String),
    by: 'user',
  });
  const second = box.json(['board', 'put', 'next', 'lint', '--about', 'What is next', '--whose', 'flow'], FLOW);
  const third = box.json(['board', 'put', 'next', 'lint', '--as', 'flow']);
  expect(third).toMatchObject({ about: 'What is next', whose: 'flow', by: 'flow' });
  expect(first.at < second.at && second.at < third.at).toBe(true);
  expect(box.json(['board', 'held', 'next'])).toEqual(third);
});

test('a mistyped flag is not stored as a value, unless it follows --', () => {
  const box = sandbox();
  expect(box.ok(['board', 'get', 'todo']).stderr).toContain('is missing');
  for (const action of ['put', 'push']) {
    const slip = box.run(['board', action, 'todo', '--wait']);
    expect([slip.status, slip.stderr]).toEqual([2, expect.stringContaining('--wait is not an option')]);
  }
  expect(keysOf(box)).toEqual([]);
  box.ok(['board', 'put', 'todo', '--', '--wait']);
  expect(box.ok(['board', 'get', 'todo']).stdout).toBe('--wait\n');
});

test('a missing line gives the fallback, nothing, or its exit code', () => {
  const box = sandbox();
  box.ok(['board', 'put', 'Next', '']);
  expect(box.ok(['board', 'get', 'next']).stdout).toBe('');
  expect(box.ok(['board', 'get', 'next', '--or', 'idle']).stdout).toBe('idle\n');
  expect(box.ok(['board', 'get', 'Next', '--or', 'idle']).stdout).toBe('');
  const tries = [
    ['held', 'x'],
    ['move', 'x', 'y'],
    ['pop', 'x'],
    ['pop', 'Next', '--wait', '--timeout', '50ms'],
  ];
  expect(tries.map((args) => box.run(['board', ...args]).status)).toEqual([4, 4, 5, 5]);
});

test.each([
  ['user', {}, FLOW],
  ['flow', FLOW, {}],
])('every write on a line of the %s by the other side is refused', (whose, owner, other) => {
  const box = sandbox();
  box.ok(['board', 'put', 'k', 'v', '--whose', whose], owner);
  const before = filesIn(`${box.store}/board`);
  const writes = [
    'put k w --whose both',
    'push k w',
    'pop k',
    'pop k --wait',
    'drop k',
    'move k j',
    'put k w --as user',
  ];
  for (const write of writes) expect(box.run(['board', ...write.split(' ')], other).status, write).toBe(3);
  expect(filesIn(`${box.store}/board`)).toEqual(before);
});

test('a rewrite or a move keeps the place and the file, and a move never overwrites', () => {
  const box = sandbox();
  for (const key of ['z', 'a', 'm']) box.ok(['board', 'put', key, 'one', '--about', key]);
  const files = Object.keys(filesIn(`${box.store}/board`));
  box.ok(['board', 'put', 'z', 'two']);
  expect(box.json(['board', 'move', 'a', 'b'])).toMatchObject({ key: 'b', value: 'one', about: 'a' });
  expect(box.run(['board', 'move', 'b', 'm']).status).toBe(3);
  expect(Object.keys(filesIn(`${box.store}/board`))).toEqual(files);
  box.ok(['board', 'put', 'a', 'new']);
  expect(keysOf(box)).toEqual(['z', 'b', 'm', 'a']);
  box.ok(['board', 'drop', 'z']);
  expect(box.json(['board', 'put', 'z', 'back']).about).toBe('');
  expect(keysOf(box)).toEqual(['b', 'm', 'a', 'z']);
});

test('keys and board names are any one line of text, and never a path', () => {
  const box = sandbox();
  const keys = ['../up', '日本語 👩‍💻', '__proto__', 'k'.repeat(500)];
  for (const key of keys) box.ok(['board', 'put', key, 'v'], { env: { NEEDS_BOARD: '../Run: 1' } });
  expect([keysOf(box, '--board', '../Run: 1'), keysOf(box)]).toEqual([keys, []]);
  for (const file of Object.keys(filesIn(box.store))) expect(file).toMatch(/^[a-z0-9._/-]+$/);
  expect([' ', 'a\nb'].map((key) => box.run(['board', 'put', key, 'v']).status)).toEqual([2, 2]);
});

test('a value comes from stdin, up to 256 KiB', () => {
  const box = sandbox();
  const put = (input) => box.run(['board', 'put', 'k', '-'], { input }).status;
  const value = '- no\r\n \n1:2\n';
  put(value);
  expect(box.ok(['board', 'get', 'k']).stdout).toBe(value);
  expect([put('x'.repeat(256 * 1024)), put('x'.repeat(256 * 1024 + 1))]).toEqual([0, 2]);
  expect(box.run(['board', 'push', 'k', 'more']).stderr).toContain('256 KiB');
});

test('pop takes each line that was put, then each pushed entry, and can wait', async () => {
  const box = sandbox();
  box.ok(['board', 'put', 'todo', 'one\ntwo']);
  box.ok(['board', 'push', 'todo', '- three\nwith more']);
  const popped = [1, 2, 3].map(() => box.ok(['board', 'pop', 'todo']).stdout);
  expect(popped).toEqual(['one\n', 'two\n', '- three\nwith more\n']);
  const waiting = box.start(['board', 'pop', 'todo', '--wait']);
  box.ok(['board', 'push', 'todo', 'four']);
  expect(await waiting.done).toMatchObject({ status: 0, stdout: 'four\n' });
});

test('watch tells of a put, a move, a drop and a sync', async () => {
  const [box, peer] = [sandbox(), sandbox({ host: 'laptop' })];
  const watch = box.start(['board', 'watch']);
  await until(() => box.ok(['board', 'put', 'ready', 'yes']) && watch.stdout);
  const told = async (text) => JSON.parse(await until(() => watch.stdout.split('\n').find((l) => l.includes(text))));
  box.ok(['board', 'move', 'ready', 'set']);
  expect(await told('movedFrom')).toMatchObject({ key: 'set', movedFrom: 'ready' });
  box.ok(['board', 'drop', 'set']);
  expect((await told('"dropped":true')).key).toBe('set');
  peer.ok(['board', 'put', 'far', 'away']);
  peer.ok(['sync', box.store]);
  expect(await told('away')).toMatchObject({ board: 'main', key: 'far' });
});

test('an unreadable line is named, hides no other, and is not taken for a missing one', () => {
  const box = sandbox();
  box.ok(['board', 'put', 'bad', 'v']);
  const [file] = Object.keys(filesIn(`${box.store}/board`));
  box.ok(['board', 'put', 'good', 'v']);
  box.write(`${box.store}/board/${file}`, 'key: [');
  expect(box.json(['board', 'items'])).toMatchObject({
    items: [{ key: 'good' }],
    unreadable: [{ file: `board/${file}` }],
  });
  expect(box.run(['board', 'get', 'bad', '--or', 'none']).status).toBe(1);
});
