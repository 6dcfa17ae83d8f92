import { expect, test } from 'vitest';
import { bash, session } from '../dialogs/waiting';
import { DESKTOP, launchFirefox, opened } from '../support/browser';

test('in Firefox: open the link, rule with a note, undo, answer a dialog and write on the board', async () => {
  const fill = (box) => box.add();
  const { box, made, page, faults, see, link, button } = await opened(DESKTOP, fill, launchFirefox());
  await see('1 thing needs you');
  expect(await page.evaluate(() => navigator.userAgent)).toContain('Firefox');
  expect(await page.evaluate(() => location.href)).not.toContain('token');
  await link('Keep sessions in Redis?');
  await page.getByLabel('A note for the agent').fill('One service less');
  await button('Use Postgres');
  await see('All clear');
  expect(box.json(['show', made.id]).ruling).toMatchObject({ key: 'n', note: 'One service less', by: 'person' });
  await button('Undo');
  await see('1 thing needs you');
  expect(box.json(['show', made.id]).status).toBe('open');

  await link('Inbox');
  const dialog = await session({}, box).ask(bash('make'));
  await page.locator(`a[href="#/dialog/${dialog.id}"]`).first().click();
  await button(/^Allow$/);
  expect(await dialog.decision()).toEqual({ behavior: 'allow' });
  await page.getByRole('button', { name: 'Deny' }).waitFor({ state: 'detached' });

  await link('Board');
  await page.getByLabel('Key').fill('focus');
  await page.getByLabel('Value').fill('Billing first');
  await button('Add the line');
  await see('Added focus');
  expect(box.json(['board', 'get', 'focus']).value).toBe('Billing first');
  expect(faults).toEqual([]);
});
