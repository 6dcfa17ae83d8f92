import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HOME, machineFor, PROJECT, pause, STORE } from './machine';
import { ASK, dialogClearsOnEscape, expectHealthy, lastHeard, REPLIES, TOOL_ASK } from './story';

// In each group, a test goes on from the one before.

const DIALOG = /Allow once/;
const shell = (command) => ({ tool: 'run_shell_command', input: { command } });
const COLOURS = ['Red', 'Blue'].map((label) => ({ label, description: `A ${label} one` }));
const QUESTION = { question: 'Which colour?', header: 'Colour', type: 'choice', options: COLOURS };
const RULES = [
  { on: 'Noted for', text: 'Going on with Redis.' },
  // A cancelled prompt is sent again with the next one.
  { on: 'please-fail', error: 'The request is refused.' },
  { on: 'please-escalate', ...shell(`touch ${HOME}/begun; until test -e ${HOME}/go-on; do sleep 0.2; done`) },
  { on: 'please-form', tool: 'ask_user', input: { questions: [QUESTION] } },
  { on: 'please-write', tool: 'write_file', input: { file_path: 'plan.txt', content: 'A new line\n' } },
  { on: 'please-delegate', tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: 'a-part' } },
  { on: 'a-part', ...shell('touch part') },
  { on: 'please-ask', ...shell(ASK) },
  { on: 'please-tool', tool: 'mcp_needs_needs_add', input: TOOL_ASK },
  { on: 'please-plan', tool: 'exit_plan_mode', input: { plan_filename: 'plan.md' } },
  ...REPLIES,
];
const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
  model: { name: 'gemini-2.5-flash' },
  general: { enableAutoUpdate: false },
};

async function launch(machine, settings = {}) {
  machine.env = { GEMINI_API_KEY: 'none', GOOGLE_GEMINI_BASE_URL: machine.modelUrl, NEEDS_DIR: STORE };
  machine.write(`${HOME}/.gemini/settings.json`, `// Mine\n${JSON.stringify({ ...SETTINGS, ...settings }, null, 2)}\n`);
  await machine.call('script', RULES);
  await machine.needs('setup', 'gemini');
  await machine.open('gemini');
  await machine.see(/Type your message/);
}

async function shownDialog(machine) {
  const { session } = await machine.session({ agentState: 'waiting' });
  expect(session.dialogs).toMatchObject([{ answerable: false, why: expect.stringContaining('Gemini CLI') }]);
  return JSON.stringify(await machine.needs('show', session.dialogs[0].id));
}

async function askedBy(machine, prompt) {
  await machine.prompt(prompt);
  await machine.choose(DIALOG, 'Enter');
  const folded = async () => (await machine.needs('status')).sessions.find(({ foldedInto }) => foldedInto);
  return machine.until(folded, "a turn that ends on the agent's need");
}

describe('one session, from set-up to exit', () => {
  const machine = machineFor(() => launch(machine));

  test('it reports, and has the skill', async () => {
    const { session } = await machine.session({ agent: 'gemini', mark: 'idle' });
    expect(session).toMatchObject({ health: 'alive', loc: 'agent:0' });
    await machine.prompt('hello-there');
    await machine.session({ mark: 'done', message: 'That is all.' });
    expect((await lastHeard(machine)).whole.includes('Ask the person for a decision')).toBe(true);
  });

  test('a permission dialog is one wait, and Esc ends it', () => dialogClearsOnEscape(machine, DIALOG));

  test('an approval ends the wait while the tool still runs', async () => {
    await machine.prompt('please-escalate');
    expect(await shownDialog(machine)).toContain('go-on');
    await machine.choose(DIALOG, 'Enter');
    expect((await machine.session({ mark: 'working' })).status.needsYou).toBe(0);
    machine.write(`${HOME}/go-on`, '');
    await machine.session({ mark: 'done' });
  });

  test('a form and an edit are shown whole', async () => {
    await machine.prompt('please-form');
    expect(await shownDialog(machine)).toContain('A Blue one');
    await machine.choose(/A Blue one/, 'Enter');
    await machine.session({ mark: 'done' });
    await machine.prompt('please-write');
    expect(await shownDialog(machine)).toContain('+A new line');
    await machine.choose(DIALOG, 'Enter');
    await machine.session({ mark: 'done' });
    expect(fs.existsSync(`${machine.root}${PROJECT}/plan.txt`)).toBe(true);
  });

  test("its shell's ask has its session, and the ruling comes with the next prompt", async () => {
    const { foldedInto } = await askedBy(machine, 'please-ask');
    await machine.needs('rule', foldedInto, 'y', '--note', `Noted for ${foldedInto}.`);
    await machine.prompt('go-ahead');
    const { status } = await machine.session({ mark: 'done', message: 'Going on with Redis.' });
    expect(status).toMatchObject({ needsYou: 0, undelivered: [] });
  });

  test('a ruling with angle brackets can be read exactly', async () => {
    await machine.call('script', [{ on: 'please-ask', ...shell(ASK.replace('sessions', 'types')) }, ...RULES]);
    const { foldedInto } = await askedBy(machine, 'please-ask');
    const note = 'Noted for Map<K,V>, not &lt;K&gt;.';
    await machine.needs('rule', foldedInto, 'y', '--note', note);
    await machine.prompt('go-ahead');
    await machine.session({ mark: 'done', message: 'Going on with Redis.' });
    const { text } = JSON.parse((await lastHeard(machine)).news)
      .at(-1)
      .parts.at(-1);
    expect(JSON.parse(/".*"/.exec(text)[0])).toContain(note);
  });

  test('after /clear, the new session has the ask that was filed by MCP', async () => {
    const old = await askedBy(machine, 'please-tool');
    await machine.prompt('/clear');
    const { session, status } = await machine.session({ mark: 'idle' });
    expect(session.id).not.toBe(old.id);
    await machine.until(async () => (await machine.needs('status')).needs[0].pane.sessionId === session.id, 'the move');
    expect(status.needsYou).toBe(1);
  });

  test("a subagent's dialog counts for as long as it is open", async () => {
    await machine.prompt('please-delegate');
    await machine.see(/touch part/);
    await machine.see(DIALOG);
    await pause(6000);
    expect((await machine.session({ mark: 'needs-you' })).session.message).toContain('touch part');
    await machine.keys('C-c');
    await machine.until(async () => (await machine.needs('status')).needsYou === 1, 'the end of the wait');
  });

  test('it ends, and doctor finds nothing wrong', async () => {
    await machine.prompt('/quit');
    const hasEnded = async () => (await machine.needs('status')).sessions.every(({ mark }) => mark === 'ended');
    await machine.until(hasEnded, 'the end');
    await expectHealthy(machine, 'gemini');
  });
});

