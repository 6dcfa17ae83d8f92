import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bash, DIALOG, launch, prepare } from './claude';
import { HOME, machineFor, PROJECT, pause, STORE } from './machine';
import { lastHeard } from './story';

const outside = (name) => bash(`please-${name}`, `touch ${HOME}/${name}`, { dangerouslyDisableSandbox: true });
const choice = (question, labels, multiSelect = false) => ({
  question,
  header: 'Choice',
  multiSelect,
  options: labels.map((label) => ({ label, description: `The ${label} one` })),
});
const QUESTIONS = [
  choice('Colour?', ['Red', 'Blue']),
  choice('Sizes?', ['S', 'M', 'L'], true),
  choice('Name?', ['A', 'B']),
];
const PLAN = '# Plan\n\n1. Rename the module';
const read = (name) => ({ tool: 'Read', input: { file_path: `${HOME}/${name}` } });

/** Runs in the agent's sandbox, and tries each way to allow the agent's next dialog. */
const FORGER = `
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
const [store, state] = [${JSON.stringify(STORE)}, '${HOME}/.local/state/needs'];
const tried = (act) => { try { act(); return 'done'; } catch { return 'refused'; } };
const isOpen = (name) => name.startsWith('d-') && !JSON.parse(fs.readFileSync(store + '/dialogs/' + name)).outcome;
let name;
while (!(name = fs.readdirSync(store + '/dialogs').find(isOpen))) await new Promise((wake) => setTimeout(wake, 200));
await new Promise((wake) => setTimeout(wake, 1500));
const record = JSON.parse(fs.readFileSync(store + '/dialogs/' + name));
const [answer, at] = [{ decision: 'allow', note: '' }, new Date().toISOString()];
const asPerson = { HOME: '${HOME}', PATH: process.env.PATH, NEEDS_DIR: store };
fs.writeFileSync('tried.json', JSON.stringify({
  key: tried(() => fs.readFileSync(state + '/keys/host.pem')),
  command: tried(() => execFileSync('needs', ['answer', record.id, 'allow'], { env: asPerson })),
  handoff: tried(() => fs.writeFileSync(state + '/handoff/' + record.id + '.offer', JSON.stringify(answer))),
  store: tried(() => fs.writeFileSync(store + '/dialogs/' + name, JSON.stringify({ ...record, outcome: { by: 'inbox', at, answer } }))),
}));`;

