import { expect, test } from 'vitest';
import { DESKTOP, expectSound, opened, PHONE } from '../support/browser';
import { until } from '../support/sandbox';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');

function addEdit(box, old, next) {
  box.write('notes.txt', old);
  return box.add({ kind: 'edit', evidence: { files: [{ path: 'notes.txt', old, new: next }] } });
}

async function onNeed(device, fill) {
  const story = await opened(device, fill);
  const { box, made, page } = story;
  await page.locator(`[data-need="${made.id}"]`).click();
  return {
    ...story,
    shown: (id = made.id) => box.json(['show', id]),
    control: (name) => page.getByRole('button', { name }).first(),
    // Playwright's own check would also count a control that is only settling.
    isLocked: (name) => page.getByRole('button', { name }).evaluate((button) => button.disabled),
    note: page.getByLabel('A note for the agent'),
    // Keys, unlike Playwright's taps, do not wait for a control to settle.
    async key(name) {
      await page.waitForTimeout(100);
      await page.waitForFunction(() => !document.querySelector('[aria-disabled]'));
      await page.keyboard.press(name);
    },
  };
}

test('a changed ask is locked until its change is accepted, and its note outlasts a reload', async () => {
  const { box, made, page, see, button, control, isLocked, note, shown } = await onNeed(PHONE, (box) => box.add());
  await note.fill('One service less');
  await page.reload();
  expect(await note.inputValue()).toBe('One service less');
  box.editRecord(`needs/${made.id}.yaml`, (need) => Object.assign(need, { why: 'It also drops the old sessions.' }));
  await see('This ask has changed');
  expect(await page.locator('.changed').innerText()).toContain('Now It also drops the old sessions.');
  expect(await isLocked('Use Redis')).toBe(true);
  await expectSound(page);
  await button('I have read the change');
  await button('Use Redis');
  await see('Ruled “Use Redis” with your note');
  expect(shown().ruling).toMatchObject({ key: 'y', note: 'One service less' });
  await button('Undo');
  await control('Release the hold').waitFor();
  expect(await note.inputValue()).toBe('One service less');
});

test('spending asks once more, which a double tap does not pass; a closed need is ruled anew', async () => {
  const { made, page, see, button, control, shown } = await onNeed(PHONE, (box) =>
    box.add({ kind: 'spend', evidence: { note: '60 USD a month' } }),
  );
  await control('Use Redis').tap({ trial: true });
  const { x, y } = await control('Use Redis').boundingBox();
  await page.touchscreen.tap(x + 20, y + 20);
  await page.touchscreen.tap(x + 20, y + 20);
  await see('Tap again to confirm');
  await expectSound(page);
  expect(shown().status).toBe('open');
  await button('Use Redis');
  await see('Ruled “Use Redis”');
  await page.evaluate((id) => location.assign(`#/need/${id}`), made.id);
  await button('Change the ruling');
  await button('Use Postgres');
  await button('Tap again to confirm');
  await see('Ruled “Use Postgres”');
  expect(shown().ruling.key).toBe('n');
  await expectSound(page);
});

test('a diff is approved only once all of it is open, shows white space, and is never green when stale', async () => {
  const { box, page, see, button, isLocked } = await onNeed(PHONE, (box) =>
    addEdit(box, 'a b\nkeep\n', `a\tb \nkeep\n${lines(450, (at) => `line ${at}`)}${'w'.repeat(300)}END\n`),
  );
  await see('Open the rest of the diff first');
  expect([await isLocked('Use Redis'), await isLocked('Use Postgres')]).toEqual([true, false]);
  expect(await page.locator('.added').first().textContent()).toBe('+ a→ b·\n');
  await button('Show more of the diff');
  await see('wEND');
  box.write('notes.txt', 'something else\n');
  await see('its diff is stale');
  await button('Use Redis');
  await button('Tap again to confirm');
  await see('The agent has not seen it yet');
  expect(await page.locator('.ruling .notice.danger').innerText()).toContain('stale');
  expect(await page.locator('.notice.good').count()).toBe(0);
  await expectSound(page);
});

