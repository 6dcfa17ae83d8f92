// The page says only what happened, offers only what can work, and leads on to what presses most.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SAID_FOR_MS } from '../../src/domain/inbox/action';
import { bash, request, session } from '../dialogs/waiting';
import { agentIn, jobsEnded } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { expectSound, opened, PHONE } from '../support/browser';
import { minutesLater } from '../support/clock';
import { addDivisible } from '../support/parts';
import { sandbox, until } from '../support/sandbox';
import { serveIn } from '../support/web';

const OPTIONAL = { default: 'y', decideBy: '2h' };

function coveredButtons() {
  return [...document.querySelectorAll('main button')].flatMap((button) => {
    const { left, top, width, height } = button.getBoundingClientRect();
    const hit = document.elementFromPoint(left + width / 2, top + height / 2);
    return width > 0 && hit?.closest('.done-bar') ? button.textContent : [];
  });
}

test('a message names its command and project, stands above the next dialog, covers no button, and goes', async () => {
  const { page, see, link, button } = await opened(PHONE, async (box) => {
    const { ask } = session({}, box);
    const lines = Array.from({ length: 17 }, (_, at) => `echo ${at}`).join('\n');
    for (const command of ['npm ci', lines, 'make', 'make all']) await ask(bash(command));
  });
  const bar = page.locator('.done-bar');
  await link('npm ci');
  await button('Allow');
  await see('echo 16');
  expect(await bar.innerText()).toContain('Allowed “npm ci” in project on desk. Here is the next.');
  expect(await page.evaluate(coveredButtons)).toEqual([]);
  await expectSound(page);
  await link('Skip');
  await bar.waitFor({ state: 'detached', timeout: SAID_FOR_MS / 2 });
  await button('Deny');
  await see('Denied “make”');
  await bar.waitFor({ state: 'detached', timeout: 2 * SAID_FOR_MS });
});

test('an error goes with its cause, and names the ask in place of its id', async () => {
  const { box, made, page, server, see, link, button } = await opened(PHONE, (box) => box.add());
  await link('Keep sessions in Redis?');
  await page.getByLabel('A note for the agent').fill(e.TOKEN);
  await button('Use Redis');
  await see('The note holds what looks like');
  await page.getByLabel('A note for the agent').fill('');
  await page.getByRole('alert').waitFor({ state: 'detached' });

  await page.route('**/rule', (route) => void (server.child.kill('SIGKILL') && route.abort()), { times: 1 });
  await button('Use Redis');
  await see('The server did not answer');
  await serveIn(box, { port: server.port });
  await page.getByText('The server did not answer').first().waitFor({ state: 'detached' });

  await page.route('**/rule', (route) => void (box.ok(['withdraw', made.id]) && route.continue()));
  await button('Use Redis');
  await see('“Keep sessions in Redis?” in project was withdrawn');
});

test('Next is the most pressing that was not skipped, also one that has just arrived', async () => {
  const { box, page, link, button } = await opened(PHONE, (box) => {
    for (const title of ['First?', 'Second?', 'Third?', 'Fourth?']) box.add({ title, ...OPTIONAL });
  });
  const at = (name) => page.getByRole('heading', { name }).waitFor();
  await link('Second?');
  await link('Skip');
  await at('First?');
  box.add({ title: 'Urgent?' });
  await at('5 things need you');
  await button('Use Redis');
  await at('Urgent?');
  await button('Use Redis');
  await at('Third?');
});

test('the search finds what list --search finds: evidence, diffs and the thread', async () => {
  const { box, page } = await opened(PHONE, (box) => {
    box.add({ title: 'Noted?', evidence: { note: 'A zebra crossed.' } });
    box.add({ title: 'Edited?', kind: 'edit', evidence: { files: [{ path: 'zoo.txt', content: 'zebra\n' }] } });
    box.ok(['comment', box.add({ title: 'Asked?' }).id, 'What of the zebra?']);
    box.add({ title: 'Other?' });
  });
  for (const words of ['zebra', 'zoo.txt edited', 'ZEBRA asked']) {
    const titles = box.json(['list', '--search', words]).needs.map(({ title }) => title);
    expect(titles).not.toEqual([]);
    await page.getByLabel('Search').fill(words);
    await expect.poll(() => page.locator('[data-need] strong').allTextContents(), { timeout: 20_000 }).toEqual(titles);
  }
});

