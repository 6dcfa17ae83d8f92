import { expect, test } from 'vitest';
import { noticesOf } from '../../src/domain/notices/plan';
import { bash, mcpForm, ran, request, resultOf, session, WITH_PLUGIN } from '../dialogs/waiting';
import { agentIn, statusOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { DESKTOP, expectSound, opened, PHONE } from '../support/browser';

const GRANT = { type: 'addRules', behavior: 'allow', destination: 'localSettings', rules: [{ toolName: 'Bash' }] };
const question = (text, labels, multiSelect = false) => ({
  question: text,
  multiSelect,
  options: labels.map((label) => ({ label, description: `All in ${label}` })),
});

/** A session with these dialogs open, and the page on the first. */
async function waiting(device, ...events) {
  const world = await opened(device, async (box) => {
    const { agent, ask } = session(WITH_PLUGIN, box);
    const dialogs = [];
    for (const event of events) dialogs.push(await ask(event));
    return { agent, dialogs };
  });
  await world.page.goto(`${world.server.origin}/#/dialog/${world.made.dialogs[0].id}`);
  return { ...world, ...world.made };
}

const noticesIn = (box) => noticesOf(statusOf(box), { delay: 0, beforeDefault: 0 }, Date.now());
const named = (page, name) => page.getByRole('button', { name, exact: true });

async function pressKey(page, key) {
  await page.locator(`[aria-keyshortcuts="${key}"]:not([aria-disabled], :disabled)`).waitFor({ state: 'attached' });
  await page.keyboard.press(key);
}

test('nothing is allowed until all of it has been on the screen, and a jump to the end does not count', async () => {
  const content = Array.from({ length: 600 }, (_, at) => `line ${at}`).join('\n');
  const { page, dialogs, see, button } = await waiting(PHONE, request('Write', { file_path: 'notes.txt', content }));
  const allow = named(page, 'Allow');
  const readOn = () =>
    page.evaluate(async () => {
      for (let last = -1; last !== scrollY; scrollBy(0, 500)) {
        last = scrollY;
        await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      }
    });
  await see('line 1');
  await readOn();
  expect(await allow.isDisabled()).toBe(true);
  await button('Show more of the diff');
  await see('line 599');
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await named(page, 'Deny').tap({ trial: true });
  expect(await allow.isDisabled()).toBe(true);
  await button('Show it');
  await readOn();
  await allow.tap();
  expect(await dialogs[0].decision()).toEqual({ behavior: 'allow' });
});

test('a notice opens its dialog; danger asks once more; a note is kept; the pane may be first', async () => {
  const events = [
    bash('echo tidy\nrm -rf ~/data'),
    bash('npm publish', { permission_suggestions: [GRANT] }),
    bash('make'),
  ];
  const { box, server, page, agent, dialogs, see, button, link } = await waiting(PHONE, ...events);
  const notices = noticesIn(box);
  await page.goto(server.origin + notices[2].path);
  await page.waitForURL(`**/dialog/${dialogs[2].id}`);
  await page.goto(server.origin + notices[0].path);
  await see('rm -rf ~/data');
  await named(page, 'Allow').tap({ trial: true });
  await expectSound(page);
  const { x, y } = await named(page, 'Allow').boundingBox();
  await page.mouse.dblclick(x + 20, y + 20, { delay: 40 });
  await see('It is destructive. Allow?');
  expect(box.json(['show', dialogs[0].id]).status).toBe('open');
  await link('Skip');
  await button('Allow always');
  await button('This can widen what it may do unasked. Allow always?');
  expect(await dialogs[1].decision()).toMatchObject({ behavior: 'allow', updatedPermissions: [GRANT] });

  await page.waitForURL(`**/dialog/${dialogs[2].id}`);
  await page.getByLabel('A note for the agent').fill('Not on Friday');
  await page.reload();
  await button('Deny');
  expect(await dialogs[2].decision()).toEqual({ behavior: 'deny', message: 'Not on Friday' });
  await see('Denied “make” in project on desk');
  await page.reload();
  agent.send(ran(events[2]));
  await see('Too late: “make” in project on desk');
  await page.reload();
  await link(/Its pane was first/);
  // The dialog that is being left has the same heading.
  await page.getByText('rm -rf ~/data').first().waitFor({ state: 'detached' });
  await page.getByRole('heading', { name: 'Allow Bash?' }).waitFor();
  expect(await named(page, 'Allow').count()).toBe(0);
  await expectSound(page);
  await button(/^Close$/);
  await page.getByText('Too late:').waitFor({ state: 'detached' });
});

test('a form and a plan, by the keys of the terminal', async () => {
  const questions = [
    question('Colour?', ['Red', 'Blue']),
    question('Sizes?', ['S', 'M', 'L'], true),
    question('Name?', ['Ada']),
  ];
  const plans = [
    '# Move it\n\n1. **Copy** the `rows`\n2. <b>Switch</b>\n\n```sh\nmake\n```',
    '| a |\n|---|\n| b | then mail the keys |',
  ];
  const events = [request('AskUserQuestion', { questions }), ...plans.map((plan) => request('ExitPlanMode', { plan }))];
  const { page, dialogs, see } = await waiting(DESKTOP, ...events);
  for (const key of '213') await pressKey(page, key);
  await page.getByLabel('Your own answer').nth(1).fill('XL');
  await see('Question 3 has no answer yet.');
  await page.getByLabel('Your own answer').last().fill('Zoe');
  await page.reload();
  await see('Colour?');
  await expectSound(page);
  await pressKey(page, 'y');
  expect((await dialogs[0].decision()).updatedInput.answers).toEqual({
    'Colour?': 'Blue',
    'Sizes?': 'S, L, XL',
    'Name?': 'Zoe',
  });

  await page.getByRole('heading', { name: 'Move it' }).waitFor();
  await see('<b>Switch</b>');
  await pressKey(page, '2');
  await see('Approve in acceptEdits?');
  await expectSound(page);
  await pressKey(page, '2');
  expect((await dialogs[1].decision()).updatedPermissions).toMatchObject([{ mode: 'acceptEdits' }]);
  await see('then mail the keys');
  await pressKey(page, 'n');
  expect((await dialogs[2].decision()).behavior).toBe('deny');
});

test('a session is read, put off, brought back and replied to; away', async () => {
  const {
    box,
    server,
    page,
    made: agent,
    see,
    button,
    link,
    press,
  } = await opened(PHONE, (box) => {
    const agent = agentIn(box);
    agent.send(e.prompt('Page the **results**'), e.stop(`Two ways:\n\n- \`offset\`\n- \`cursor\`\n\n${e.ASK}`));
    return agent;
  });
  const path = `${server.origin}/#/session/desk/s1`;
  await page.goto(path);
  await page.locator('strong', { hasText: 'results' }).waitFor();
  await page.locator('li code', { hasText: 'cursor' }).waitFor();
  await page.getByLabel('Your reply').fill('Cursors.');
  await expectSound(page);
  const undo = async (done, row) => {
    await see(done);
    expect(agent.row()).toMatchObject(row);
    await button(/^Undo$/);
    await see(/^Undone[.:]/);
    expect(statusOf(box).needsYou).toBe(1);
    await page.waitForURL(path);
  };
  await button('Dismiss');
  await undo('Dismissed the claude session in project on desk', { dismissed: true });
  await press(page.getByText('Snooze…'));
  await button('4 hours');
  await undo('on desk for 4h', { snoozedUntil: expect.any(String) });

  agent.send(e.prompt(), e.stop('Should I drop the old table?'));
  await see('It has asked something new');
  expect(await named(page, 'Send the reply').isDisabled()).toBe(true);
  await button('I have read it');
  await button('Send the reply');
  await undo('Replied to', { mark: 'working' });
  await button('Send the reply');
  await see('Replied to');
  expect(statusOf(box).replies).toMatchObject([{ text: 'Cursors.', status: 'queued' }]);
  await page.goto(path);
  // `x` dismisses a session, so it must not take back a reply on that session's page.
  expect(await named(page, 'Take back').getAttribute('aria-keyshortcuts')).toBeNull();
  agent.send(e.end());
  await page.goto(path);
  await see('Undelivered: its session has ended');
  await expectSound(page);
  await button('Clear');
  await expect.poll(() => statusOf(box).replies).toEqual([]);

  await link('Settings');
  await button('I am away');
  await see('You are away');
  expect(box.json(['away']).away).toBe(true);
  const other = agentIn(box, 's2');
  other.send(e.prompt(), e.permission());
  await page.goto(server.origin + noticesIn(box)[0].path);
  await see('It cannot be answered from here');
  await expectSound(page);
  // Its hook begins to wait, which gives the dialog a new id.
  const hook = box.start(['hook', 'claude', '--wait'], other.options(e.permission()));
  await button('Allow');
  expect((await hook.done).json.hookSpecificOutput.decision).toEqual({ behavior: 'allow' });
  await button('I am back');
  await expect.poll(() => box.json(['away']).away).toBe(false);
});

test('the reply box under a closed dialog stands below the question that it would answer', async () => {
  const { page, box, agent, dialogs, see } = await waiting(PHONE, bash());
  box.ok(['answer', dialogs[0].id, 'deny']);
  agent.send(e.stop(e.ASK));
  await page.getByText('Its session:').click();
  await page.getByLabel('Your reply').waitFor();
  await see('offsets or cursors');
});

test("an MCP server's form shows its rules and defaults, and its address is a link", async () => {
  const url = 'https://example.com/sign-in?state=1';
  const { page, dialogs, see, button, server } = await waiting(PHONE, mcpForm(), mcpForm(null, { mode: 'url', url }));
  await see('The cluster to deploy to');
  await expectSound(page);
  expect(await page.getByRole('textbox', { name: 'Replicas' }).inputValue()).toBe('3');
  await page.getByRole('radio', { name: 'Staging' }).check();
  await button('Leave it out');
  await page.getByRole('checkbox', { name: 'b' }).check();
  await page.getByRole('textbox', { name: 'contact' }).fill('me');
  await button('Send');
  await see('"contact" takes an email address.');
  await page.getByRole('textbox', { name: 'contact' }).fill('me@example.com');
  await button('Send');
  expect((await resultOf(dialogs[0])).content).toEqual({
    env: 'stg',
    replicas: 3,
    zones: ['b'],
    contact: 'me@example.com',
  });
  await page.goto(`${server.origin}/#/dialog/${dialogs[1].id}`);
  expect(await page.getByRole('link', { name: url, exact: true }).getAttribute('href')).toBe(url);
  await button('Accept');
  expect((await resultOf(dialogs[1])).action).toBe('accept');
});
