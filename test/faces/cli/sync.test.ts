import { copyFileSync, cpSync, existsSync, mkdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { paired } from '../../support/proof';
import { recordsIn } from '../../support/records';
import { filesIn, sandbox } from '../../support/sandbox';
import { OPTIONAL } from './asks';

function machines() {
  const boxes = paired(sandbox(), sandbox({ host: 'laptop' }));
  for (const { store } of boxes) mkdirSync(store);
  return [...boxes, (...flags) => boxes[0].json(['sync', boxes[1].store, ...flags])];
}

const board = (box, line) => box.ok(['board', ...line.split(' ')]).stdout;
const fileOf = (box, id, mark = '') => `${box.store}/needs/${id}${mark}.yaml`;
const retitle = (box, id, title) => box.editRecord(`needs/${id}.yaml`, (need) => Object.assign(need, { title }));

test('records go both ways, the log stays, and neither a dry run nor a second sync writes', () => {
  const [desk, laptop, sync] = machines();
  const [ours, theirs] = [desk.add().id, laptop.add({ title: 'Other?' }).id];
  const files = () => [filesIn(desk.store), filesIn(laptop.store)];
  const before = files();
  const plan = sync('--dry-run');
  expect(files()).toEqual(before);
  expect(plan.peers).toMatchObject([{ sent: [`needs/${ours}.yaml`], received: [`needs/${theirs}.yaml`] }]);
  expect(sync()).toEqual({ ...plan, dryRun: false });
  expect(recordsIn(laptop.store)).toEqual(recordsIn(desk.store));
  expect(existsSync(`${laptop.store}/events/desk`)).toBe(false);
  const after = files();
  expect(desk.ok(['sync', laptop.store]).stdout).toContain('nothing to do');
  expect(files()).toEqual(after);
});

test('a missing, newer or foreign peer is an error and is left alone, while an empty one is filled', () => {
  const [desk, laptop] = machines();
  desk.add();
  desk.write('newer/store.json', '{"format": 2}');
  desk.write('foreign/notes.txt', 'mine');
  const before = filesIn(desk.project);
  desk.configure({ peers: [...['missing', 'newer', 'foreign'].map((name) => `~/project/${name}`), laptop.store] });
  const { status, json } = desk.run(['sync', '--json']);
  expect([status, json.error.problems.length, existsSync(`${desk.project}/missing`)]).toEqual([1, 3, false]);
  expect(filesIn(desk.project)).toEqual(before);
  expect(recordsIn(laptop.store)).toEqual(recordsIn(desk.store));
});

test('a successor is no conflict; of two rivals the newer wins, whatever the revisions and file times', () => {
  const [desk, laptop, sync] = machines();
  desk.ok(['substates', 'set', '--preset']);
  sync();
  laptop.ok(['substates', 'remove', 'act']);
  expect(sync().conflicts).toEqual([]);
  for (const name of ['One', 'Two']) desk.ok(['substates', 'edit', 'decision', '--name', name]);
  laptop.ok(['substates', 'clear']);
  utimesSync(`${laptop.store}/substates.json`, 1, 1);
  expect(desk.ok(['sync', laptop.store]).stdout).toContain('Conflict in substates.json');
  for (const box of [desk, laptop]) {
    expect(box.json(['conflicts']).conflicts).toMatchObject([
      { loser: { states: [{ name: 'Two' }] }, winner: { states: [] } },
    ]);
  }
  expect(desk.json(['events']).events.at(-1)).toMatchObject({ type: 'sync.conflict', file: 'substates.json' });
  expect(desk.run(['check']).status).toBe(0);
  expect(desk.ok(['conflicts', '--clear']).stdout).toContain('Two');
  sync();
  expect(desk.json(['conflicts']).conflicts).toEqual([]);
});

test('lines merge one by one, entries too, and a dropped line stays dropped', () => {
  const [desk, laptop, sync] = machines();
  for (const line of ['put old v', 'push todo one', 'push todo two']) board(desk, line);
  sync();
  for (const line of ['drop old', 'pop todo']) board(desk, line);
  for (const line of ['push todo three', 'put new v']) board(laptop, line);
  expect(sync().conflicts).toEqual([]);
  expect(laptop.json(['board', 'items']).items).toMatchObject([{ key: 'todo', value: 'two\nthree' }, { key: 'new' }]);
});

test('a need merges by field, an edit by hand succeeds its version, and rulings are a union', () => {
  const [desk, laptop, sync] = machines();
  const [edited, ruled] = [desk.add().id, desk.add({ title: 'Other?' }).id];
  sync();
  retitle(laptop, edited, 'By hand?');
  desk.ok(['restamp', edited], { session: 's2' });
  desk.ok(['withdraw', edited]);
  desk.ok(['rule', ruled, 'y']);
  laptop.ok(['rule', ruled, 'y']);
  expect(sync().conflicts).toEqual([]);
  expect(laptop.json(['show', edited])).toMatchObject({ title: 'By hand?', status: 'withdrawn' });
  expect(desk.json(['ack', ruled], { session: 's1' }).seen).toBe(true);
  sync();
  expect(laptop.json(['show', ruled]).seen).toBe(true);
  expect(Object.keys(filesIn(`${desk.store}/rulings`)).filter((name) => name.includes(ruled))).toHaveLength(2);
});

test.each([
  '.sync-conflict-20270105-090000-ABCDEFG',
  " (laptop's conflicted copy 2027-01-05)",
  ' (copia en conflicto de laptop 2027-01-05)',
  ' 2',
  ' (conflicted copy 2027-01-05 090000)',
  '_conflict-20270105-090000',
  '-LAPTOP-2',
])('a copy marked "%s" is read, also alone, and folded in with no peer', (mark) => {
  const [desk, laptop, sync] = machines();
  const { id } = desk.add();
  desk.ok(['substates', 'set', '--preset']);
  board(desk, 'put k v');
  sync();
  laptop.ok(['withdraw', id]);
  copyFileSync(fileOf(laptop, id), fileOf(desk, id, mark));
  cpSync(`${laptop.store}/rulings`, `${desk.store}/rulings`, { recursive: true });
  for (const file of Object.keys(recordsIn(desk.store)).filter((name) => !name.startsWith('needs/')))
    renameSync(`${desk.store}/${file}`, `${desk.store}/${file.replace(/\.\w+$/, `${mark}$&`)}`);
  expect(desk.json(['list', '--all'])).toMatchObject({
    needs: [{ status: 'withdrawn' }],
    columns: [{}, {}],
    unreadable: [],
  });
  expect(board(desk, 'get k')).toBe('v\n');
  expect(desk.json(['sync'])).toMatchObject({ folded: { length: 4 }, conflicts: [] });
  expect(recordsIn(desk.store)).toEqual(recordsIn(laptop.store));
});

test('a need and its ruling that are left only as copies are found, and temporary files are ignored', () => {
  const [desk, laptop, sync] = machines();
  const { id } = desk.add();
  desk.ok(['rule', id, 'n']);
  const names = Object.keys(recordsIn(desk.store));
  for (const file of names) renameSync(`${desk.store}/${file}`, `${desk.store}/${file.replace('.yaml', ' 2.yaml')}`);
  for (const name of ['.syncthing.#.tmp', '~syncthing~#.tmp', '.#.~1a2b', '.#.Ab3xYz', '.~tmp~/#'])
    desk.write(`${desk.store}/needs/${name.replace('#', `${id}.yaml`)}`, 'half: [');
  expect(desk.json(['list', '--all'])).toMatchObject({ needs: [{ id, status: 'ruled' }], unreadable: [] });
  expect(sync().unreadable).toEqual([]);
  expect(Object.keys(recordsIn(laptop.store))).toEqual(names);
});

test('an unreadable file is set aside for a readable one, and never spreads', () => {
  const [desk, laptop, sync] = machines();
  const { id } = desk.add();
  sync();
  laptop.write(fileOf(laptop, id), 'title: [');
  expect(sync().setAside).toEqual([`needs/${id}.yaml`]);
  expect(laptop.json(['show', id]).status).toBe('open');
  expect(laptop.read(`${laptop.store}/${laptop.json(['conflicts']).conflicts[0].file}`)).toBe('title: [');
  laptop.write(fileOf(laptop, id), 'title: [');
  rmSync(fileOf(desk, id));
  expect(sync().unreadable).toMatchObject([{ dir: laptop.store, file: `needs/${id}.yaml` }]);
  expect(existsSync(fileOf(desk, id))).toBe(false);
});

test.each(['sync', 'a conflict copy'])(
  'needs that drew one id both survive %s, each with its own asker',
  async (way) => {
    const [desk, laptop, sync] = machines();
    const { id } = desk.add({ title: 'Older?' });
    const drawn = laptop.add({ title: 'Later?' }, { session: 's2' }).id;
    laptop.write(fileOf(laptop, id), laptop.read(fileOf(laptop, drawn)).replace(drawn, id));
    rmSync(fileOf(laptop, drawn));
    desk.ok(['rule', id, 'y']);
    const rulings = filesIn(`${desk.store}/rulings`);
    const waiting = laptop.start(['wait', id, '--json'], { session: 's2' });
    expect(laptop.run(['wait', id, '--timeout', '300ms'], { session: 's2' }).status).toBe(5);
    if (way === 'sync') expect(sync().renamed).toHaveLength(1);
    else {
      renameSync(fileOf(laptop, id), fileOf(laptop, id, '.sync-conflict-20270105-090000-ABCDEFG'));
      for (const [file, text] of Object.entries(recordsIn(desk.store))) laptop.write(`${laptop.store}/${file}`, text);
    }
    const [later] = laptop.json(['list']).needs;
    expect([later.title, later.id === id]).toEqual(['Later?', false]);
    expect(laptop.json(['show', id], { session: 's2' })).toMatchObject({ id: later.id, status: 'open' });
    laptop.ok(['rule', later.id, 'n']);
    expect((await waiting.done).json).toMatchObject({ title: 'Later?', ruling: { key: 'n' } });
    sync();
    expect(desk.json(['wait', id], { session: 's1' })).toMatchObject({ title: 'Older?', ruling: { key: 'y' } });
    expect(desk.json(['show', later.id]).seen).toBe(true);
    sync();
    expect(filesIn(`${laptop.store}/rulings`)).toMatchObject(rulings);
    expect(recordsIn(laptop.store)).toEqual(recordsIn(desk.store));
  },
);

test.each(['defaults', 'wait'])("%s finds a peer's ruling before it takes a default", (command) => {
  const [desk, laptop, sync] = machines();
  const { id } = desk.add(OPTIONAL);
  sync();
  laptop.ok(['rule', id, 'n']);
  desk.configure({ peers: ['~/unmounted', laptop.store] });
  desk.makeDue(id);
  desk.ok(command === 'wait' ? ['wait', id] : ['defaults']);
  expect(desk.json(['show', id])).toMatchObject({ status: 'ruled', ruling: { key: 'n' } });
  expect(Object.keys(filesIn(`${desk.store}/rulings`))).toHaveLength(1);
});

test('conflicts names a rival that still sits in a conflict copy, and a write over it keeps the loser', () => {
  const [desk, laptop] = machines();
  board(desk, 'put k older');
  board(laptop, 'put k newer');
  const [[file, text]] = Object.entries(recordsIn(laptop.store));
  desk.write(`${desk.store}/${file.replace('.yaml', ' 2.yaml')}`, text);
  expect(desk.ok(['conflicts']).stdout).toMatch(new RegExp(`^${file} has a rival`));
  board(desk, 'put k third');
  expect(desk.json(['conflicts'])).toMatchObject({ conflicts: [{ loser: { value: 'older' } }], unfolded: [] });
});

test.each(['conflicts', 'events', 'board items'])(
  '%s says that a store is missing, not that it is empty',
  (command) => {
    const box = sandbox();
    expect(box.ok(command.split(' '))).toMatchObject({
      stdout: '',
      stderr: expect.stringMatching(/^The store .* is missing/),
    });
    expect(box.json(command.split(' ')).storeMissing).toBe(true);
  },
);