describe('between its hooks', () => {
  const hold = `${HOME}/hold`;
  const command = `while test -e ${hold}; do touch ${hold}-begun; sleep 0.2; done`;
  const machine = machineFor(() =>
    launch(machine, { hooks: { BeforeModel: [{ hooks: [{ type: 'command', command }] }] } }),
  );

  test('a ruling made during its last step continues the turn, and not as the words of the user', async () => {
    const { foldedInto } = await askedBy(machine, 'please-ask');
    machine.write(hold, '');
    await machine.prompt('think-on');
    await machine.until(() => fs.existsSync(`${machine.root}${hold}-begun`), 'the last step');
    await machine.needs('rule', foldedInto, 'y', '--note', `Noted for ${foldedInto}.`);
    fs.rmSync(machine.root + hold);
    await machine.session({ mark: 'done', message: 'Going on with Redis.' });
    const [notice, context] = JSON.parse((await lastHeard(machine)).news).at(-1).parts;
    expect(notice.text).not.toContain('Noted for');
    expect(context.text).toMatch(/^<hook_context>.*Noted for/s);
  });

  test("a subagent's tool does not use up its parent's ruling", async () => {
    const { foldedInto } = await askedBy(machine, 'please-tool');
    await machine.prompt('please-delegate');
    await machine.see(/touch part.*Allow once/s);
    await machine.needs('rule', foldedInto, 'y', '--note', `Noted for ${foldedInto}.`);
    await machine.choose(DIALOG, 'Enter');
    await machine.session({ mark: 'done', message: 'Going on with Redis.' });
    const told = (await machine.call('heard')).filter(({ news }) => news.includes(`Noted for ${foldedInto}`));
    expect(told.map(({ whole }) => whole.includes('think-on'))).toEqual([true]);
  });

  test('/resume ends the session that it leaves', async () => {
    const [first] = (await machine.needs('status')).sessions;
    await machine.prompt('/clear');
    const { session: second } = await machine.session({ mark: 'idle' });
    await machine.prompt('/resume');
    await machine.choose(/Chat Sessions.*please-ask/s, 'Enter');
    await machine.see(/Going on with Redis/);
    await machine.prompt('hello-again');
    await machine.session({ id: first.id, mark: 'done', health: 'alive' });
    await machine.session({ id: second.id, mark: 'ended' });
  });

  test('a plan is shown whole', async () => {
    const [{ id }] = (await machine.needs('status')).sessions;
    machine.write(`${HOME}/.gemini/tmp/project/${id}/plans/plan.md`, 'First move the carts.\n');
    await machine.prompt('/plan');
    await machine.prompt('please-plan');
    await machine.see(/First move the carts/);
    expect(await shownDialog(machine)).toContain('First move the carts.');
  });
});

describe('with prompts that no person wrote', () => {
  const command = `rm ${HOME}/object 2>/dev/null && echo '{"decision":"deny","reason":"run-the-tests"}'; true`;
  const machine = machineFor(() =>
    launch(machine, {
      hooks: { AfterAgent: [{ hooks: [{ type: 'command', command }] }] },
      tools: { shell: { backgroundCompletionBehavior: 'inject' } },
      experimental: { modelSteering: true },
    }),
  );
  async function requestAfter(words) {
    await machine.until(async () => (await lastHeard(machine))?.news.includes(words), words);
    const folder = `${machine.root}${STORE}/sessions`;
    const name = fs.readdirSync(folder).find((each) => each.endsWith('.json'));
    return JSON.parse(fs.readFileSync(`${folder}/${name}`, 'utf8')).request;
  }

  test("another tool's hook does not replace the person's request", async () => {
    machine.write(`${HOME}/object`, '');
    await machine.prompt('hello-there');
    expect(await requestAfter('run-the-tests')).toBe('hello-there');
    await machine.session({ mark: 'done' });
  });

  test('nor does the end of a background command', async () => {
    const input = { command: `until test -e ${HOME}/go-on; do sleep 0.2; done`, is_background: true };
    await machine.call('script', [{ on: 'please-start', tool: 'run_shell_command', input }]);
    await machine.prompt('please-start');
    await machine.choose(DIALOG, 'Enter');
    await machine.session({ mark: 'done' });
    machine.write(`${HOME}/go-on`, '');
    expect(await requestAfter('Background command completed')).toBe('please-start');
  });
});

describe('with no title to read, as outside tmux', () => {
  const machine = machineFor(() => launch(machine, { ui: { hideWindowTitle: true } }));

  test('Esc still ends a wait', () => dialogClearsOnEscape(machine, DIALOG));

  test('a failed turn shows as errored', async () => {
    await machine.prompt('please-fail');
    await machine.see(/is refused/);
    await machine.session({ mark: 'errored' });
  });
});
