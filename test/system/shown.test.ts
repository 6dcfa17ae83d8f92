import { expect, test } from 'vitest';
import { bash, request, session } from '../dialogs/waiting';
import { expectSound, opened, PHONE } from '../support/browser';
import { glance, inbox } from './inbox-pane';

const options = ['abc123XYZ', 'abc124XYZ'].map((token) => ({
  label: `use_token=${token}`,
  description: 'See https://github.com@evil.test/docs',
  preview: '+------+\n| menu |\n+------+',
}));
const FORM = request('AskUserQuestion', { questions: [{ question: 'Which one?', header: 'Layout', options }] });
const TRUE_PICK = { 'Which one?': 'use_token=abc124XYZ' };
const COMMAND = bash("PGPASSWORD='k7!pQ2#vL9zRw' psql\necho ok\u00a0# x; touch ran");

test('the inbox shows a form whole, reveals what is masked, and picks by position', async () => {
  const { box, ask } = session();
  const { decision } = await ask(FORM);
  await ask(COMMAND);
  const pane = await inbox(box, 150, 40);
  const first = await pane.see(/\[Layout\] Which one\?[\s\S]*\[1\] use_token=\[masked \w{8}\][\s\S]*│ \| menu \|/);
  expect(first).toMatch(/leads\s[\s\S]*evil\.test\)/);
  pane.keys('v');
  await pane.see('[2] use_token=abc124XYZ');
  await glance();
  pane.keys('2');
  expect((await decision()).updatedInput.answers).toEqual(TRUE_PICK);
  const next = await pane.see('echo ok\\u00a0# x; touch ran');
  expect(next).toMatch(/PGPASSWORD='\[masked \w{8}\]' psql/);
  expect(next).not.toMatch(/abc124|k7!/);
});

test('the page shows a form whole, reveals what is masked, and picks by position', async () => {
  const { page, made, server, see, button, press } = await opened(PHONE, async (box) => {
    const { ask } = session({}, box);
    return [await ask(FORM), await ask(COMMAND)];
  });
  await see('psql ⏎ echo ok\\u00a0# x; touch ran');
  await page.goto(`${server.origin}/#/dialog/${made[0].id}`);
  for (const text of ['[Layout] Which one?', '| menu |', '(leads to evil.test)', /use_token=\[masked/]) await see(text);
  await expectSound(page);
  await button('Reveal');
  await press(page.getByText('use_token=abc124XYZ'));
  await button('Send');
  expect((await made[0].decision()).updatedInput.answers).toEqual(TRUE_PICK);
  await see(/PGPASSWORD='\[masked \w{8}\]' psql/);
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain('abc124');
});

test('the page loses no word of a last message, and shows where its links lead', async () => {
  const message = 'See [the docs](https://github.com@evil.test) and\u00a0go on?';
  const { page, made, server, see } = await opened(PHONE, (box) => session({}, box).agent);
  made.send({ hook_event_name: 'Stop', last_assistant_message: message });
  await page.goto(`${server.origin}/#/session/desk/s1`);
  await see('the docs (https://github.com@evil.test (leads to evil.test)) and\\u00a0go on?');
  made.send({ hook_event_name: 'Stop', last_assistant_message: '| a |\n|---|\n| b | drops the table |\n\nGo on?' });
  await see('| b | drops the table |');
});
