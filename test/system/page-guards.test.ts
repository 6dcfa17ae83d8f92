// A guard holds on every way to an action: alone or in bulk, and before or after a reload.
import { expect, test } from 'vitest';
import { CONFIRM_WITHIN_MS } from '../../src/domain/inbox/action';
import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { DESKTOP, expectSound, opened, PHONE } from '../support/browser';
import { addDivisible } from '../support/parts';

const SPEND = { kind: 'spend', evidence: { note: '60 USD a month' } };
const isLocked = (page, name) => page.getByRole('button', { name }).evaluate((button) => button.disabled);
const writing = (path, content) => ({ kind: 'edit', evidence: { files: [{ path, content }] } });
const amend = (box, id, ask) => box.ok(['amend', id, '--from', '-'], { session: 's1', input: JSON.stringify(ask) });

test('the marked asks are each shown whole, and only those that one tap would take are taken', async () => {
  const { box, made, page, see, link, press, button } = await opened(PHONE, (box) => ({
    plain: box.add({ title: 'Plain?', ...writing('plain.txt', 'all is well\n') }).id,
    amended: box.add({ title: 'Amended?', ...writing('a.txt', 'harmless\n') }).id,
    long: box.add({ title: 'Long?', ...writing('long.txt', 'line\n'.repeat(450)) }).id,
    noted: box.add({ title: 'Noted?' }).id,
    snoozed: box.add({ title: 'Snoozed?' }).id,
    asked: box.add({ title: 'Asked?' }).id,
  }));
  await link('Amended?');
  await see('harmless');
  await link('← Inbox');
  await link('Noted?');
  await page.getByLabel('A note for the agent').fill('No wait, do NOT');
  await link('← Inbox');
  amend(box, made.amended, { why: 'It does more now.', ...writing('a.txt', 'harmful\n') });
  await see('It does more now.');
  await button('Mark');
  await page.getByRole('checkbox').nth(5).waitFor();
  for (const checkbox of await page.getByRole('checkbox').all()) await press(checkbox);
  box.ok(['snooze', made.snoozed, '--until', '2h']);
  box.ok(['comment', made.asked, 'Why?']);
  await button('Review 6 marked');
  // Each card is filled in when its own ask has arrived.
  const said = (id) => expect.poll(() => page.locator(`[data-need="${id}"]`).innerText(), { timeout: 30_000 });
  await said(made.asked).toContain('you have asked back on it since');
  await said(made.plain).toMatch(/\+ all is well[\s\S]*Takes “Use Redis”, which applies its diff/);
  await said(made.amended).toContain('it has changed since you read it');
  await said(made.long).toContain('its diff is long');
  await said(made.noted).toContain('you have begun a note on it');
  await said(made.snoozed).toContain('you have snoozed it since');
  expect(await isLocked(page, 'Take 1 recommendation')).toBe(true);
  await expectSound(page);
  await page.mouse.wheel(0, 500);
  await button('Take 1 recommendation');
  await see('Took the recommendation on 1 of 6');
  const ruled = box.json(['list', '--all']).needs.filter(({ ruling }) => ruling);
  expect(ruled).toMatchObject([{ id: made.plain, ruling: { note: '' } }]);
});

test('the ticked part is kept with the note, over a reload and an undo, and never becomes the whole diff', async () => {
  const { box, made, page, see, link, press, button } = await opened(PHONE, addDivisible);
  const only = () => box.json(['show', made]).ruling.only;
  await link('Reword the lines?');
  await button('Take only part');
  await press(page.getByLabel('Take all of b.txt'));
  await page.getByLabel('A note for the agent').fill('only b.txt');
  await page.reload();
  await button('applies 1 of 4 hunks');
  await see('in part with your note');
  expect(only()).toEqual([{ path: `${box.project}/b.txt` }]);
  await button('Undo');
  await button('applies 1 of 4 hunks');
  await see('in part with your note');
  expect(only()).toHaveLength(1);
  // The part also outlasts a ruling that did not apply it, and a reload while that is being changed.
  await button('Undo');
  await button('Use Postgres');
  await see('Ruled “Use Postgres”');
  await button('Undo');
  await see('applies 1 of 4 hunks');
  box.ok(['rule', made, 'n']);
  await page.reload();
  await button('Change the ruling');
  await see('applies 1 of 4 hunks');

  await button('Reopen');
  await see('Reopened');
  await button('Go back to the whole diff');
  await button('Take only part');
  await press(page.getByLabel('Take all of b.txt'));
  amend(box, made, writing('c.txt', 'other\n'));
  await button('I have read the change');
  await see('No part of the diff is picked');
  expect(await isLocked(page, 'Use Redis')).toBe(true);
});

