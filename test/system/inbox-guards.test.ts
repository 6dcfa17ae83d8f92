// The terminal has the page's guards, undo and words.
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CONFIRM_WITHIN_MS } from '../../src/domain/inbox/action';
import { bash, ran, session } from '../dialogs/waiting';
import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { minutesLater } from '../support/clock';
import { laptopFor } from '../support/laptop';
import { sandbox, until } from '../support/sandbox';
import { glance, inbox, read } from './inbox-pane';

const OPTIONAL = { default: 'y', decideBy: '2h' };
const writing = (path, content) => ({ kind: 'edit', evidence: { files: [{ path, content }] } });

async function press(pane, key, wanted) {
  await glance();
  pane.keys(key);
  return pane.see(wanted);
}

test('a long diff is approved only once all of it has been shown, and never in bulk', async () => {
  const box = sandbox();
  const { id } = box.add(writing('long.txt', Array.from({ length: 450 }, (_, at) => `line ${at}\n`).join('')));
  const pane = await inbox(box);
  await press(pane, 'y', /Not allowed yet: 4\d\d lines/);
  await press(pane, 'v', 'review 1 marked');
  await press(pane, 'R', /its diff is long[\s\S]*Each of them is left out/);
  await press(pane, 'y', 'Nothing was done');
  await press(pane, 'Enter', /^1 thing needs you.\nKeep/);
  await press(pane, 'G', '+line 449');
  await press(pane, 'y', 'Not allowed yet');
  expect(box.json(['show', id]).status).toBe('open');
  await until(() => pane.keys('Space') === '' && pane.screen().includes('+line 449'));
  await press(pane, 'y', '✓ Ruled');
});

test('marked asks that were snoozed, asked back on or given a note are left out', async () => {
  const box = sandbox();
  const [plain, noted, snoozed, asked] = ['Plain?', 'Noted?', 'Snoozed?', 'Asked?'].map(
    (title) => box.add({ title, ...writing(`${title.slice(0, -1)}.txt`, 'all is well\n') }).id,
  );
  const pane = await inbox(box, 120, 40);
  for (const [at, title] of ['Plain', 'Noted', 'Snoozed', 'Asked'].entries()) {
    await pane.see(new RegExp(`> blocking .*${title}`));
    if (title === 'Noted') {
      pane.keys('m');
      pane.enter('No wait, do NOT');
      await pane.see('Your note');
    }
    await press(pane, 'v', `review ${at + 1} marked`);
    pane.keys('j');
  }
  box.ok(['comment', asked, 'Why?']);
  await press(pane, 'R', /\+all is well[\s\S]*begun a note[\s\S]*asked back on it[\s\S]*Take 2 recommendations\?/);
  box.ok(['snooze', snoozed, '--until', '2h']);
  await pane.see('A marked ask has changed');
  await press(pane, 'R', /you have snoozed it[\s\S]*Take 1 recommendation\?/);
  await press(pane, 'y', 'on 1 of 4');
  expect([plain, noted, snoozed, asked].map((id) => box.json(['show', id]).status)).toEqual([
    'ruled',
    'open',
    'open',
    'open',
  ]);
});

test('the lock on a changed ask outlasts a move away and a new start', async () => {
  const box = sandbox();
  const { id } = box.add({ title: 'First?' });
  box.add({ title: 'Second?' });
  const pane = await inbox(box);
  await press(pane, 'j', /> .*Second/);
  box.ok(['amend', id, '--why', 'It does more now.'], { session: 's1' });
  await press(pane, 'k', 'This ask changed after it was shown');
  await press(pane, 'q', 'ended 0');
  pane.enter('clear; needs');
  await pane.see('This ask changed after it was shown');
  await press(pane, 'y', 'Nothing was done: this ask changed');
  await read();
  await press(pane, 'y', '✓ Ruled “Use Redis” on “First?”');
});

test('a question is dropped in time, and y does not confirm the option that is not y', async () => {
  const box = sandbox();
  const { id } = box.add({ kind: 'spend', evidence: { note: 'It costs $40.' } });
  const pane = await inbox(box);
  await press(pane, 'n', /Use Postgres”\?\nn or Enter confirm/);
  await press(pane, 'y', 'Nothing was done');
  await read();
  await press(pane, 'y', 'y or Enter confirm');
  await pause(CONFIRM_WITHIN_MS);
  await pane.see('It was not confirmed');
  await press(pane, 'Enter', 'Esc back');
  expect(box.json(['show', id]).status).toBe('open');
});

test('u stops at an act that cannot be undone, and a ruling goes on to what has just arrived', async () => {
  const box = sandbox();
  const [, second] = ['First?', 'Second?', 'Third?', 'Fourth?'].map((title) => box.add({ title, ...OPTIONAL }).id);
  const pane = await inbox(box);
  await press(pane, 'j', /> .*Second/);
  box.add({ title: 'Urgent?' });
  await pane.see('Urgent?');
  await read();
  await press(pane, 'y', /> .*Urgent[\s\S]*Here is the next/);
  pane.keys('c');
  pane.type('Why?');
  await press(pane, 'Enter', /> .*Third/);
  await press(pane, 'u', 'That cannot be undone: Asked back on “Urgent?” in project.');
  expect(box.json(['show', second]).status).toBe('ruled');
});

