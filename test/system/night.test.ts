import { expect, onTestFinished, test } from 'vitest';
import { statusOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { ENTRY, night, REVERTED, WARNING } from '../steering/night';
import { expectSound, launchBrowser, openPage, PHONE } from '../support/browser';
import { until } from '../support/sandbox';
import { serveIn } from '../support/web';
import { glance, inbox, read } from './inbox-pane';

// The same morning, from each screen, on a host where only two of the eight agents run.

const SINCE = 'Since you left: 2 finished, 2 failed, 2 stalled.';

/** The agent goes on with this event until its hook prints `wanted`. */
const hears = (agent, wanted, event = e.after()) => until(() => agent.send(event).includes(wanted));

/** What the agents on desk are told, and do. */
function agentsOf({ desk, agents, hook, client }) {
  return {
    async isDeniedAndStopped() {
      expect((await hook.done).json.hookSpecificOutput.decision).toMatchObject({ behavior: 'deny', interrupt: true });
      agents.asks.live('idle');
    },
    async isStopped(name) {
      await hears(agents[name], '"continue":false');
      agents[name].live('idle');
    },
    isResumed: () => client.started(2),
    async takesEntry() {
      await until(() => statusOf(desk).replies.some(({ entry }) => entry));
      await hears(agents.done, ENTRY, e.taskNotice());
      await until(() => statusOf(desk).board[0].value === '');
    },
  };
}

test('a night of eight agents is settled from the terminal', async () => {
  const fleet = await night();
  const { laptop, desk, agents } = fleet;
  const agent = agentsOf(fleet);
  const pane = await inbox(laptop, 140, 40);
  const press = async (key, wanted) => {
    await read();
    pane.keys(key);
    await pane.see(wanted);
  };
  const select = async (words) => {
    pane.keys('g');
    for (let moves = 0; moves < 20; moves++) {
      await glance();
      if (new RegExp(`^>.*${words}`, 'm').test(pane.screen())) return;
      pane.keys('j');
    }
    throw new Error(`No row has ${words}:\n${pane.screen()}`);
  };
  expect(await pane.see(/Drop the old invoices[\s\S]*NO BACKUP[\s\S]*\[y\] allow/)).toContain(SINCE);
  await press('s', 'Denied');
  await agent.isDeniedAndStopped();

  await select('crashed');
  await press('c', 'Resuming');
  await agent.isResumed();
  for (const [name, state] of Object.entries({ loops: 'looping', hangs: 'silent' })) {
    await select(state);
    await press('s', 'Stop its turn?');
    await press('y', 'Stopping');
    await agent.isStopped(name);
  }
  await select('limited');
  await pane.see('resets in 2h');
  await press('c', 'goes on by itself');
  await press('x', 'Dismissed');

  await select('2 files');
  await press('d', '+size = 20');
  await press('Escape', 'All 14 tests pass.');
  await press('w', 'as your reply?');
  expect(pane.screen()).toContain(ENTRY);
  await press('w', 'Replied');
  await agent.takesEntry();

  await select('working .* laptop');
  await press('v', 'reply to 1 marked');
  await press('i', 'Reply to 1 session');
  pane.enter('Rebase first.');
  await pane.see('on its way to 1 of 1');
  await hears(agents.works, 'Rebase first.');

  await select('ended');
  await pane.see(REVERTED);
  desk.ok(['tick']);
  await pane.see('No asks. 1 finished turn unread.');
  await press('X', 'All clear');
});

test('a night of eight agents is settled from a phone', async () => {
  const fleet = await night();
  const { laptop, desk, agents } = fleet;
  const agent = agentsOf(fleet);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const { page } = await openPage(browser, (await serveIn(laptop)).url, PHONE);
  const see = (text) => page.getByText(text).first().waitFor();
  const tap = async (...names) => {
    for (const name of names) await page.getByRole('button', { name }).first().tap();
  };
  const home = () => page.getByRole('link', { name: 'Inbox' }).last().tap();
  const open = async (task) => {
    await home();
    await page.getByRole('link', { name: task }).tap();
  };
  await see(SINCE);
  await expectSound(page);

  await open('Drop the old invoices');
  await see(WARNING);
  await tap('Deny and stop');
  await agent.isDeniedAndStopped();
  await open('crashed');
  await tap('Resume');
  await agent.isResumed();
  for (const [name, task] of Object.entries({ loops: 'Make the lint pass', hangs: 'Run the browser tests' })) {
    await open(task);
    await tap('Stop its turn', 'Stop its turn?');
    await agent.isStopped(name);
  }
  await open('Translate the guide');
  await see('resets in 2h');
  await tap('Dismiss');

  await open('Raise the pool size');
  await tap('Show its changes');
  await see('size = 20');
  await tap('Give it the next');
  await see(ENTRY);
  await expectSound(page);
  await tap('Send it as your reply');
  await agent.takesEntry();

  await home();
  await tap(/^Mark$/);
  await page.getByRole('checkbox', { name: 'project on laptop' }).tap();
  await tap('Review 1 marked');
  await page.getByLabel('Your reply').fill('Rebase first.');
  await tap('Send now');
  await hears(agents.works, 'Rebase first.');

  desk.ok(['tick']);
  await see('No asks. 1 finished turn unread.');
  await open('Upgrade the router');
  await see(REVERTED);
  await see('All clear');
});