test('the lock on a changed ask outlasts a reload and a way round through the list', async () => {
  const { box, made, page, see, link, button } = await opened(PHONE, (box) => box.add(writing('a.txt', 'harmless\n')));
  await link('Keep sessions in Redis?');
  await see('harmless');
  amend(box, made.id, writing('a.txt', 'harmful\n'));
  await see('This ask has changed');
  await page.reload();
  await link('← Inbox');
  await link('Keep sessions in Redis?');
  expect(await page.locator('.changed').innerText()).toMatch(/Was \+harmless\s+Now \+harmful/);
  expect(await isLocked(page, 'Use Redis')).toBe(true);
  await button('I have read the change');
  await page.reload();
  await button('Use Redis');
  await see('Ruled “Use Redis”');
});

test('so does the lock on a new question, but a later visit starts afresh', async () => {
  const { box, made, page, see, link, button } = await opened(PHONE, (box) => {
    const agent = agentIn(box);
    agent.send(e.prompt(), e.stop(e.ASK));
    return agent;
  });
  await link('project on desk');
  await page.getByLabel('Your reply').fill('Yes');
  made.send(e.prompt(), e.stop('Should I drop the old table?'));
  await see('It has asked something new');
  await page.reload();
  await see('It has asked something new');
  expect(await isLocked(page, 'Send the reply')).toBe(true);
  await button('I have read it');
  await page.getByLabel('Your reply').fill('');
  await link('← Inbox');
  made.send(e.prompt(), e.stop('Should I keep the index?'));
  await link('keep the index');
  await button('Dismiss');
  await see('Dismissed');
  expect(box.json(['status']).needsYou).toBe(0);
});

test('Enter that is kept down confirms nothing, and a confirmation does not stay armed', async () => {
  const { box, made, page, see, link, button } = await opened(DESKTOP, (box) => box.add(SPEND));
  const option = page.getByRole('button', { name: 'Use Redis' });
  const disarmed = () => page.getByText('Tap again to confirm').waitFor({ state: 'detached' });
  await link('Keep sessions in Redis?');
  await option.click({ trial: true });
  await option.focus();
  // A keyboard may wait longer before it repeats than the page does before it takes a second tap.
  await page.keyboard.down('Enter');
  await see('Tap again to confirm');
  await option.click({ trial: true });
  for (let repeats = 0; repeats < 5; repeats++) await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await page.getByLabel('A note for the agent').click();
  await disarmed();

  await button('Use Redis');
  await see('Tap again to confirm');
  await page.waitForTimeout(CONFIRM_WITHIN_MS);
  await disarmed();
  expect(box.json(['show', made.id]).status).toBe('open');
});

test('Undo puts back the ruling that a change replaced, and leaves alone a newer one from elsewhere', async () => {
  const { box, made, page, server, see, button } = await opened(PHONE, (box) => box.add());
  const ruling = () => box.json(['show', made.id]).ruling;
  const change = async () => {
    await button('Change the ruling');
    await button('Use Postgres');
    await see('Ruled “Use Postgres”');
  };
  box.ok(['rule', made.id, 'y', '--note', 'For now']);
  await page.goto(`${server.origin}/#/need/${made.id}`);
  await see('You chose “Use Redis”');
  await change();
  await button('Undo');
  await see('it stands again that you chose “Use Redis”');
  expect(ruling()).toMatchObject({ key: 'y', note: 'For now', by: 'person' });
  await change();
  box.ok(['rule', made.id, '--note', 'Neither', '--change']);
  await button('Undo');
  await see('Not undone. “Keep sessions in Redis?” in project has changed since: you answered: Neither');
  expect(ruling().note).toBe('Neither');
});
