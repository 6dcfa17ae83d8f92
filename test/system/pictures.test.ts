import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { bash, request, session } from '../dialogs/waiting';
import { DESKTOP, launchBrowser, openPage, PHONE } from '../support/browser';
import { sampleStore } from '../support/sample-store';
import { sandbox } from '../support/sandbox';
import { serveIn } from '../support/web';

// With PICTURES=FOLDER this also keeps a picture of every view. docs/page.png is its inbox-desktop-light.png,
// and docs/page-phone.png its need-phone-dark.png.

const TABLE =
  '| Step | Owner | Touches | Risk |\n|-|-|-|-|\n| Backfill | infrastructure | PostgreSQL replication | unrecoverable |';
const PLAN = `# Move it\n\n1. Copy the \`rows\`\n2. Switch over\n\n${TABLE}`;

const browser = await launchBrowser();
afterAll(() => browser.close());

test('every view fits both widths, in light and dark', async () => {
  const box = sandbox();
  box.ok(['board', 'put', 'todo', '']);
  const { url, origin, readToken, child } = await serveIn(box);
  const devices = Object.entries({ phone: PHONE, desktop: DESKTOP });
  const opened = await Promise.all(devices.map(([, device]) => openPage(browser, origin, device)));
  const look = async (name, address, text) => {
    for (const [at, [size, { viewport }]] of devices.entries()) {
      const { page } = opened[at];
      if (address) await page.goto(new URL(address, origin).href);
      await page.getByText(text).first().waitFor();
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(viewport.width);
      for (const colorScheme of process.env.PICTURES ? ['light', 'dark'] : []) {
        await page.emulateMedia({ colorScheme });
        await page.waitForTimeout(250);
        await page.screenshot({ path: join(process.env.PICTURES, `${name}-${size}-${colorScheme}.png`) });
      }
    }
  };
  await look('no-token', '', 'needs the link');
  await look('clear', url, 'All clear');
  const { pool, runner, paging } = sampleStore(box);
  box.ok(['substates', 'set', '--preset']);
  await look('inbox', '', 'Needs a decision');
  for (const { page } of opened) await page.getByRole('button', { name: 'Mark', exact: true }).click();
  await look('marking', '', 'Recommended:');
  for (const { page } of opened)
    for (const name of ['Raise the pool', 'Rent a larger']) await page.getByRole('checkbox', { name }).click();
  await look('review', '#/marked', 'Take 1 recommendation');
  await look('marked', '#/', 'Review 2 marked');
  for (const { page } of opened) await page.getByRole('button', { name: 'Cancel' }).click();
  await look('need', `#/need/${pool}`, 'still applies');
  await look('board', '#/board', 'Add a line');
  for (const { page } of opened) await page.getByRole('link', { name: 'Edit entry 1' }).click();
  await look('entry', '', 'An entry of todo');
  await look('settings', '#/settings', 'Revision 1');
  box.ok(['rule', runner, 'y', '--note', 'For a month']);
  await look('history', '#/history', 'For a month');
  await look('ruled', `#/need/${runner}`, 'Reopen');
  box.write('src/db.ts', 'export {};\n');
  await look('stale', `#/need/${pool}`, 'is stale');
  const names = ['Product calls that only I can make', 'Money', 'Access', 'Reviews', 'Releases', 'Operations'];
  const states = names.map((name) => ({ name, description: `Asks about ${name}` }));
  box.ok(['substates', 'set', '--from', '-'], { input: JSON.stringify(states) });
  const turn = {
    session_id: 'api',
    cwd: '/home/dev/api',
    hook_event_name: 'Stop',
    last_assistant_message: 'Should I use tabs?',
  };
  box.ok(['hook', 'claude'], { input: JSON.stringify(turn), env: { CLAUDE_PID: String(process.pid) } });
  await look('six-columns', '#/', 'Not sorted:');
  await look('session', '#/session/desk/api', 'Should I use tabs?');
  const { ask } = session({}, box);
  const options = ['Red', 'Blue'].map((label) => ({ label, description: `All in ${label}` }));
  for (const [name, event, text] of [
    ['permission', bash(`npm test &&\n  git push origin ${'fix-the-invoices-'.repeat(8)}`), 'git push origin'],
    ['form', request('AskUserQuestion', { questions: [{ question: 'Which colour?', options }] }), 'All in Red'],
    ['plan', request('ExitPlanMode', { plan: PLAN }), 'Switch over'],
  ])
    await look(name, `#/dialog/${(await ask(event)).id}`, text);
  for (const { page } of opened) await page.goto(new URL(`#/need/${paging}`, origin).href);
  for (const [at, name] of ['Hold', 'Release the hold'].entries())
    await opened[at].page.getByRole('button', { name }).click();
  await look('said', '', 'Undo');
  await look('read-only', `#token=${readToken}`, 'read-only');
  await look('read-only-need', `#/need/${pool}`, 'is stale');
  expect(opened.flatMap(({ faults }) => faults)).toEqual([]);
  child.kill();
  await look('lost', '#/', 'Lost the server');
});
