import { expect, test } from 'vitest';
import { bash, mcpForm, ran, request, resultOf, session, WITH_PLUGIN } from '../dialogs/waiting';
import { glance, inbox, read } from './inbox-pane';

const SUGGESTED = {
  permission_suggestions: [
    {
      type: 'addRules',
      behavior: 'allow',
      destination: 'localSettings',
      rules: [{ toolName: 'Bash', ruleContent: 'npm test:*' }],
    },
  ],
};
const question = (text, labels, multiSelect = false) => ({
  question: text,
  header: text,
  multiSelect,
  options: labels.map((label) => ({ label, description: `All in ${label}` })),
});

async function press(pane, key, wanted) {
  await glance();
  pane.keys(key);
  return pane.see(wanted);
}

test('each dialog of a session is listed, and allowed, denied with a note or always allowed', async () => {
  const { box, ask } = session();
  const [first, second, third] = [
    await ask(bash('npm ci')),
    await ask(bash('npm run build')),
    await ask(bash('npm test', SUGGESTED)),
  ];
  const { stdout } = box.ok(['status']);
  for (const { id } of [first, second, third]) expect(stdout).toContain(`needs answer ${id.slice(-6)} allow|deny`);
  const pane = await inbox(box);
  await pane.see(/> permit .*npm ci.*\n.*npm run build.*\n.*npm test.*\n[\s\S]*Folder: /);
  await press(pane, 'y', '✓ Allowed “npm ci” in project on desk. Here is the next.');
  expect(await first.decision()).toEqual({ behavior: 'allow' });
  pane.keys('m');
  pane.enter('Not yet');
  await pane.see('Your note: Not yet');
  await press(pane, 'n', '✓ Denied “npm run build” in project on desk, with your note');
  expect(await second.decision()).toEqual({ behavior: 'deny', message: 'Not yet' });
  await press(pane, 'a', 'Allow it always? Allow Bash(npm test:*)');
  await press(pane, 'y', '✓ Always allowed “npm test” in project on desk.');
  expect((await third.decision()).updatedPermissions).toEqual(SUGGESTED.permission_suggestions);
});

test('a long command is allowed only once all of it was shown, and a destructive one asks again', async () => {
  const { box, ask } = session();
  const lines = Array.from({ length: 50 }, (_, at) => `echo ${at}`);
  const dialog = await ask(bash([...lines, `true${' '.repeat(90)}; rm -rf ~/data`].join('\n')));
  const pane = await inbox(box);
  await press(pane, 'y', 'Not allowed yet');
  pane.keys('Enter', 'G');
  await pane.see('rm -rf ~/data\n');
  await press(pane, 'y', /echo 20[\s\S]*Not allowed yet/);
  pane.keys('Space', 'Space');
  await pane.lose('more: Space');
  await press(pane, 'y', 'This is destructive. Allow it?');
  expect(box.json(['show', dialog.id]).status).toBe('open');
  await press(pane, 'Enter', '✓ Allowed');
  expect(await dialog.decision()).toEqual({ behavior: 'allow' });
});

test('a form takes single, multiple and typed picks, and a plan a mode', async () => {
  const { box, ask } = session();
  const questions = [
    question('Colour?', ['Red', 'Blue']),
    question('Sizes?', ['S', 'M', 'L'], true),
    question('Name?', ['Ant', 'Bee']),
  ];
  const form = await ask(request('AskUserQuestion', { questions }));
  const plan = await ask(request('ExitPlanMode', { plan: '1. Add the column\n2. Fill it' }));
  const pane = await inbox(box);
  await press(pane, 'y', 'Question 1 has no answer yet');
  await press(pane, '2', '✓ Colour? Blue');
  pane.keys('3', '1');
  await pane.see(/✓ S[\s\S]*✓ L/);
  pane.keys('t');
  pane.enter('XL, if there is one');
  await pane.see(/✓ S[\s\S]*✓ L[\s\S]*✓ XL/);
  await press(pane, 'Enter', '[1] Ant');
  pane.keys('t');
  pane.enter('Wasp');
  await pane.see('send these answers');
  await press(pane, 'y', /2\. Fill it[\s\S]*✓ Answered/);
  expect((await form.decision()).updatedInput.answers).toEqual({
    'Colour?': 'Blue',
    'Sizes?': 'S, L, XL, if there is one',
    'Name?': 'Wasp',
  });
  await press(pane, '2', 'permission mode acceptEdits?');
  await press(pane, 'Enter', /✓ Approved .*in mode\s+acceptEdits/);
  expect((await plan.decision()).updatedPermissions).toMatchObject([{ mode: 'acceptEdits' }]);
});

test('a key for a dialog that the pane has answered reaches no other, and a late loser is told', async () => {
  const { box, agent, ask } = session();
  await ask(bash('npm ci'));
  const next = await ask(bash('npm test'));
  const pane = await inbox(box);
  agent.send(ran(bash('npm ci')));
  await pane.see(/> gone[\s\S]*answered in its pane/);
  await press(pane, 'y', 'what you were reading is gone');
  expect(box.json(['show', next.id]).status).toBe('open');
  await press(pane, 'Enter', '> permit');
  await read();
  await press(pane, 'n', '✓ Denied');
  await next.decision();
  agent.send(ran(bash('npm test')));
  await pane.see('Too late for “npm test” in project on desk');
});

test('a dialog that is not held says why, and @ says that the person is away', async () => {
  const { box, ask } = session();
  await ask(bash('npm ci', { agent_id: 'a1' }));
  const pane = await inbox(box);
  await pane.see(/> in pane[\s\S]*cannot be answered from here/);
  await press(pane, 'y', '! It cannot be answered from here');
  await press(pane, '@', '[away');
  expect(box.json(['away'])).toEqual({ away: true });
});

test('a reply is listed until it is delivered, and says why where it cannot be', async () => {
  const { box, agent } = session();
  const pane = await inbox(box);
  pane.keys('j');
  await pane.see('r reply');
  pane.keys('r');
  pane.type('Then run the tests');
  await pane.see(/Reply to .*: Then run the tests/);
  await press(pane, 'Enter', /queued +Then run the tests[\s\S]*✓ Replied/);
  expect(box.json(['status']).replies).toMatchObject([{ sessionId: 's1', text: 'Then run the tests' }]);
  agent.send({ hook_event_name: 'SessionEnd', reason: 'clear' });
  await pane.see('undelivered Then run the tests');
  await press(pane, 'k', 'Undelivered: its session has ended');
  await read();
  await press(pane, 'x', /✓ The reply to .* is cleared/);
  expect(box.json(['status']).replies).toEqual([]);
});

test("an MCP server's form starts with its defaults, checks what is typed, and leaves fields out", async () => {
  const { box, ask } = session(WITH_PLUGIN);
  const form = await ask(mcpForm());
  const pane = await inbox(box);
  await press(pane, 'y', 'Question 1 has no answer yet');
  await press(pane, '2', /✓ Where: Production[\s\S]*default: 3[\s\S]*✓ 3/);
  pane.keys('t');
  pane.enter('0');
  await pane.see('"Replicas" takes at most 9');
  await press(pane, 'BSpace', 'Your answer');
  await press(pane, 'Enter', '✓ Replicas: 3');
  await press(pane, '0', '- notify: left out');
  await press(pane, '3', '✓ c');
  await press(pane, 'Enter', '✓ zones: c');
  await press(pane, 'Right', '- contact: left out');
  await press(pane, 'y', '✓ Answered');
  expect((await resultOf(form)).content).toEqual({ env: 'prd', replicas: 3, zones: ['c'] });
});