test('the history says that a part was taken, and that an overruled default is still in the files', async () => {
  const { made, page, link } = await opened(PHONE, (box) => {
    const part = addDivisible(box);
    box.ok(['rule', part, 'y', '--only', 'b.txt']);
    box.write('notes.txt', 'teh\n');
    const files = [{ path: 'notes.txt', old: 'teh', new: 'the' }];
    const { id } = box.add({ kind: 'edit', title: 'Mend the typo?', evidence: { files }, ...OPTIONAL });
    box.makeDue(id);
    box.ok(['tick']);
    for (const each of [part, id]) box.ok(['apply', each], { session: 's1' });
    box.ok(['rule', id, 'n']);
    return [part, id];
  });
  await link('History');
  const [part, overruled] = await Promise.all(made.map((id) => page.locator(`[data-entry="${id}"]`).innerText()));
  expect(part).toMatch(/part of Use Redis, by you · .*that part applied/);
  expect(overruled).toContain('was applied, and is still in the files');
  await expectSound(page);
});

test('no reply box is drawn for an idle Gemini or a dead session, and no Allow for a host that does not trust this one', async () => {
  const { page, server, see } = await opened(PHONE, async (box) => {
    const input = JSON.stringify({ session_id: 'g1', hook_event_name: 'BeforeAgent', prompt: 'Go' });
    for (const each of [input, input.replace('BeforeAgent', 'AfterAgent')]) box.ok(['hook', 'gemini'], { input: each });
    const dead = agentIn(box, 'dead');
    dead.send(e.prompt());
    await dead.process.kill();
    const gpu = sandbox({ host: 'gpu' });
    await session({}, gpu).ask(bash('make'));
    gpu.ok(['tick']);
    box.ok(['sync', gpu.store]);
  });
  // The session's own request must not be what takes the box away.
  await page.route('**/v1/sessions/*', () => {});
  for (const [path, why] of [
    ['desk/g1', 'offers no way to start a turn'],
    ['desk/dead', 'The session has crashed'],
    ['gpu/s1', 'gpu does not trust this host'],
  ]) {
    await page.goto(`${server.origin}/#/session/${path}`);
    await see(why);
    expect(await page.locator('textarea, button:text-is("Allow"), button:text-is("Deny")').count()).toBe(0);
  }
});

test('a dialog that was left to its pane offers away only while that is off', async () => {
  const { box, page, see, link } = await opened(PHONE, (box) => session({}, box).ask(bash('make', { agent_id: 'a1' })));
  await link('project on desk');
  await see('once you say in Settings that you are away');
  box.ok(['away', 'on']);
  await page.reload();
  await see('it opened while you were not away');
  expect(await page.locator('article').innerText()).not.toContain('Settings');
});

test('each blind spot that an action can mend is mended from the page', async () => {
  const { box, page, see, press, button } = await opened(PHONE, async (box) => {
    const crashed = agentIn(box);
    crashed.send(e.prompt());
    await crashed.process.kill();
    box.ok(['tick'], minutesLater(-10, { NEEDS_HOST: 'gpu' }));
    box.configure({ peers: [join(box.home, 'unmounted/shared')] });
  });
  const mend = async (words, ...labels) => {
    const spot = page.locator('.spot', { hasText: words });
    for (const name of labels) await press(spot.getByRole('button', { name }));
    await spot.waitFor({ state: 'detached' });
  };
  await see('gpu has been silent');
  expect(await page.locator('.blind-spots').innerText()).not.toContain('terminal');
  await expectSound(page);
  await press(page.locator('[data-session=s1]'));
  await button('Dismiss');
  await see('Dismissed the claude session in project on desk');
  await mend('gpu has been silent', 'Mark gpu as stopped', 'Is gpu off on purpose?');
  await button('Sync now');
  await see('Syncing in the background');
  await until(() => box.json(['status']).hosts.find(({ host }) => host === 'desk').publishedAt);
  await jobsEnded(box);
});

test("a plan's table keeps its words whole, and the tabs stay on the screen with large text", async () => {
  const row = '| Backfill | infrastructure | PostgreSQL replication | unrecoverable | Wednesday |';
  const plan = `| Step | Owner | Touches | Risk | When |\n|-|-|-|-|-|\n${row}\n\n| Step | Owner |\n|-|-|\n| Backfill | infrastructure |`;
  const { page, see, link } = await opened(PHONE, (box) => session({}, box).ask(request('ExitPlanMode', { plan })));
  await link('project on desk');
  await see('unrecoverable');
  const brokenWords = () =>
    [...document.querySelectorAll('td')].flatMap(({ firstChild: text }) =>
      [...text.data.matchAll(/\w+/g)].flatMap(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return range.getClientRects().length > 1 ? word : [];
      }),
    );
  expect(await page.evaluate(brokenWords)).toEqual([]);
  expect(await page.locator('th:visible').allTextContents()).toEqual(['Step', 'Owner']);
  await expectSound(page);

  await page.evaluate(() => document.documentElement.style.setProperty('font-size', '32px'));
  const cutOff = (tabs) =>
    tabs.filter((tab) => tab.getBoundingClientRect().right > innerWidth || tab.scrollWidth > tab.clientWidth).length;
  expect(await page.locator('nav a').evaluateAll(cutOff)).toBe(0);
  await expectSound(page);
});
