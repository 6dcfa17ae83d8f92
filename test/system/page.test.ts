import { describe, expect, test } from 'vitest';
import { DESKTOP, expectSound, opened, PHONE } from '../support/browser';
import { until } from '../support/sandbox';
import { serveIn } from '../support/web';

describe.each(Object.entries({ phone: PHONE, desktop: DESKTOP }))('on a %s', (_, device) => {
  test('a new ask appears, a tap rules it and wakes its asker; undo and hold', async () => {
    const { box, page, see, link, button } = await opened(device);
    await see('All clear');
    expect(page.url()).not.toContain('token');
    const { id } = box.add();
    const waiting = box.start(['wait', id, '--json'], { session: 's1' });
    await link('Keep sessions in Redis?');
    await page.getByLabel('A note for the agent').fill('One service less');
    await button('Use Postgres');
    expect((await waiting.done).json.ruling).toMatchObject({ key: 'n', note: 'One service less', by: 'person' });
    await button('Undo');
    await see('1 thing needs you');
    expect(box.json(['show', id]).status).toBe('open');

    const timed = box.add({ title: 'Page by cursor?', default: 'y', decideBy: '2h' });
    await link('← Inbox');
    await link('Page by cursor?');
    await button('Hold');
    await until(() => box.json(['show', timed.id]).held);
    await expectSound(page);
  });

  test('markup stays text, and long words widen nothing', async () => {
    const markup = '<img src=x onerror=alert(1)><b id=bold>';
    const long = `${markup}${'w'.repeat(300)}`;
    const { page, link, see } = await opened(device, (box) => {
      box.write('a.html', 'old\n');
      const evidence = { note: long, files: [{ path: 'a.html', old: 'old', new: `${long}\u202e` }] };
      box.add({ kind: 'edit', title: markup + 'w'.repeat(40), why: long, evidence });
      box.ok(['board', 'put', 'todo', long, '--about', markup]);
    });
    const expectText = async (selector) => {
      expect(await page.locator(selector).textContent()).toContain(markup);
      expect(await page.locator('img, #bold').count()).toBe(0);
      await expectSound(page);
    };
    await expectText('[data-need] strong');
    await link(markup);
    await expectText('.added');
    expect(await page.locator('.added').textContent()).not.toContain('\u202e');
    await link('Board');
    await see('Add a line');
    await expectText('[data-key=todo] p');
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
  const { box, made, page, see } = await opened(DESKTOP, (box) => box.add());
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
  await page.waitForFunction(() => !document.querySelector('[aria-disabled]'));
  await page.keyboard.press('Enter');
  await see('All clear');
  expect(box.json(['show', made.id]).ruling.key).toBe('n');
  await see('Ruled, not yet seen');
  await expectSound(page);
});
