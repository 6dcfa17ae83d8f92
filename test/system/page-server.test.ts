import { expect, test } from 'vitest';
import { expectSound, opened, PHONE } from '../support/browser';
import { holdGate } from '../support/gate';
import { until } from '../support/sandbox';

const tokenIn = (page) => page.evaluate(() => localStorage.getItem('needs.token'));
const shot = (page, name) => process.env.SHOTS && page.screenshot({ path: `${process.env.SHOTS}/${name}.png` });

test('a worse link never replaces the stored one, and one that no longer works is replaced by pasting', async () => {
  const { box, server, page, faults, see, button } = await opened(PHONE, (box) => box.add());
  const paste = async (text) => {
    await page.getByLabel('Paste the link').fill(text);
    await button('Use it');
  };
  await see('1 thing needs you');
  await page.goto(`${server.origin}/#token=rw-wrong`);
  await see('That link does not work');
  await page.goto('about:blank');
  await page.goto(`${server.origin}/#token=${server.readToken}`);
  await see('keeps the one that can rule');
  await see('1 thing needs you');
  expect([await tokenIn(page), page.url()]).toEqual([server.token, `${server.origin}/`]);

  const rotated = box.json(['serve', '--rotate', '--port', String(server.port)]);
  await see('This link no longer works');
  expect(await page.getByText('keeps the one that can rule').count()).toBe(0);
  await paste('http://127.0.0.1/');
  await see('not the whole link');
  await shot(page, 'rotated');
  await paste(rotated.readToken);
  await page.getByText('This link is read-only').tap();
  await shot(page, 'read-only');
  faults.length = 0;
  await expectSound(page);
  await paste(rotated.url);
  await until(async () => (await tokenIn(page)) === rotated.token);
  await page.getByText('This link is read-only').waitFor({ state: 'detached' });

  // As on the Home Screen.
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await see('This browser needs the link');
  faults.length = 0;
  await expectSound(page);
  await paste(` ${rotated.url} `);
  await see('1 thing needs you');
  const devtools = await page.context().newCDPSession(page);
  const { errors, data } = await devtools.send('Page.getAppManifest');
  expect([errors, JSON.parse(data).display]).toEqual([[], 'standalone']);
});

test('the page is out of touch once the status hangs, and at once on waking', async () => {
  const { box, page, see } = await opened(PHONE);
  await see('All clear');
  await page.route('**/v1/status', () => {});
  box.add();
  await page.getByText('Lost the server').waitFor({ timeout: 20_000 });
  expect(await page.locator('body').innerText()).not.toContain('All clear');
  await page.unroute('**/v1/status');
  await see('1 thing needs you');

  await page.route('**/v1/status', () => {});
  const onWaking = await page.evaluate(async () => {
    const now = Date.now;
    Date.now = () => now() + 3_600_000;
    document.dispatchEvent(new Event('visibilitychange'));
    await new Promise((drawn) => setTimeout(drawn, 50));
    return document.body.textContent;
  });
  expect(onWaking).toContain('Lost the server');
});

test('a hook that outlasts the limit on a request is said to be deciding, and its refusal is told anywhere', async () => {
  const { box, made, page, see, link, button } = await opened(PHONE, (box) => box.add());
  const gate = holdGate(box);
  await link('Keep sessions in Redis?');
  await button('Use Postgres');
  await see('A hook is still deciding');
  await shot(page, 'deciding');
  for (let polls = 0; polls < 4; polls++) await page.waitForResponse('**/v1/writes/*');
  expect(await page.locator('body').innerText()).not.toContain('Lost the server');
  await link('Board');
  gate.answer(1, 'not on Fridays');
  await see('not on Fridays');
  expect(await page.getByText('A hook is still deciding').count()).toBe(0);
  expect(box.json(['show', made.id]).status).toBe('open');

  await page.goBack();
  await button('Use Postgres');
  const error = page.getByRole('alert').filter({ hasText: 'not on Fridays' });
  const isUncovered = (notice) => {
    const { left, bottom } = notice.getBoundingClientRect();
    return notice.contains(document.elementFromPoint(left + 20, bottom - 5));
  };
  await until(() => error.evaluate(isUncovered));
  await shot(page, 'error');
});
