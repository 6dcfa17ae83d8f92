import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DESKTOP, expectSound, opened, PHONE } from '../support/browser';
import { sampleStore } from '../support/sample-store';
import { until } from '../support/sandbox';

const titles = (page) => page.locator('.column [data-need] strong').allTextContents();
const ask = (box, title, more = {}) => box.add({ title, ...more }, { session: `asker-${title.length}` }).id;

test('cards name project and host; search and a project narrow the list, and never give "all clear"', async () => {
  const { box, made, page, see, link, columns } = await opened(PHONE, sampleStore);
  const billing = page.locator('[data-session=billing]');
  expect(await billing.textContent()).toContain('billing on desk');
  expect(await billing.getAttribute('href')).toMatch(/^#\/(dialog|session)\//);
  box.ok(['snooze', made.login, '--until', '2h']);
  await see('back in 2h');
  await expectSound(page);

  await page.getByLabel('Search').fill('PUBLISH npm');
  await expect.poll(columns).toEqual(['Needs you 1']);
  await page.getByLabel('Search').fill('');
  await page.getByLabel('Projects').selectOption('By project');
  await expect.poll(columns).toEqual(['billing 1', expect.stringMatching(/ 3$/)]);
  await page.getByLabel('Projects').selectOption('docs');
  await see('No asks in docs; 4 in other projects; 1 blind spot.');
  await see('Stalled or failed');

  await page.getByLabel('Projects').selectOption('billing');
  await link('billing on desk');
  await link('Skip');
  await page.getByLabel('Search').waitFor();
});

test('every blind spot can be read, and an undelivered reply is shown until it is cleared', async () => {
  const { box, page, see, press, button } = await opened(PHONE, (box) => {
    const hook = (hook_event_name) =>
      box.ok(['hook', 'claude'], {
        input: JSON.stringify({ session_id: 'api', cwd: '/home/dev/api', hook_event_name, prompt: 'Go' }),
        env: { CLAUDE_PID: String(process.pid) },
      });
    hook('UserPromptSubmit');
    box.ok(['reply', 'api', 'Use tabs']);
    hook('SessionEnd');
    ask(box, 'Keep it?');
    for (let n = 10; n < 22; n++) box.write(`${box.store}/needs/260101-1200-00${n}.yaml`, '{');
  });
  const spots = box.json(['status']).blindSpots.filter(({ cause }) => cause !== 'reply-undelivered');
  expect(spots.length).toBeGreaterThan(11);
  await press(page.locator('.blind-spots summary'));
  expect(await page.locator('.spot:visible').count()).toBe(spots.length);
  await see('Use tabs');
  await expectSound(page);
  await button('Clear');
  await button('Really clear');
  await until(() => box.json(['status']).replies.length === 0);
});

test('marked asks take their recommendations; a changed one and a spend are named as left out; undo', async () => {
  const { box, made, page, see, press, button } = await opened(PHONE, (box) => [
    ask(box, 'Keep the cache?'),
    ask(box, 'Keep the old index too?'),
    ask(box, 'Rename the job?'),
    ask(box, 'Rent a runner?', { kind: 'spend', evidence: { note: '60 USD a month.' } }),
  ]);
  const statuses = () => made.map((id) => box.json(['show', id]).status);
  await button('Mark');
  await see('Recommended: Use Redis');
  await page.getByRole('checkbox').nth(3).waitFor();
  for (const checkbox of await page.getByRole('checkbox').all()) await press(checkbox);
  box.editRecord(`needs/${made[2]}.yaml`, (need) => Object.assign(need, { title: 'Rename every job?' }));
  await see('Will be left out, as it has changed');
  await expectSound(page);
  await button('Review 4 marked');
  await see('Takes “Use Redis”. One more service to run');
  await see('Left out, as it has changed since it was shown.');
  await see('Left out, as it is about money.');
  await expectSound(page);
  await page.getByRole('button', { name: 'Take 2 recommendations' }).scrollIntoViewIfNeeded();
  await button('Take 2 recommendations');
  await see('Took the recommendation on 2 of 4.');
  expect(statuses()).toEqual(['ruled', 'ruled', 'open', 'open']);

  // One that cannot be taken back stops no other.
  rmSync(`${box.store}/needs/${made.shift()}.yaml`);
  await button('Undo');
  await see(/Undone 1 of 2. “Keep the old index too\?” in project is open again[\s\S]*Not undone: “Keep the cache/);
  expect(statuses()).toEqual(['open', 'open', 'open']);
});

test('a default is seen only once its card has been on the screen; the history is searched, and leads to the need', async () => {
  const { box, made, page, see, link, press } = await opened(PHONE, (box) => {
    const ruled = ask(box, 'Keep the cache?');
    box.ok(['rule', ruled, 'n', '--note', 'One service less']);
    for (let n = 0; n < 9; n++) box.makeDue(ask(box, `Page table ${n} by cursor?`, { default: 'y', decideBy: '2h' }));
    box.ok(['tick']);
    return ruled;
  });
  const unseen = () => box.json(['status']).defaulted.length;
  await link('9 took their default');
  await until(() => unseen() < 9);
  expect(unseen()).toBeGreaterThan(0);
  await expectSound(page);
  for (const card of await page.locator('[data-entry]').all()) {
    await card.evaluate((element) => element.scrollIntoView({ block: 'center' }));
    await page.waitForTimeout(100);
  }
  await until(() => unseen() === 0);
  // They lead the list for this visit alone.
  await link('Inbox');
  await link('History');
  await see('Newest first');
  expect(await page.getByRole('heading', { name: 'Took their default' }).count()).toBe(0);

  const entries = () => page.locator('[data-entry]').count();
  await press(page.getByText('Filters'));
  await page.getByLabel('Outcome').selectOption('defaulted');
  await expect.poll(entries, { timeout: 20_000 }).toBe(9);
  await page.getByLabel('Search').fill('service less');
  await see('Nothing matches.');
  await page.getByLabel('Outcome').selectOption('ruled');
  await link('Keep the cache?');
  await until(() => page.url().endsWith(made));
  await link('← History');
  expect(await page.getByLabel('Search').inputValue()).toBe('service less');
});

test('keys move, open, search and mark, and the list comes back where it was left', async () => {
  const { box, page, see } = await opened(DESKTOP, (box) => {
    for (let n = 0; n < 8; n++) ask(box, `Keep table ${n}?`);
  });
  await page.setViewportSize({ width: 820, height: 400 });
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  const place = () => page.evaluate(() => [scrollY, document.activeElement.querySelector('strong')?.textContent]);
  await see('Keep table 7?');
  await keys('G', 'k', 'k', 'j');
  const before = await place();
  expect(before).toEqual([expect.toSatisfy((top) => top > 100), (await titles(page))[6]]);
  await keys('Enter');
  await see('Use Postgres');
  await keys('Escape');
  await expect.poll(place).toEqual(before);

  await keys('/', '3', '?');
  await expect.poll(() => titles(page)).toEqual(['Keep table 3?']);
  await keys('Enter', 'v');
  for (const name of ['Review 1 marked', 'Take 1 recommendation']) {
    await page.getByRole('button', { name }).click({ trial: true });
    await keys('R');
  }
  await see('Nothing here matches.');
  expect(box.json(['status']).undelivered.map(({ title }) => title)).toEqual(['Keep table 3?']);
  await keys('H');
  await see('by you');
  await keys('?');
  await see('Move by a card');
  await expectSound(page);
});
