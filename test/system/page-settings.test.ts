import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DESKTOP, expectSound, opened, PHONE } from '../support/browser';
import { sampleStore } from '../support/sample-store';

test('the preset splits the column in two, and clearing joins them', async () => {
  const { page, link, button, see, columns } = await opened(PHONE, sampleStore);
  await expect.poll(columns, { timeout: 30_000 }).toEqual(['Needs you 5']);
  await link('Settings');
  await button('Use the preset');
  await see(/Revision 1: .*by you on desk/);
  await link('Inbox');
  await expect.poll(columns, { timeout: 30_000 }).toEqual(['Needs a decision 4', 'Needs you to act 1']);
  await expectSound(page);
  await link('Settings');
  await button('Clear the set');
  await see('Revision 2');
  await link('Inbox');
  await expect.poll(columns, { timeout: 30_000 }).toEqual(['Needs you 5']);
});

test('the set editor keeps to its limits, and keeps an edit on top of what an agent changes', async () => {
  const { box, page, link, button, see, faults } = await opened(DESKTOP);
  await link('Settings');
  for (let n = 0; n < 6; n++) {
    await button('Add a column');
    await page
      .getByLabel('Name')
      .last()
      .fill(n === 5 ? 'n'.repeat(41) : `Column ${n}`);
    await page.getByLabel('What belongs here').last().fill(`Asks about area ${n}`);
  }
  expect(await page.getByRole('button', { name: 'Add a column' }).isDisabled()).toBe(true);
  await see('41 of 40');
  await button('Save');
  expect(await page.getByRole('alert').textContent()).toMatch(/The name of column 6 is .*40/);
  await page.getByLabel('Name').last().fill('Last');
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await button('Move up');
  await button('Save');
  await see('Revision 1');
  const ids = () => box.json(['substates', 'show']).states.map(({ id }) => id);
  expect(ids()).toEqual(['column-1', 'column-0', 'column-2', 'column-3', 'column-4', 'last']);
  await button('Clear the set');
  await see('Really clear my set');
  expect(ids()).toHaveLength(6);
  await page.getByLabel('Name').first().fill('Mine');
  box.ok(['substates', 'edit', 'column-1', '--name', 'Theirs', '--description', 'Their words'], { session: 's1' });
  box.ok(['substates', 'remove', 'last'], { session: 's1' });
  await see('The name of “Column 1” became “Theirs”');
  await expect.poll(() => page.getByLabel('Name').count(), { timeout: 30_000 }).toBe(5);
  await button('Save');
  await see('Revision 4');
  const { states } = box.json(['substates', 'show']);
  expect([states.length, states[0].name, states[0].description]).toEqual([5, 'Mine', 'Their words']);
  // The browser logs the refusal.
  expect(faults.splice(0)).toEqual([expect.stringMatching(/status of 40/)]);
  await expectSound(page);
});

test('a damaged set is started over; a rename warns; a claim on projects is edited, kept as a draft and undone', async () => {
  const { box, page, link, button, see } = await opened(PHONE, (box) => {
    box.add();
    box.write(join(box.store, 'substates.json'), '{"states": [');
  });
  const first = () => box.json(['substates', 'show']).states[0];
  await link('Settings');
  await see('The set cannot be read');
  await expectSound(page);
  await button('Start over with the preset');
  await button('Really start over');
  await page.getByLabel('Name').first().fill('Billing');
  await see('the meaning stays “Needs a decision”');
  await page.getByText('Goes here by rule').first().tap();
  await page.getByLabel('Projects').first().fill('billing\n\nshop\n');
  await expectSound(page);
  await page.reload();
  await button('Save');
  await see('Saved the columns');
  expect(first()).toMatchObject({ id: 'decision', name: 'Billing', projects: ['billing', 'shop'] });
  await button('Undo');
  await see('Revision 3');
  expect([first().name, first().projects]).toEqual(['Needs a decision', undefined]);
});
