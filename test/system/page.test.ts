import { afterAll, describe, expect, test } from 'vitest';
import { DESKTOP, launchBrowser, openPage, PHONE } from '../support/browser';
import { mixedFleet } from '../support/mixed-fleet';
import { sandbox, until } from '../support/sandbox';
import { serveIn } from '../support/web';

const browser = await launchBrowser();
afterAll(() => browser.close());

async function opened(device, fill = (box) => box.ok(['board', 'put', 'todo', 'Tag it'])) {
  const box = sandbox();
  const made = fill(box);
  const server = await serveIn(box);
  const { page, faults } = await openPage(browser, server.url, device);
  const press = (locator) => (device.hasTouch ? locator.tap() : locator.click());
  return {
    ...{ box, made, server, page, faults, press },
    see: (text) => page.getByText(text).first().waitFor(),
    button: (name) => press(page.getByRole('button', { name }).first()),
    link: (name) => press(page.getByRole('link', { name }).first()),
    columns: () => page.locator('.column > h2').allTextContents(),
    async expectSound() {
      const widest = await page.evaluate(() => document.documentElement.scrollWidth);
      expect([widest, faults]).toEqual([device.viewport.width, []]);
    },
  };
}

describe.each(Object.entries({ phone: PHONE, desktop: DESKTOP }))('on a %s', (_, device) => {
  test('a new ask appears, a tap rules it and wakes its asker; undo and hold', async () => {
    const { box, page, see, link, button, expectSound } = await opened(device);
    await see('All clear');
    expect(page.url()).not.toContain('token');
    const { id } = box.add();
    const waiting = box.start(['wait', id, '--json'], { session: 's1' });
    await link('Keep sessions in Redis?');
    await page.getByLabel('A note for the agent').fill('One service less');
    await button('Use Postgres');
    expect((await waiting.done).json.ruling).toMatchObject({ key: 'n', note: 'One service less', by: 'person' });
    await see('The agent has seen it.');
    await button('Undo');
    await see('1 thing needs you');
    expect(box.json(['show', id]).status).toBe('open');

    const timed = box.add({ title: 'Page by cursor?', default: 'y', decideBy: '2h' });
    await link('← Inbox');
    await link('Page by cursor?');
    await button('Hold');
    await until(() => box.json(['show', timed.id]).held);
    await expectSound();
  });

  test('the preset splits the column in two, and clearing joins them', async () => {
    const { link, button, see, columns, expectSound } = await opened(device, mixedFleet);
    await expect.poll(columns, { timeout: 30_000 }).toEqual(['Needs you 5']);
    await link('Settings');
    await button('Use the preset');
    await see(/Revision 1: .*by person on desk/);
    await link('Inbox');
    await expect.poll(columns, { timeout: 30_000 }).toEqual(['Needs a decision 4', 'Needs you to act 1']);
    await expectSound();
    await link('Settings');
    await button('Clear the set');
    await see('Revision 2');
    await link('Inbox');
    await expect.poll(columns, { timeout: 30_000 }).toEqual(['Needs you 5']);
  });

  test('the set editor keeps to its limits, and overwrites no change unread', async () => {
    const { box, page, link, button, see, faults, expectSound } = await opened(device);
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
    expect(await page.getByRole('alert').textContent()).toContain('40');
    await page.getByLabel('Name').last().fill('Last');
    await button('Move up');
    await button('Save');
    await see('Revision 1');
    const ids = () => box.json(['substates', 'show']).states.map(({ id }) => id);
    expect(ids()).toEqual(['column-1', 'column-0', 'column-2', 'column-3', 'column-4', 'last']);
    await button('Clear the set');
    await see('Really clear my set');
    expect(ids()).toHaveLength(6);
    await button('Remove');
    box.ok(['substates', 'set', '--preset']);
    await button('Save');
    await page.getByRole('alert').waitFor();
    expect(ids()).toEqual(['decision', 'act']);
    // The browser logs each of the two refusals.
    expect(faults.splice(0)).toEqual([expect.stringMatching(/status of 40/), expect.stringMatching(/status of 409/)]);
    await expectSound();
  });

  test("the board is edited, but not the flow's line", async () => {
    const { box, page, link, button, see, expectSound } = await opened(device, mixedFleet);
    const line = (key) => box.json(['board', 'items']).items.find((item) => item.key === key);
    await link('Board');
    await see("the flow's line");
    expect(await page.locator('[data-key=progress] button').count()).toBe(0);
    await button('Edit');
    await page.getByLabel('The value of todo').fill('Test');
    await button('Save');
    await page.getByLabel('An entry to append to todo').fill('Ship');
    await button('Append');
    await see(/Test\s+Ship/);
    expect(line('todo')).toMatchObject({ value: 'Test\nShip', about: 'What to do next', by: 'user' });
    await button('Drop');
    expect(line('todo')).toBeDefined();
    await button('Really drop');
    await until(() => !line('todo'));
    await page.getByLabel('Key').fill('focus');
    await page.getByLabel('Value').fill('Billing first');
    await button('Add the line');
    await until(() => line('focus')?.value === 'Billing first');
    await expectSound();
  });

  test('markup stays text, and long words widen nothing', async () => {
    const markup = '<img src=x onerror=alert(1)><b id=bold>';
    const long = `${markup}${'w'.repeat(300)}`;
    const { page, link, see, expectSound } = await opened(device, (box) => {
      box.write('a.html', 'old\n');
      const evidence = { note: long, files: [{ path: 'a.html', old: 'old', new: `${long}\u202e` }] };
      box.add({ kind: 'edit', title: markup + 'w'.repeat(40), why: long, evidence });
      box.ok(['board', 'put', 'todo', long, '--about', markup]);
    });
    const expectText = async (selector) => {
      expect(await page.locator(selector).textContent()).toContain(markup);
      expect(await page.locator('img, #bold').count()).toBe(0);
      await expectSound();
    };
    await expectText('[data-need] strong');
    await link(markup);
    await expectText('.added');
    expect(await page.locator('.added').textContent()).not.toContain('\u202e');
    await link('Board');
    await see('A new line');
    await expectText('.value');
  });
});