test('an answer for another host leaves no gone row, and one that came too late stays until it is closed', async () => {
  const { box: desk, ask, agent } = session();
  const { laptop, sync } = laptopFor(desk, true);
  const { decision } = await ask(bash('make'));
  desk.ok(['tick']);
  sync();
  const pane = await inbox(laptop);
  await press(pane, 'n', '✓ Denied “make” in project on desk');
  sync();
  await decision();
  sync();
  expect(await pane.lose('permit')).not.toContain('gone');
  await press(pane, 'q', 'ended 0');
  agent.send(ran(bash('make')));
  sync();
  pane.enter('clear; needs');
  await pane.see(/Too late \(1\)[\s\S]*q quit/);
  await press(pane, 'Tab', /your answer \(denied\) had no effect[\s\S]*x close/);
  await press(pane, 'x', 'Closed the notice');
  await pane.lose('Too late (1)');
});

test('at 80 by 24 a command is allowed without the lines about "always", which only "always" waits for', async () => {
  const { box, ask } = session();
  const rule = (at) => ({
    type: 'addRules',
    behavior: 'allow',
    destination: 'localSettings',
    rules: [{ toolName: `Tool${at}` }],
  });
  const dialog = await ask(
    bash('npm test', { permission_suggestions: Array.from({ length: 20 }, (_, at) => rule(at)) }),
  );
  const pane = await inbox(box);
  await press(pane, 'a', 'Not allowed yet');
  await press(pane, 'y', '✓ Allowed');
  expect(await dialog.decision()).toEqual({ behavior: 'allow' });
});

test('an empty board and an unknown quota take no line, and x mends a blind spot', async () => {
  const box = sandbox();
  const agent = agentIn(box);
  agent.send(e.prompt());
  box.ok(['hook', 'statusline'], agent.options({ rate_limits: { five_hour: { used_percentage: 9, resets_at: 1 } } }));
  box.ok(['tick'], minutesLater(-10, { NEEDS_HOST: 'gpu' }));
  expect(box.json(['status']).quota).toMatchObject([{ usedPercent: null }, { usedPercent: null }]);
  const pane = await inbox(box, 120, 30);
  expect(await press(pane, 'Tab', 'x mark gpu as stopped')).not.toMatch(/Board|5-hour/);
  await press(pane, 'x', 'Is gpu off on purpose?');
  await press(pane, 'y', 'All clear');
  expect(await press(pane, 'j', 'r reply')).not.toContain('unknown');
});

test('the search finds an ask by its evidence', async () => {
  const box = sandbox();
  box.add({ title: 'Other?' });
  box.add({ title: 'Noted?', evidence: { note: 'A zebra crossed.' } });
  const pane = await inbox(box);
  pane.enter('/zebra');
  expect(await pane.see(/\(1 of 2\).*\n> .*Noted/)).not.toContain('Other?');
});

test('a queue is edited by entry, and a value shows its conflict', async () => {
  const box = sandbox();
  const board = (...args) => box.ok(['board', ...args], { session: 's1' }).stdout;
  board('put', 'todo', 'Tag it\nRun the tests');
  board('put', 'goal', 'Ship');
  const pane = await inbox(box, 120, 30);
  await press(pane, 'Tab', /> todo +2 entries[\s\S]* 1\. Tag it[\s\S]* 2\. Run the tests/);
  pane.keys('a');
  pane.type('Announce');
  await press(pane, 'Enter', '✓ Added “Announce” to “todo”');
  await press(pane, 'j', 'Entry 1 of 3');
  await press(pane, '>', 'Entry 2 of 3');
  await press(pane, 'Enter', 'todo: Tag it');
  expect(board('pop', 'todo')).toBe('Run the tests\n');
  pane.enter(' twice');
  await pane.see('✓ Saved “Tag it twice”');
  expect(board('get', 'todo')).toBe('Tag it twice\nAnnounce\n');

  await press(pane, 'Enter', 'todo: Tag it twice');
  board('pop', 'todo');
  pane.enter(' more');
  await pane.see('Enter adds yours as a new entry');
  expect(board('get', 'todo')).toBe('Announce\n');
  await press(pane, 'Escape', 'Enter goes to the next');

  pane.keys('G');
  await press(pane, 'Enter', 'goal: Ship');
  board('put', 'goal', 'Wait\nfor QA');
  pane.enter(' it');
  await pane.see('“goal” has been changed to: Wait');
  expect(board('get', 'goal')).toBe('Wait\nfor QA\n');
  await press(pane, 'Enter', '✓ Saved “goal”');
  expect(board('get', 'goal')).toBe('Ship it\n');
});

test('u goes on past its own undo, to the act before on the same ask', async () => {
  const box = sandbox();
  const { id } = box.add();
  const pane = await inbox(box);
  await press(pane, 'h', '✓ Held');
  await press(pane, 'y', '✓ Ruled');
  await press(pane, 'u', 'is open again');
  await read();
  await press(pane, 'u', 'is not held');
  expect(box.json(['show', id])).toMatchObject({ status: 'open', held: false });
});
