import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DESKTOP, expectSound, opened, PHONE } from '../support/browser';
import { until } from '../support/sandbox';

const itemsIn = (box, board = 'main') => box.json(['board', 'items', '--board', board]).items;
const asAgent = (box, ...args) => box.json(['board', ...args], { session: 's1' });
const pop = (box) => asAgent(box, 'pop', 'todo').entry;
const todoIn = (box) => box.json(['board', 'get', 'todo']).value;

async function onBoard(...entries) {
  const story = await opened(PHONE, (box) => {
    for (const entry of entries) box.ok(['board', 'push', 'todo', entry]);
  });
  await story.link('Board');
  return story;
}

test('an entry is reworded, moved and removed by itself, and each can be undone', async () => {
  const { box, page, link, button, see } = await onBoard(
    'Run the tests',
    'Fix the parser\nSee the log',
    'Run the tests',
  );
  const entries = () => page.locator('.entries p').allTextContents();
  await expect.poll(entries).toEqual(['Run the tests', 'Fix the parser\nSee the log', 'Run the tests']);
  await expectSound(page);
  await link('Edit entry 2 of todo');
  await page.getByLabel('The entry').fill('Fix the lexer\nSee the log');
  await button('Move down');
  await see('Moved “Fix the parser ⏎ See the log” in “todo” down.');
  await expectSound(page);
  await button('Save');
  await see('Saved “Fix the lexer');
  await link('Edit entry 1 of todo');
  await button('Remove');
  await button('Remove “Run the tests”?');
  await expect.poll(entries).toHaveLength(2);
  await button('Undo');
  await see('Undone');
  expect([pop(box), pop(box), pop(box)]).toEqual(['Run the tests', 'Run the tests', 'Fix the lexer\nSee the log']);
});

test('an entry that is popped while it is reworded is not queued again, and no other of its text is touched', async () => {
  const { box, page, link, button, see } = await onBoard('Run the tests', 'Run the tests');
  await link('Edit entry 1 of todo');
  await page.getByLabel('The entry').fill('Run the slow tests');
  pop(box);
  await see('That entry is gone');
  expect(await page.getByRole('button', { name: /^(Save|Remove)$/ }).count()).toBe(0);
  await link('← Board');
  await page.reload();
  await link(/Not saved yet.*Run the slow tests/);
  expect(todoIn(box)).toBe('Run the tests');
  await button('Add it as a new entry');
  await see('Added “Run the slow tests”');
  expect(todoIn(box)).toBe('Run the tests\nRun the slow tests');
});

