import { expect, test } from 'vitest';
import { asking } from '../allow/asking';
import { commandsIn, fakeNtfy } from '../app/notices/fixture';
import { bash } from '../dialogs/waiting';
import { expectSound, opened, PHONE } from '../support/browser';
import { filesIn, sandbox, until } from '../support/sandbox';
import { glance, inbox, read } from './inbox-pane';

async function fill(box) {
  const dialogs = [];
  for (const command of ['npm test', 'npm test', 'npm test', 'cargo build -r', 'cargo build'])
    dialogs.push(await asking(box, bash(command)));
  return dialogs;
}

const decisionsOf = async (dialogs) =>
  (await Promise.all(dialogs.map(({ decision }) => decision()))).map(({ behavior }) => behavior);

test('in the terminal, a group is opened and answered, and one key makes a rule', async () => {
  const box = sandbox();
  const dialogs = await fill(box);
  const pane = await inbox(box, 100, 36);
  const press = async (key, wanted) => {
    await read();
    pane.keys(key);
    return pane.see(wanted);
  };
  await pane.see(/\[×3\] Allow Bash\? npm test[\s\S]*\[y\] allow all 3[\s\S]*Asked by/);
  await press('e', '[y] allow  ');
  await press('n', '✓ Denied “npm test” in project on desk');
  await press('e', '[y] allow all 2');
  await press('y', '✓ Allowed 2 of 2 that ask “npm test” in project.');
  await pane.see(/starts with: cargo build *\n.*In project/);
  await press('l', '✓ Added the rule “cargo build” for project.');
  expect(await decisionsOf(dialogs)).toEqual(['deny', 'allow', 'allow', 'allow', 'allow']);
  await pane.see('Rules answered 2');
  await press('u', 'Removed the rule “cargo build”.');
  expect(box.json(['allow', 'list']).rules).toEqual([]);
});

test('on the page, a group is opened and answered, and one tap makes a rule', async () => {
  const { page, made, see, button, link } = await opened(PHONE, fill);
  await see('×3');
  expect(await page.locator('a.card').count()).toBe(3);
  await link(/×3/);
  await see('Asked by');
  await expectSound(page);
  await button('List each by itself');
  await until(async () => (await page.locator('a.card').count()) === 5);
  await glance();
  await link(/npm test/);
  await button('Show all 3 as one');
  await button('Allow all 3');
  await see('Allowed 3 of 3');
  await see('Allow every command that starts with: cargo build');
  await read();
  await button('Allow by rule');
  await see('Added the rule “cargo build”');
  expect(await decisionsOf(made)).toEqual(Array(5).fill('allow'));
  await link('Settings');
  await see('project · answered 2 · ends in');
  await expectSound(page);
  await button('Remove');
  await see('There are none.');
});

async function withNtfy(box) {
  const ntfy = await fakeNtfy();
  box.configure({ notify: { ntfy: { url: ntfy.url }, delay: '0' } });
  box.ok(['board', 'put', 'todo', 'Tag it']);
  return { ntfy, ...commandsIn(box) };
}

test.each([
  ['quitting', (pane) => pane.keys('q')],
  ['closing the terminal', (pane) => pane.tmux('kill-server')],
])('no notice goes while the terminal inbox is open, and %s lets them go', async (_, leave) => {
  const box = sandbox();
  const { ntfy, add, settle } = await withNtfy(box);
  const pane = await inbox(box);
  await add();
  await settle();
  expect(ntfy.tries).toBe(0);
  leave(pane);
  await until(() => ntfy.sent.length === 1);
});

test('no notice goes while the page is in sight, and closing it lets them go', async () => {
  const { box, page, made, see } = await opened(PHONE, withNtfy);
  await see('All clear');
  await until(() => Object.keys(filesIn(`${box.store}/looks`)).length > 0);
  await made.add();
  await made.settle();
  expect(made.ntfy.tries).toBe(0);
  await page.goto('about:blank');
  await until(() => made.ntfy.sent.length === 1);
});
