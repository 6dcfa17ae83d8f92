import { expect, test } from 'vitest';
import { addDivisible } from '../support/parts';
import { sandbox } from '../support/sandbox';
import { glance, inbox } from './inbox-pane';

async function pressing(pane, ...keys) {
  for (const key of keys) {
    await glance();
    pane.keys(key);
  }
}

test('p takes a diff hunk by hunk, and an undo keeps that part', async () => {
  const box = sandbox();
  const id = addDivisible(box);
  const pane = await inbox(box);
  await pressing(pane, 'p', 'n', 'y');
  await pane.see(/1 of 4 taken[\s\S]*a.txt, hunk 3 of 3/);
  await pressing(pane, 'd', 'y', 'Enter');
  await pane.see('Ruled “Use Redis” in part');
  expect(box.json(['show', id]).ruling.only).toMatchObject([{ hunks: [2] }, { path: `${box.project}/b.txt` }]);
  await pressing(pane, 'u');
  await pane.see('Your part of the diff: a.txt (hunk 2), b.txt.');
  await pressing(pane, 'y');
  await pane.see('Ruled “Use Redis” in part');
  expect(box.json(['show', id]).ruling.only).toHaveLength(2);
  // With no part picked, the same key would widen the ruling.
  await pressing(pane, 'H', 'y');
  await pane.see('This takes the whole diff, where you had taken a part.');
});

test('R rules the marked rows but for a spend, u takes them back, and R alone rules one', async () => {
  const box = sandbox();
  const { id } = box.add({ recommendation: 'n' });
  box.add({ title: 'Page by cursor?' });
  box.add({ kind: 'spend', title: 'Rent a runner?', evidence: { note: '60 USD a month.' } });
  const pane = await inbox(box);
  await pressing(pane, 'v', 'j', 'v', 'j', 'v');
  await pane.see('review 3 marked');
  await pressing(pane, 'R');
  await pane.see(/about money[\s\S]*Takes “Use Postgres”. Slightly slower[\s\S]*Take 2 recommendations\?/);
  expect(box.json(['list']).needs).toHaveLength(3);
  await pressing(pane, 'y');
  await pane.see('on 2 of 3');
  expect(box.json(['list']).needs).toHaveLength(1);
  await pressing(pane, 'u');
  await pane.see('Undone 2 of 2');
  expect(box.json(['list']).needs.filter(({ held }) => held)).toHaveLength(2);
  await pressing(pane, 'R');
  await pane.see('Ruled “Use Postgres”');
  expect(box.json(['show', id]).ruling.key).toBe('n');
});
