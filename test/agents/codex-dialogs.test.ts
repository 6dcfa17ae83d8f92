import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DIALOG, escalated, launch, shell, trustHooks } from './codex-machine';
import { HOME, machineFor, STORE } from './machine';
import { expectHealthy, lastHeard } from './story';

const touch = (on, name, more) => shell(on, `touch ${HOME}/${name}`, { ...escalated, ...more });
const question = (id, ...labels) => ({
  id,
  header: id,
  question: `Which ${id}?`,
  options: labels.map((label) => ({ label, description: `A ${label} one` })),
});
const QUOTED = `echo "it's $((1 + 1))" '\\n"' > ${HOME}/quoted\ntrue`;
const PATCH = `*** Begin Patch\n*** Update File: ${HOME}/notes\n@@\n-one\n+two\n*** Delete File: ${HOME}/old\n*** End Patch`;
const REPLIES = [
  shell('please-allow', QUOTED, escalated),
  ...['denied', 'pane', 'far', 'child'].map((name) => touch(`please-${name}`, name)),
  touch('Implement the plan', 'planned'),
  shell('please-always', `mkdir -p ${HOME}/always`, { ...escalated, prefix_rule: ['mkdir', '-p'] }),
  { ...touch('please-both', 'first'), beside: [touch('', 'second')] },
  shell('please-edit', `apply_patch <<'END'\n${PATCH}\nEND`),
  { on: 'please-spawn', namespace: 'multi_agent_v1', tool: 'spawn_agent', input: { message: 'please-child' } },
  {
    on: 'please-quiz',
    tool: 'request_user_input',
    input: { questions: [question('colour', 'Red', 'Blue'), question('size', 'Small', 'Large')] },
  },
  { on: 'please-plan', text: '<proposed_plan>\n1. Rewrite it all\n</proposed_plan>' },
  { on: 'Too much', text: '<proposed_plan>\n1. Mend one line\n</proposed_plan>' },
];

const machine = machineFor(async () => {
  await launch(machine, 'codex', undefined, REPLIES);
  await trustHooks(machine);
});

const exists = (name) => existsSync(`${machine.root}${HOME}/${name}`);
const textOf = (name) => readFileSync(`${machine.root}${HOME}/${name}`, 'utf8');
const exitOf = async (...args) => (await machine.call('run', 'needs', [...args, '--dir', STORE], machine.env)).status;

/** The open dialogs, as `show` gives them, once `count` can be answered. */
async function dialogs(count = 1) {
  const answerable = async () => {
    const rows = (await machine.needs('status')).sessions.flatMap((session) => session.dialogs);
    return rows.length === count && rows.every((row) => row.answerable) && rows;
  };
  const shown = [];
  for (const { id } of await machine.until(answerable, `${count} answerable`))
    shown.push(await machine.needs('show', id));
  return shown;
}

async function asked(prompt) {
  await machine.prompt(prompt);
  return (await dialogs())[0];
}

async function answer({ id }, ...args) {
  expect(await machine.needs('answer', id, ...args)).toMatchObject({ status: 'answered' });
}

const done = () => machine.session({ mark: 'done' });

// A test goes on from the one before.

test('quick: allow runs the command that was shown, and the pane shows the dialog meanwhile', async () => {
  const dialog = await asked('please-allow');
  expect(dialog).toMatchObject({ type: 'permission', command: QUOTED });
  await machine.see(DIALOG);
  await answer(dialog, 'allow');
  expect((await done()).status.allClear).toBe(true);
  expect(textOf('quoted')).toContain("it's 2");
  expect(await machine.screen()).not.toMatch(DIALOG);
});

test('deny gives the model the reason', async () => {
  await answer(await asked('please-denied'), 'deny', '--note', 'Not in my home.');
  await done();
  expect((await lastHeard(machine)).news).toMatch(/rejected.*Not in my home/);
  expect(exists('denied')).toBe(false);
});

test('always grants what it showed', async () => {
  const dialog = await asked('please-always');
  expect(dialog.always).toEqual([expect.stringContaining('starts with `mkdir -p`')]);
  await answer(dialog, 'allow', '--always');
  await done();
  expect(textOf('.codex/rules/default.rules')).toContain('["mkdir", "-p"]');
  expect(exists('always')).toBe(true);
});

