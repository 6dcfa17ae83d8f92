import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DESKTOP, expectSound, opened, PHONE } from '../support/browser';
import { until } from '../support/sandbox';

const itemsIn = (box, board = 'main') => box.json(['board', 'items', '--board', board]).items;
const pop = (box) => box.json(['board', 'pop', 'todo']).entry;

test('drafts outlast a reload, a change of view, a slow append and the line itself', async () => {
  const { box, page, link, button, see } = await opened(PHONE);
  const [entry, value] = ['An entry to append to todo', 'The value of todo'].map((name) => page.getByLabel(name));
  await link('Board');
  await entry.fill('Ship');
  await button('Edit');
  await value.fill('Tag it twice');
  await page.getByLabel('Key').fill('focus');
  await link('Inbox');
  await page.reload();
  await link('Board');
  const typed = await Promise.all([entry, value, page.getByLabel('Key')].map((field) => field.inputValue()));
  expect(typed).toEqual(['Ship', 'Tag it twice', 'focus']);

  const held = [];
  await page.route('**/board/change', (route) => held.push(route), { times: 1 });
  await button('Append');
  await until(() => held.length > 0);
  await entry.press('End');
  await entry.pressSequentially('Announce');
  await held[0].continue();
  await see('The line has changed since you began');
  await expect.poll(() => entry.inputValue(), { timeout: 30_000 }).toBe('Announce');
  expect(itemsIn(box)[0].value).toBe('Tag it\nShip');

  box.ok(['board', 'drop', 'todo']);
  await see('This line is gone');
  await expectSound(page);
  await button('Save');
  await see('Saved todo');
  expect(itemsIn(box)[0].value).toBe('Tag it twice');
});

test("an entry of several lines stays one through an edit, a drop and each undo; the flow's line is locked", async () => {
  const { box, page, link, button, see } = await opened(PHONE, (box) => {
    box.ok(['board', 'put', 'todo', 'First', '--about', 'What to do next', '--pop-on', 'desk']);
    box.ok(['board', 'push', 'todo', 'Fix the parser\nSee the log']);
    box.ok(['board', 'put', 'progress', '3 of 8', '--whose', 'flow', '--as', 'flow']);
  });
  const undo = async (done) => {
    await see(done);
    await button('Undo');
    await see('Undone.');
  };
  await link('Board');
  await see("the flow's line");
  expect(await page.locator('[data-key=progress] button').count()).toBe(0);
  await button('Edit');
  await page.getByLabel('The value of todo').fill('First\nFix the lexer\nSee the log\nLast');
  await button('Save');
  await page.getByLabel('An entry to append to todo').fill('A slip');
  await button('Append');
  await undo('Appended to todo');
  await page.getByText('A slip').waitFor({ state: 'detached' });
  await button('Edit');
  await button('Drop the line');
  await until(() => itemsIn(box).length === 1);
  await undo('Dropped todo');
  await expectSound(page);
  expect(itemsIn(box)).toMatchObject([{ key: 'todo', about: 'What to do next', popOn: 'desk' }, { key: 'progress' }]);
  expect([pop(box), pop(box), pop(box)]).toEqual(['First', 'Fix the lexer\nSee the log', 'Last']);
});

test('a second board is started, no line goes to one that has vanished, and a damaged line is set aside', async () => {
  const { box, page, link, button, see } = await opened(DESKTOP);
  await link('Board');
  await page.getByLabel('Key').fill('focus');
  await page.getByLabel('On the board').selectOption('A new board…');
  await page.getByLabel("The new board's name").fill('release');
  await button('Add the line');
  await page.getByRole('heading', { name: 'release' }).waitFor();
  await see('Added focus to release');
  expect(itemsIn(box, 'release')).toMatchObject([{ key: 'focus' }]);
  await page.getByLabel('Key').fill('todo');
  await button('Undo');
  await see('The board “release” is gone');
  expect(await page.getByRole('button', { name: 'Add the line' }).isDisabled()).toBe(true);

  const [name] = fs.readdirSync(join(box.store, 'board/main'));
  box.write(join(box.store, 'board/main', name), 'value: [Tag it');
  await see(`board/main/${name}`);
  await expectSound(page);
  await button('Set it aside');
  await button('Really set it aside');
  await see('Set the damaged line aside');
  const kept = join(box.store, 'conflicts/board/main');
  expect(fs.readdirSync(kept).map((file) => box.read(join(kept, file)))).toEqual(['value: [Tag it']);
  await page.getByLabel('On the board').selectOption('main');
  await button('Add the line');
  await see('Added todo to main');
});