test('a killed server is said to be lost, and the page recovers with what it missed', async () => {
  const { box, server, page, see } = await opened(PHONE);
  await see('All clear');
  server.child.kill('SIGKILL');
  await see('Lost the server');
  expect(await page.locator('body').innerText()).not.toMatch(/All clear|Nothing here/);
  box.add();
  await serveIn(box, { port: server.port });
  await see('1 thing needs you');
});

test('a server that hangs in mid-request is said to be lost, and the page recovers', async () => {
  const { server, page, see, link } = await opened(DESKTOP, (box) => box.add());
  await link('Keep sessions in Redis?');
  await see('Use Redis');
  server.child.kill('SIGSTOP');
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await see('Lost the server');
  expect(await page.getByRole('button', { name: 'Use Redis' }).isDisabled()).toBe(true);
  server.child.kill('SIGCONT');
  await see('1 thing needs you');
});

test('the keyboard alone opens a need, rules it and goes on', async () => {
  const { box, made, page, see, expectSound } = await opened(DESKTOP, (box) => box.add());
  const focused = () =>
    page.evaluate(() => document.activeElement !== document.body && document.activeElement.textContent);
  const tabTo = (text) =>
    until(async () => {
      await page.keyboard.press('Tab');
      return String(await focused()).includes(text);
    });
  await tabTo('Keep sessions');
  await page.keyboard.press('Enter');
  await tabTo('Use Postgres');
  await page.keyboard.press('Enter');
  await see('All clear');
  expect(box.json(['show', made.id]).ruling.key).toBe('n');
  await until(async () => (await focused()) === 'Back to the inbox');
  await page.keyboard.press('Escape');
  await see('Ruled, not yet seen');
  await expectSound();
});

test('a stale diff and a changed ask are pointed out', async () => {
  const { box, made, link, see } = await opened(DESKTOP, mixedFleet);
  await link('Raise the pool size');
  await see('The diff still applies.');
  box.write('src/db.ts', 'export {};\n');
  box.editRecord(`needs/${made.pool}.yaml`, (need) => Object.assign(need, { title: 'Raise it to 200?' }));
  await see('The diff is stale');
  await see('This ask has changed since you opened it');
  expect(box.json(['show', made.pool]).evidenceState).toBe('stale');
});