test('an edit is shown as a diff', async () => {
  machine.write(`${HOME}/notes`, 'one\n');
  machine.write(`${HOME}/old`, 'gone\n');
  const dialog = await asked('please-edit');
  expect(dialog.files.map(({ diff }) => diff).join('')).toMatch(/-one\n\+two\n.*-gone/s);
  await answer(dialog, 'allow');
  await done();
  expect([textOf('notes'), exists('old')]).toEqual(['two\n', false]);
});

test('where the pane is first, the inbox is told', async () => {
  const { id } = await asked('please-pane');
  await machine.choose(DIALOG, 'Enter');
  await done();
  expect([await exitOf('answer', id, 'deny'), exists('pane')]).toEqual([3, true]);
});

test('of two dialogs at once, each gets its own answer', async () => {
  await machine.prompt('please-both');
  const both = await dialogs(2);
  const about = (name) => both.find(({ command }) => command.endsWith(name));
  await answer(about('second'), 'allow');
  expect(await dialogs()).toMatchObject([{ id: about('first').id }]);
  await answer(about('first'), 'deny');
  await done();
  expect([exists('first'), exists('second')]).toEqual([false, true]);
});

test('an answer comes from a second host', async () => {
  const [home, store] = [`${HOME}/laptop`, `${HOME}/laptop/store`];
  const laptop = async (...args) => {
    const env = { HOME: home, NEEDS_HOST: 'laptop', NEEDS_DIR: store };
    return JSON.parse((await machine.call('run', 'needs', [...args, '--json'], env)).stdout);
  };
  await machine.ok('mkdir', ['-p', store]);
  await laptop('tick');
  await machine.needs('sync', store);
  await machine.needs('trust', 'laptop', '--fingerprint', (await laptop('trust')).fingerprint);
  const { id } = await asked('please-far');
  await machine.needs('sync', store);
  expect(await laptop('answer', id, 'allow')).toMatchObject({ status: 'sent' });
  await machine.needs('sync', store);
  await done();
  expect([exists('far'), (await machine.needs('show', id)).outcome.from]).toEqual([true, 'laptop']);
});

test("quick: a reply is the user's own message", async () => {
  await machine.needs('reply', (await done()).session.id, 'Carry on, then.');
  await machine.see(/› Carry on, then/);
  await done();
  expect(JSON.parse((await lastHeard(machine)).news).at(-1)).toMatchObject({
    role: 'user',
    content: [{ text: 'Carry on, then.' }],
  });
});

test('a form of several questions takes a label and free text', async () => {
  await machine.prompt('/plan');
  await machine.see(/Plan mode/i);
  await answer(await asked('please-quiz'), '--pick', 'blue', '--pick', 'Middling');
  await done();
  expect((await lastHeard(machine)).news).toMatch(/^(?=.*colour[^,]*Blue)(?=.*size[^,]*Middling)/);
});

test('a plan is sent back, and the next is approved with no wider permissions', async () => {
  const first = await asked('please-plan');
  expect(first).toMatchObject({ type: 'plan', plan: expect.stringContaining('Rewrite it all') });
  await answer(first, 'deny', '--note', 'Too much.');
  await machine.see(/Mend one line/);
  const [second] = await dialogs();
  expect(await exitOf('answer', first.id, 'allow')).toBe(3);
  await answer(second, 'allow');
  const [escalation] = await dialogs();
  expect((await lastHeard(machine)).news).toContain('Default mode');
  // The plan's menu stays in the pane, and must not cover a later dialog.
  await machine.see(DIALOG);
  await answer(escalation, 'allow');
  await done();
  expect(exists('planned')).toBe(true);
});

test("a subagent's dialog is answered after its parent's turn has ended", async () => {
  await machine.needs('reply', (await done()).session.id, 'please-spawn');
  await answer((await dialogs())[0], 'allow');
  await machine.until(() => exists('child'), "the subagent's command");
  await done();
  await expectHealthy(machine, 'codex');
});
