import { expect, test } from 'vitest';
import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { expectSound, opened, PHONE } from '../support/browser';
import { forge } from '../support/proof';
import { sandbox } from '../support/sandbox';
import { inbox, read } from './inbox-pane';

const [LINT, DROP, YES] = ['Shall I run the linter?', 'Shall I drop the production table?', 'Yes, go ahead'];

function asking(box) {
  const agent = agentIn(box);
  agent.send(e.prompt(), e.stop(LINT));
  return agent;
}

test('the inbox holds back a reply whose question changed while it was typed, and one key sends it', async () => {
  const box = sandbox();
  const agent = asking(box);
  const pane = await inbox(box, 100, 24);
  pane.keys('r');
  pane.type(YES);
  await pane.see(/Reply to .*: Yes, go ahead/);
  agent.send(e.prompt('Yes.'), e.stop(DROP));
  await read();
  pane.keys('Enter');
  await pane.see(/Held back[\s\S]*It would now answer[\s\S]*production table[\s\S]*s send anyway/);
  await read();
  pane.keys('s');
  await pane.see('Sent to the claude session');
  expect(agent.send(e.taskNotice())).toContain(YES);
});

test('the inbox shows an unverified ruling with its mend', async () => {
  const box = sandbox();
  const need = box.add({ default: 'n', decideBy: '1h' });
  forge(box, need);
  const pane = await inbox(box, 100, 30);
  await pane.see(/An unverified ruling does not count[\s\S]*KEY/);
  expect(box.json(['show', need.id]).status).toBe('open');
});

test('the page holds back a reply whose question changed on its way, and warns of an unverified ruling', async () => {
  const { box, server, page, made: agent, see, button } = await opened(PHONE, asking);
  await page.goto(`${server.origin}/#/session/desk/s1`);
  await page.getByLabel('Your reply').fill(YES);
  await page.reload();
  await page.route('**/reply', (route) => {
    agent.send(e.prompt('Yes.'), e.stop(DROP));
    route.continue();
  });
  await button('Send the reply');
  await see(DROP);
  await button('I have read it');
  await page.getByRole('button', { name: 'Send anyway' }).waitFor();
  await expectSound(page);
  await read();
  await button('Send anyway');
  await see('Your reply is on its way.');
  expect(agent.send(e.taskNotice())).toContain(YES);

  const need = box.add();
  forge(box, need);
  await page.goto(`${server.origin}/#/need/${need.id}`);
  await see('An unverified ruling does not count');
});
