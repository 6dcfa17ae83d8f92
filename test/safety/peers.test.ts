import { appendFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { paired } from '../support/proof';
import { sandbox } from '../support/sandbox';

function pair() {
  const [desk, laptop] = paired(sandbox(), sandbox({ host: 'laptop' }));
  for (const box of [desk, laptop]) box.ok(['board', 'put', box.host, 'up']);
  desk.configure({ peers: [laptop.store] });
  return { desk, laptop };
}

test('no default is taken over a ruling that cannot be read in a peer', () => {
  const { desk, laptop } = pair();
  const { id } = desk.add({ default: 'y', decideBy: '2h' });
  desk.makeDue(id);
  desk.ok(['sync']);
  laptop.ok(['rule', id, 'n']);
  const ruling = join(laptop.store, 'rulings', readdirSync(join(laptop.store, 'rulings'))[0]);
  const whole = readFileSync(ruling);
  writeFileSync(ruling, '');

  expect(desk.json(['defaults'])).toMatchObject({
    taken: [],
    left: [{ id, reason: `its ruling ${ruling} cannot be read` }],
    unreadable: [{ file: ruling }],
  });
  expect(desk.json(['tick']).taken).toEqual([]);
  expect(desk.run(['wait', id, '--timeout', '200ms']).status).toBe(5);

  writeFileSync(ruling, whole);
  expect(desk.json(['wait', id]).ruling).toMatchObject({ key: 'n', by: 'person' });
});

test('a need that cannot be read in a peer rules out "all clear"', () => {
  const { desk, laptop } = pair();
  const file = join(laptop.store, `needs/${laptop.add().id}.yaml`);
  const whole = readFileSync(file);
  appendFileSync(file, ': [');
  desk.ok(['tick']);
  expect(desk.json(['status'])).toMatchObject({ allClear: false, needsYou: 0, unreadable: [{ file }] });

  writeFileSync(file, whole);
  desk.ok(['tick']);
  expect(desk.json(['status'])).toMatchObject({ needsYou: 1, unreadable: [] });
});

test('a peer out of reach rules out "all clear", unless its host was stopped on purpose', () => {
  const { desk, laptop } = pair();
  desk.ok(['tick']);
  expect(desk.json(['status']).allClear).toBe(true);

  renameSync(laptop.store, `${laptop.store} away`);
  expect(desk.run(['tick']).status).toBe(1);
  expect(desk.json(['status'])).toMatchObject({ allClear: false, unreadable: [{ file: laptop.store }] });
  desk.ok(['workspace', 'mark', 'laptop', 'stopped']);
  expect(desk.json(['status']).allClear).toBe(true);

  desk.ok(['workspace', 'mark', 'laptop', 'running']);
  expect(desk.json(['status']).allClear).toBe(false);
  renameSync(`${laptop.store} away`, laptop.store);
  desk.ok(['tick']);
  expect(desk.json(['status']).allClear).toBe(true);
});