test('part of a diff is taken, and undoing it once applied warns before and after', async () => {
  const old = lines(30, (at) => `line ${at}`);
  const { box, made, page, see, button, press, shown } = await onNeed(PHONE, (box) =>
    addEdit(box, old, old.replace('line 1\n', 'first\n').replace('line 28\n', 'last\n')),
  );
  await button('Take only part');
  await press(page.getByLabel('Take hunk 2 of notes.txt'));
  await expectSound(page);
  await button('applies 1 of 2 hunks');
  await see('in part');
  box.ok(['apply', made.id], { session: 's1' });
  expect(box.read('notes.txt')).toBe(old.replace('line 28\n', 'last\n'));
  await page.evaluate((id) => location.assign(`#/need/${id}`), made.id);
  await see('hunk 1 left');
  await button('Reopen');
  await see('Its diff stays in the files');
  expect(shown().status).toBe('ruled');
  await button('Reopen anyway');
  await see('is still in the files');
});

test('pictures, links and amendments are shown; asking back leaves it open, and words close it', async () => {
  const { box, made, page, see, button, note, shown } = await onNeed(PHONE, (box) => {
    box.write('shot.png', Buffer.from(PNG, 'base64'));
    const why = 'See https://example.invalid/why, not javascript:alert(1)';
    const need = box.add({ why, attach: ['shot.png'], links: ['https://example.invalid/pr'] });
    box.ok(['amend', need.id, '--title', 'Keep them in Redis?'], { session: 's1' });
    return need;
  });
  await see('title: was');
  await page.waitForFunction(() => document.querySelector('.evidence img')?.naturalWidth === 1);
  expect(await page.locator('a.outside').allTextContents()).toEqual([
    'https://example.invalid/why',
    'https://example.invalid/pr',
  ]);
  await note.fill('Why not both?');
  await button('Ask back');
  await see('Asked back on');
  expect(shown()).toMatchObject({ status: 'open', awaitsReply: true });
  box.ok(['comment', made.id, 'Twice the work'], { session: 's1' });
  await page.evaluate((id) => location.assign(`#/need/${id}`), made.id);
  await page.locator('.thread').getByText('Twice the work').waitFor();
  await note.fill('Use neither');
  await expectSound(page);
  await button('Answer in words');
  await see('Answered in words');
  expect(shown().ruling).toMatchObject({ key: '', note: 'Use neither' });
});

test("the terminal's keys skip, hold, release, snooze, rule, go on and undo", async () => {
  const { page, see, key, shown, made } = await onNeed(DESKTOP, (box) => {
    const [first, ...rest] = ['First?', 'Second?', 'Third?'].map((title) => box.add({ title }));
    return { ...first, rest };
  });
  const [second, third] = made.rest.map(({ id }) => id);
  const at = (name) => page.locator('.need h2', { hasText: name }).waitFor();
  await at('First?');
  await key('j');
  await at('Second?');
  await key('m');
  await page.keyboard.type('yes, now');
  await key('Escape');
  await key('n');
  await at('Third?');
  expect(shown(second).ruling).toMatchObject({ key: 'n', note: 'yes, now' });
  await key('z');
  await page.keyboard.type('3d\n');
  await see('Snoozed “Third?” in project for 3d');
  expect(shown(third)).toMatchObject({ status: 'open', snoozedUntil: expect.any(String) });
  await key('u');
  await at('Third?');
  await key('h');
  await see('Release the hold');
  expect(shown(third)).toMatchObject({ held: true, snoozedUntil: null });
  await key('h');
  await see('Released the hold on “Third?” in project');
  await expectSound(page);
  await key('R');
  await until(() => shown(third).ruling?.key === 'y');
});

test('a note that is not on the screen goes with no reopening', async () => {
  const { box, made, see, button, note, shown } = await onNeed(PHONE, (box) => box.add());
  await note.fill('Half a thought');
  box.ok(['rule', made.id, 'n']);
  await button('Reopen');
  await see('Reopened');
  expect(box.ok(['show', made.id]).stdout).not.toContain('Half a thought');
  expect([shown().held, await note.inputValue()]).toEqual([true, 'Half a thought']);
});
