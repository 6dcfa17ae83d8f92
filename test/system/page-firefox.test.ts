import { expect, test } from 'vitest';
import { bash, session } from '../dialogs/waiting';
import { launchFirefox } from '../support/firefox';
import { sandbox } from '../support/sandbox';
import { serveIn } from '../support/web';

test('in Firefox: open the link, rule with a note, undo, answer a dialog and write on the board', async () => {
  const box = sandbox();
  const made = box.add();
  const { url } = await serveIn(box);
  const page = await (await launchFirefox()).newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  const see = (text) => page.waitForFunction((wanted) => document.body.textContent.includes(wanted), {}, text);
  const link = (name) => page.locator(`::-p-xpath(//a[contains(., "${name}")])`).click();
  const button = (name) => page.locator(`::-p-xpath(//button[contains(., "${name}")][not(@aria-disabled)])`).click();
  const type = (label, text) =>
    page
      .locator(
        `::-p-xpath(//label[contains(., "${label}")]//*[self::input or self::textarea] | //*[@aria-label="${label}"])`,
      )
      .fill(text);

  await page.setViewport({ width: 1280, height: 1200 });
  await page.goto(url);
  await see('1 thing needs you');
  expect(await page.evaluate(() => location.href)).not.toContain('token');
  await link('Keep sessions in Redis?');
  await type('A note for the agent', 'One service less');
  await button('Use Postgres');
  await see('All clear');
  expect(box.json(['show', made.id]).ruling).toMatchObject({ key: 'n', note: 'One service less', by: 'person' });
  await button('Undo');
  await see('1 thing needs you');
  expect(box.json(['show', made.id]).status).toBe('open');

  await link('Inbox');
  const dialog = await session({}, box).ask(bash('make'));
  await page.locator(`a[href="#/dialog/${dialog.id}"]`).click();
  await button('Allow');
  expect(await dialog.decision()).toEqual({ behavior: 'allow' });
  await page.waitForFunction(() => !location.hash.includes('dialog'));

  await link('Board');
  await link('Add a line');
  await type('Key', 'focus');
  await type('Value', 'Billing first');
  await button('Add the line');
  await see('Saved “focus”');
  expect(box.json(['board', 'get', 'focus']).value).toBe('Billing first');
  expect(faults).toEqual([]);
});
