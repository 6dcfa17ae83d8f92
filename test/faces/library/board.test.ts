import { expect, test } from 'vitest';
import { ROOT, sandbox, until } from '../../support/sandbox';

let scripts = 0;

/** Runs `body` in a process of its own, with `board` open. What it returns is the process's JSON. */
function startScript(box, body, options = {}) {
  const script = box.write(
    `script-${scripts++}.cjs`,
    `const { openStore, Refused } = require(${JSON.stringify(`${ROOT}dist/index.js`)});
const board = openStore().board();
(async () => { ${body} })().then((result) => console.log(JSON.stringify(result ?? null)));`,
  );
  return box.start([], { script, ...options });
}

test("a write on the other side's line throws Refused, and what is returned is a copy", async () => {
  const box = sandbox();
  box.ok(['board', 'put', 'goal', 'ship', '--whose', 'user']);
  const body = `
    const refused = ['put', 'push', 'moves', 'pop', 'drop'].filter((write) => {
      try { board[write]('goal', 'x'); } catch (error) { return error instanceof Refused; }
    });
    for (const item of [board.held('goal'), board.items()[0], board.put('own', 'v')]) item.value = 'changed';
    const missing = [board.held('x'), board.get('x'), board.get('x', 'or'), board.pop('x'), board.drop('x')];
    return [refused.length, board.items().map(({ value }) => value), missing];`;
  const { json } = await startScript(box, body, { session: 's1' }).done;
  expect(json).toEqual([5, ['ship', 'v'], [null, '', 'or', null, false]]);
});

test('a watcher hears its own process and another, beside one that throws', async () => {
  const box = sandbox();
  const watching = startScript(
    box,
    `const heard = [];
    const stops = [board.watch((movement) => { movement.value = 'changed'; throw new Error('broken watcher'); })];
    await new Promise((done) => {
      stops.push(board.watch(({ key, value }) => { heard.push(value); if (key === 'far') done(); }));
      for (const value of ['one', 'one', 'two']) board.put('near', value);
    });
    for (const stop of stops) stop();
    board.put('near', 'unheard');
    return heard;`,
  );
  await until(() => box.ok(['board', 'get', 'near']).stdout === 'two\n');
  box.ok(['board', 'put', 'far', 'three']);
  const { status, json, stderr } = await watching.done;
  expect([status, json, stderr]).toEqual([
    0,
    ['one', 'one', 'two', 'three'],
    expect.stringContaining('broken watcher'),
  ]);
});

test('items never shows half of a move', async () => {
  const box = sandbox();
  box.ok(['board', 'put', 'k0', 'v']);
  const reader = startScript(
    box,
    `const counts = new Set();
    board.put('go', 'v');
    for (let items = []; items[0]?.key !== 'k40'; counts.add(items.length)) items = board.items();
    return [...counts];`,
  );
  const mover = startScript(
    box,
    `await board.pop('go', { wait: true }); for (let n = 0; n < 40; n++) board.moves('k' + n, 'k' + (n + 1));`,
  );
  expect([(await mover.done).status, (await reader.done).json]).toEqual([0, [2]]);
});

test('a flow handles each entry once while another process and a synced store add to todo', async () => {
  const [desk, laptop] = [sandbox(), sandbox({ host: 'laptop' })];
  laptop.ok(['board', 'put', 'host', 'laptop']);
  const entries = (name) => Array.from({ length: 30 }, (_, n) => `${name} ${n}`);
  const push = (box, name) =>
    startScript(
      box,
      `for (const entry of ${JSON.stringify(entries(name))}) {
        board.push('todo', entry);
        await new Promise((wake) => setTimeout(wake, 40));
      }`,
    ).done;
  const flow = startScript(
    desk,
    `const handled = [];
    for (let entry; (entry = await board.pop('todo', { wait: true })) !== 'end'; ) handled.push(entry);
    return handled;`,
    { session: 's1' },
  );
  let isPushed = false;
  Promise.all([push(desk, 'near'), push(laptop, 'far')]).then(() => {
    isPushed = true;
  });
  while (!isPushed) expect((await desk.start(['sync', laptop.store]).done).stderr).toBe('');
  desk.ok(['sync', laptop.store]);
  desk.ok(['board', 'push', 'todo', 'end']);
  expect((await flow.done).json.sort()).toEqual([...entries('near'), ...entries('far')].sort());
  desk.ok(['sync', laptop.store]);
  expect([laptop.ok(['board', 'get', 'todo']).stdout, laptop.json(['conflicts']).conflicts]).toEqual(['', []]);
});
