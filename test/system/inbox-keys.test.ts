import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox';
import { tmuxIn } from '../support/tmux';
import { glance, inbox, SIZES } from './inbox-pane';

const LOGIN = {
  kind: 'credential',
  title: 'Log in',
  options: [],
  recommendation: '',
  evidence: { note: 'Run `npm login`.' },
};

test.each(SIZES)("at %i by %i: an answer in words, a hold and a credential's done", async (width, height) => {
  const box = sandbox();
  const choice = box.add();
  const login = box.add(LOGIN);
  const pane = await inbox(box, width, height);
  pane.enter('/redis');
  pane.keys('m');
  pane.enter('Neither: 署名付き cookies');
  await pane.see('Enter answer and close');
  pane.keys('Enter');
  await pane.see('✓ Answered in words');
  expect(box.json(['show', choice.id])).toMatchObject({
    status: 'ruled',
    ruling: { note: 'Neither: 署名付き cookies' },
  });
  pane.keys('Escape');
  await pane.see(/\[d\] Done[\s\S]*d done/);
  await glance();
  pane.keys('h');
  await pane.see(/> held[\s\S]*✓ Held/);
  expect(box.json(['show', login.id])).toMatchObject({ status: 'open', held: true });
  await glance();
  pane.keys('d');
  await pane.see('All clear');
  expect(box.json(['show', login.id]).ruling.key).toBe('done');
});

test('the same key rules one ask after another', async () => {
  const box = sandbox();
  const titles = ['First?', 'Second?', 'Third?'];
  for (const title of titles) box.add({ title });
  const pane = await inbox(box);
  for (const title of titles) {
    pane.keys('y');
    await pane.see(`✓ Ruled “Use Redis” on “${title}” in project.`);
    await glance();
  }
  expect(box.json(['list']).needs).toEqual([]);
});

test('a key typed before the inbox is up rules nothing, and the screen says so', async () => {
  const box = sandbox();
  const { id } = box.add();
  const pane = tmuxIn(box).open('desk');
  pane.enter(`sh -c 'echo waiting$$; until test -e go; do sleep 0.1; done; exec needs'`);
  await pane.see(/waiting\d/);
  pane.keys('y');
  await pane.see(/^y/m);
  box.write('go', '');
  await pane.see('Too quick');
  expect(box.json(['show', id]).status).toBe('open');
});

test('a ruling goes on to the next need, and a dismissal stays among the asks', async () => {
  const box = sandbox();
  box.ok(['substates', 'set', '--preset']);
  box.add();
  box.add(LOGIN);
  for (const session of ['one', 'two']) box.ok(['report', 'waiting', '--message', 'Should I merge it?'], { session });
  const pane = await inbox(box);
  pane.keys('y');
  await pane.see(/> blocking .*Log in/);
  pane.keys('g');
  await pane.see('We know of no tmux pane');
  await glance();
  pane.keys('x');
  expect(await pane.see('✓ Dismissed')).toMatch(/^2 things need you[\s\S]*> blocking/);
  expect(box.json(['status']).needsYou).toBe(2);
});

test('help and the full screen open and close, and a key in help rules nothing', async () => {
  const box = sandbox();
  const lines = Array.from({ length: 60 }, (_, n) => `line ${n}\n`).join('');
  box.write('a.txt', lines);
  const files = [
    { path: 'a.txt', old: 'line 30', new: 'changed' },
    { path: 'b.txt', content: lines },
  ];
  box.ok(['board', 'put', 'todo', 'ship']);
  for (const session of ['a', 'b', 'c', 'd', 'e']) box.ok(['report', 'running'], { session });
  const { id } = box.add({ kind: 'edit', evidence: { files } });
  const pane = await inbox(box, 80, 22);
  expect(pane.screen()).toMatch(/2 files: a.txt, b.txt\na.txt .*\n-line 30\n\+changed\n[\s\S]*zoom: Enter/);
  pane.keys('?');
  await pane.see('On an ask');
  pane.keys('G');
  await pane.see('Quit; suspend');
  pane.keys('g');
  await pane.see('On an ask');
  pane.keys('y');
  await pane.lose('On an ask');
  expect(box.json(['show', id]).status).toBe('open');
  pane.keys('Enter');
  expect(await pane.see(' line 27\n')).not.toContain('Board (');
  pane.keys('G');
  await pane.see('+line 59');
  pane.keys('Escape');
  await pane.see('Board (');
  pane.keys('Enter');
  await pane.see('Esc back');
  pane.keys('y');
  await pane.see(/Board \([\s\S]*✓ Ruled/);
});