test('an entry whose answer was lost is added once, however often it is sent', async () => {
  const { box, page, link, button, see } = await onBoard('Tag it');
  await link('Add an entry to todo');
  await page.getByLabel('The new entry').fill('Ship');
  await page.route('**/board/entry', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button('Add the entry');
  await see('The page is up to date again');
  expect([pop(box), pop(box)]).toEqual(['Tag it', 'Ship']);
  await button('Add the entry');
  await see('Added “Ship”');
  expect([todoIn(box), await page.getByLabel('The new entry').inputValue()]).toEqual(['', '']);
});

test('so is a value of several lines, and an unsent entry of the same line is not taken for it', async () => {
  const { box, page, link, button, see } = await opened(PHONE);
  await link('Board');
  await link('Add an entry to todo');
  await page.getByLabel('The new entry').fill('Announce');
  await link('← Board');
  await link('Edit todo');
  await page.getByLabel('The value of todo').fill('Tag it\nShip');
  await page.route('**/board/change', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button('Save');
  await see('The page is up to date again');
  await button('Save');
  await link(/Not saved yet.*Announce/);
  await button('Add the entry');
  await see('Added “Announce”');
  expect(todoIn(box)).toBe('Tag it\nShip\nAnnounce');
});

test('a value that both have changed shows the conflict, and is never joined', async () => {
  const { box, page, link, button, see } = await opened(PHONE);
  await link('Board');
  await link('Edit todo');
  await page.getByLabel('The value of todo').fill('Tag it twice');
  asAgent(box, 'put', 'todo', 'Tag it later');
  await expect.poll(() => page.getByRole('alert').innerText()).toMatch(/changed since you began, to:\s+Tag it later/);
  await expectSound(page);
  await button('Replace it with mine');
  await see('Saved “todo”');
  expect(todoIn(box)).toBe('Tag it twice');
  await button('Undo');
  await until(() => todoIn(box) === 'Tag it later');
});

test('Save stays where it is, and takes a tap, while an agent fills the board', async () => {
  const { box, page, link, see } = await opened(PHONE, (box) => {
    box.ok(['board', 'push', 'log', 'Started'], { session: 's1' });
    box.ok(['board', 'put', 'todo', 'Tag it']);
  });
  await link('Board');
  await link('Edit todo');
  await page.getByLabel('The value of todo').fill('Tag it twice');
  const save = page.getByRole('button', { name: 'Save' });
  await save.tap({ trial: true });
  const { x, y } = await save.boundingBox();
  for (const key of ['log', 'todo', 'log', 'todo']) asAgent(box, 'push', key, 'One more');
  await expect.poll(() => page.locator('.entries li').count()).toBe(3);
  await page.touchscreen.tap(x + 10, y + 10);
  await see('Saved “todo”');
  expect(todoIn(box)).toBe('Tag it twice\nOne more\nOne more');
});

test("a dropped queue comes back above what was pushed since; the agents' line has no editor", async () => {
  const { box, page, link, button, see } = await opened(PHONE, (box) => {
    box.ok(['board', 'put', 'todo', 'First', '--about', 'What to do next', '--pop-on', 'desk']);
    box.ok(['board', 'push', 'todo', 'Fix the parser\nSee the log']);
    box.ok(['board', 'put', 'progress', '3 of 8', '--whose', 'flow', '--as', 'flow']);
  });
  await link('Board');
  await see("the agents' line");
  expect(await page.locator('[data-key=progress] :is(a, button)').count()).toBe(0);
  await link('Add an entry to todo');
  await button('Drop the line');
  await button('Drop the line “todo”?');
  await see('Dropped “todo”');
  asAgent(box, 'push', 'todo', 'Later');
  await button('Undo');
  await see('Undone');
  expect(itemsIn(box)).toMatchObject([{ key: 'progress' }, { key: 'todo', about: 'What to do next', popOn: 'desk' }]);
  expect([pop(box), pop(box), pop(box)]).toEqual(['First', 'Fix the parser\nSee the log', 'Later']);
});

test('a second board is started, no line goes to one that has vanished, and a damaged line is set aside', async () => {
  const { box, page, link, button, see } = await opened(DESKTOP);
  await link('Board');
  await link('Add a line');
  await page.getByLabel('Key').fill('focus');
  await page.getByLabel('On the board').selectOption('A new board…');
  await page.getByLabel("The new board's name").fill('release');
  await expectSound(page);
  await button('Add the line');
  await page.getByRole('heading', { name: 'release' }).waitFor();
  expect(itemsIn(box, 'release')).toMatchObject([{ key: 'focus' }]);
  await button('Undo');
  await see('Undone');

  const [name] = fs.readdirSync(join(box.store, 'board/main'));
  box.write(join(box.store, 'board/main', name), 'value: [Tag it');
  await see(`board/main/${name}`);
  await expectSound(page);
  await button('Set it aside');
  await button('conflicts folder?');
  await see('Set the damaged line');
  const kept = join(box.store, 'conflicts/board/main');
  expect(fs.readdirSync(kept).map((file) => box.read(join(kept, file)))).toEqual(['value: [Tag it']);
  await link('Add a line');
  await page.getByLabel('Key').fill('todo');
  await see('The board “release” is gone');
  expect(await page.getByRole('button', { name: 'Add the line' }).isDisabled()).toBe(true);
  await page.getByLabel('On the board').selectOption('main');
  await button('Add the line');
  await see('Saved “todo”');
});