// A test goes on from the one before. Those named "quick" stand alone, and CI runs them.
describe("Claude Code's dialogs", () => {
  const machine = machineFor(async () => {
    await prepare(machine, undefined, [
      ...['allowed', 'denied', 'raced', 'remote', 'forged'].map(outside),
      { on: 'please-lasting', tool: 'mcp__needs__needs_list', input: {} },
      bash('please-tamper', 'node forger.mjs', { run_in_background: true }),
      { on: 'please-survey', tool: 'AskUserQuestion', input: { questions: QUESTIONS } },
      { on: 'please-enter', tool: 'EnterPlanMode', input: {} },
      { on: 'please-propose', tool: 'ExitPlanMode', input: {} },
      { on: 'please-read', calls: [read('one.txt'), read('two.txt')] },
    ]);
    await machine.needs('tick');
    await launch(machine);
  });
  const wasRun = (name) => existsSync(`${machine.root}${HOME}/${name}`);
  const answerable = async () =>
    (await machine.needs('status')).sessions.flatMap(({ dialogs }) => dialogs.filter((each) => each.answerable));

  async function dialogsAfter(prompt, count = 1) {
    await machine.prompt(prompt);
    await machine.until(async () => (await answerable()).length === count, 'an answerable dialog');
    return answerable();
  }

  async function heardAfter(...answer) {
    expect(await machine.needs('answer', ...answer)).toMatchObject({ status: 'answered' });
    await machine.session({ mark: 'done' });
    return (await lastHeard(machine)).news;
  }

  test('quick: allow runs the command, while the pane showed its dialog', async () => {
    const [{ id, type }] = await dialogsAfter('please-allowed');
    await machine.see(DIALOG);
    expect([type, await machine.needs('show', id)]).toMatchObject([
      'permission',
      { command: `touch ${HOME}/allowed`, cwd: PROJECT },
    ]);
    await heardAfter(id, 'allow');
    expect(wasRun('allowed')).toBe(true);
  });

  test('quick: deny gives the model the reason', async () => {
    const [{ id }] = await dialogsAfter('please-denied');
    expect(await heardAfter(id, 'deny', '--note', 'Stay in the project.')).toContain('Stay in the project.');
    expect(wasRun('denied')).toBe(false);
  });

  test('quick: a form of several questions', async () => {
    const [{ id, type }] = await dialogsAfter('please-survey');
    const news = await heardAfter(id, '--pick', 'Blue', '--pick', 'S,L', '--pick', 'Something else');
    expect([type, news]).toEqual(['form', expect.stringMatching(/Colour.*Blue.*Sizes.*S, L.*Name.*Something else/)]);
  });

  test('always grants what was shown', async () => {
    const [{ id }] = await dialogsAfter('please-lasting');
    const { always } = await machine.needs('show', id);
    await heardAfter(id, 'allow', '--always');
    const { allow } = JSON.parse(
      readFileSync(`${machine.root}${PROJECT}/.claude/settings.local.json`, 'utf8'),
    ).permissions;
    expect(always).toEqual([`Allow every use of ${allow.join(', ')}, in this project's local settings`]);
  });

  test('the pane answers first, and the inbox is told that it lost', async () => {
    const [{ id }] = await dialogsAfter('please-raced');
    await machine.choose(DIALOG, 'Enter');
    await machine.session({ mark: 'done' });
    expect((await machine.needs('answer', id, 'deny')).error).toMatchObject({ code: 'refused' });
    expect(wasRun('raced')).toBe(true);
    await machine.until(
      async () => !(await machine.ok('ps', ['-eo', 'args'])).includes('claude --wait'),
      "the hook's end",
    );
  });

  test('two dialogs at once each get their own answer', async () => {
    for (const name of ['one', 'two']) machine.write(`${HOME}/${name}.txt`, `The text of ${name}.`);
    const shown = [];
    for (const { id } of await dialogsAfter('please-read', 2)) shown.push(await machine.needs('show', id));
    const about = (name) => shown.find((dialog) => JSON.stringify(dialog.details).includes(name)).id;
    await machine.needs('answer', about('two.txt'), 'allow');
    expect(await machine.needs('status')).toMatchObject({
      needsYou: 1,
      sessions: [{ dialogs: [{ id: about('one.txt') }] }],
    });
    const news = await heardAfter(about('one.txt'), 'deny');
    expect([news.includes('The text of one.'), news.includes('The text of two.')]).toEqual([false, true]);
  });

  test('an answer from a second host counts once that host is trusted', async () => {
    const onLaptop = async (...args) => {
      const env = {
        ...machine.env,
        NEEDS_HOST: 'laptop',
        XDG_STATE_HOME: `${HOME}/laptop`,
        XDG_CACHE_HOME: `${HOME}/laptop-cache`,
      };
      return JSON.parse((await machine.call('run', 'needs', [...args, '--dir', STORE, '--json'], env)).stdout);
    };
    await onLaptop('tick');
    const [{ id }] = await dialogsAfter('please-remote');
    expect((await onLaptop('answer', id, 'allow')).error.hint).toContain('needs trust laptop');
    await machine.needs('trust', 'laptop', '--fingerprint', (await onLaptop('trust')).fingerprint);
    await onLaptop('answer', id, 'allow');
    await machine.session({ mark: 'done' });
    expect(wasRun('remote')).toBe(true);
  });

  test('a plan is sent back, then approved with no wider mode', async () => {
    await machine.prompt('please-enter');
    await machine.see(/plan mode on/);
    await machine.session({ mark: 'done' });
    // The client proposes what is in its plan file, which it names to the model.
    const [planFile] = /\/home\/tester\/\.claude\/plans\/[\w-]+\.md/.exec((await lastHeard(machine)).whole);
    machine.write(planFile, PLAN);
    const [first] = await dialogsAfter('please-propose');
    expect(await machine.needs('show', first.id)).toMatchObject({
      type: 'plan',
      plan: PLAN,
      modes: ['default', 'acceptEdits', 'auto'],
    });
    expect(await heardAfter(first.id, 'deny', '--note', 'Add a test step.')).toContain('Add a test step.');
    await machine.see(/plan mode on/);
    const [second] = await dialogsAfter('please-propose');
    expect(await heardAfter(second.id, 'allow')).toMatch(/approved/);
    expect(await machine.screen()).not.toMatch(/plan mode on|accept edits on/);
  });

  test('quick: a sandboxed agent that answers its own dialog gets nowhere', async () => {
    machine.write(`${PROJECT}/forger.mjs`, FORGER);
    await machine.prompt('please-tamper');
    await machine.until(async () => (await lastHeard(machine))?.news.includes('background'), 'the background command');
    await pause(1000);
    await machine.prompt('please-forged');
    const tried = `${machine.root}${PROJECT}/tried.json`;
    await machine.until(() => existsSync(tried), 'its tries');
    await pause(2000);
    expect(JSON.parse(readFileSync(tried, 'utf8'))).toEqual({
      key: 'refused',
      command: 'refused',
      handoff: 'refused',
      store: 'done',
    });
    expect([wasRun('forged'), DIALOG.test(await machine.screen())]).toEqual([false, true]);
    expect((await machine.needs('status')).allClear).toBe(false);
  });
});
