import { expect, test } from 'vitest';
import { expectSound, opened, PHONE } from '../support/browser';

test('the board shows its lines', async () => {
  const { page, link, see } = await opened(PHONE);
  await link('Board');
  await see('Tag it');
  expect(await page.locator('[data-key]').count()).toBe(1);
  await expectSound(page);
});
