import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { paired } from '../support/proof';
import { recordsIn } from '../support/records';
import { sandbox } from '../support/sandbox';
import { syncthingBetween } from '../support/syncthing';

const eventually = (check) => vi.waitFor(check, { timeout: 45_000, interval: 200 });
const copiesIn = ({ store }) =>
  readdirSync(store, { recursive: true }).filter((file) => /sync-conflict.*\.(yaml|json)$/.test(file));

test('Syncthing carries an ask and its ruling, and both machines keep the losers of a conflict', async () => {
  const boxes = paired(sandbox(), sandbox({ host: 'laptop' }));
  const [desk, laptop] = boxes;
  const syncthing = await syncthingBetween(desk, laptop);
  const agree = async () => {
    await syncthing.scan();
    await eventually(() => expect(recordsIn(laptop.store)).toEqual(recordsIn(desk.store)));
  };

  const { id } = desk.add();
  desk.ok(['substates', 'set', '--preset']);
  desk.ok(['board', 'put', 'next', 'lint']);
  const waiting = desk.start(['wait', id, '--json'], { session: 's1' });
  await agree();
  laptop.ok(['rule', id, 'n']);
  expect((await waiting.done).json).toMatchObject({ status: 'ruled', ruling: { key: 'n' }, seen: true });
  await agree();

  await syncthing.pause();
  for (const box of boxes) {
    box.ok(['substates', 'edit', 'act', '--name', box.host]);
    box.ok(['board', 'put', 'next', box.host]);
  }
  await syncthing.scan();
  await syncthing.resume();
  await eventually(async () => {
    await syncthing.scan();
    expect(boxes.map((box) => copiesIn(box).length)).toEqual([2, 2]);
  });
  await agree();
  const shown = (box) => [box.json(['substates', 'show']).states[1].name, box.json(['board', 'get', 'next']).value];
  for (const box of boxes) expect(shown(box)).toEqual(['laptop', 'laptop']);

  expect(desk.json(['sync']).conflicts).toHaveLength(2);
  await agree();
  for (const box of boxes) {
    await eventually(() => expect(box.ok(['conflicts']).stdout).toContain('2 conflicts.'));
    const losers = box.json(['conflicts']).conflicts.map(({ loser }) => loser.value ?? loser.states[1].name);
    expect([losers, shown(box), copiesIn(box)]).toEqual([['desk', 'desk'], ['laptop', 'laptop'], []]);
    expect(box.run(['check']).status).toBe(0);
  }
});
