import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { NEEDS, sandbox } from '../../support/sandbox';
import { agentIn, eventsOf, statusOf, troublesOf } from './agent';
import * as e from './events';

const live = (status, waitingFor?) => (agent) => agent.live(status, waitingFor);
const dies = (agent) => agent.process.kill();
const [WORKING, WAITS] = ['working', 'needs-you'];
const turn = [e.prompt(), WORKING];
const done = [e.stop(), 'done'];
const dialog = [turn, [e.before(), WORKING], [e.permission(), WAITS], [live('waiting'), WAITS]];
const plan = { tool_name: 'ExitPlanMode', tool_input: { plan: '# Steps\n1. Rename' } };
const codexForm = e.form('request_user_input');

// Each scenario is the number of waits in it, then its steps, each with the mark that must follow.
const CLAUDE = {
  'a plain turn, then the idle reminder': [0, [e.start(), 'idle'], turn, done, [e.notice('idle_prompt'), 'done']],
  'a turn that asks': [1, turn, [e.stop(e.ASK), WAITS], [e.notice('idle_prompt'), WAITS], turn],
  'a failed turn': [
    0,
    turn,
    [e.failure('rate_limit'), 'errored'],
    turn,
    [e.failure('authentication_failed'), 'errored'],
  ],
  'an approval': [
    1,
    ...dialog,
    [e.notice('permission_prompt'), WAITS],
    [live('busy'), WORKING],
    [e.after(), WORKING],
    done,
  ],
  'an approved tool that fails': [1, turn, [e.permission(), WAITS], [e.event('PostToolUseFailure', e.bash()), WORKING]],
  'a No, then the same dialog again': [2, ...dialog, [live('idle'), 'idle'], turn, [e.permission(), WAITS]],
  'a denial by a hook': [1, turn, [e.permission(), WAITS], [e.batch(), WORKING], done],
  'a prompt typed over a dialog': [1, ...dialog, [e.prompt(), WAITS]],
  'another tool that ends beside a dialog': [1, ...dialog, [e.after(e.bash('ls')), WAITS]],
  ...Object.fromEntries(
    [
      ['Grep', { pattern: 'key', path: '/etc' }, { pattern: 'key', path: 'src' }],
      ['mcp__db__query', { sql: 'DROP TABLE users' }, {}],
      ['Edit', { file_path: 'a.ts', old_string: 'a', new_string: 'b' }, { file_path: 'a.ts', old_string: 'c' }],
      ['Bash', { command: 'make', dangerouslyDisableSandbox: true }, { command: 'make' }],
      ['mcp__ci__run', { token: e.TOKEN, job: 'deploy' }, { token: e.TOKEN, job: 'lint' }],
    ].map(([tool_name, ...inputs]) => {
      const [asked, other] = inputs.map((tool_input) => ({ tool_name, tool_input }));
      const steps = [turn, [e.permission(asked), WAITS], [e.after(other), WAITS], [e.after(asked), WORKING]];
      return [`another call of ${tool_name} that ends beside its dialog`, [1, ...steps]];
    }),
  ),
  'Esc in a reply or a tool': [0, turn, [live('idle'), 'idle'], turn, [e.before(), WORKING], [live('idle'), 'idle']],
  'an answered form': [
    1,
    turn,
    [e.before(e.form()), WAITS],
    [e.permission(e.form()), WAITS],
    [e.notice('permission_prompt'), WAITS],
    [e.after(e.form()), WORKING],
  ],
  'a dismissed form': [1, turn, [e.before(e.form()), WAITS], [live('idle'), 'idle']],
  'an approved plan': [1, turn, [e.permission(plan), WAITS], [e.after({ ...plan, tool_input: {} }), WORKING]],
  'a notice that comes before its request': [1, turn, [e.notice('permission_prompt'), WAITS], [e.permission(), WAITS]],
  'a dialog that no hook announced': [0, turn, [live('waiting'), WAITS], [live('waiting', 'dialog open'), WAITS]],
  'a choice that the client asks for': [
    1,
    turn,
    [e.notice('agent_needs_input'), WAITS],
    [e.event('Interrupt'), 'idle'],
  ],
  'a notice about a background session': [0, done, [live('idle'), 'done'], [e.notice('agent_needs_input'), 'done']],
  'an elicitation': [
    2,
    turn,
    [e.notice('elicitation_dialog'), WAITS],
    [e.notice('elicitation_response'), WORKING],
    [e.stop(e.ASK), WAITS],
    [e.notice('elicitation_complete'), WAITS],
  ],
  'background work': [0, turn, [e.stop(e.DONE, e.task('make all')), 'on-its-work'], [e.taskNotice(), WORKING], done],
  'an ask beside background work': [1, [e.stop(e.ASK, e.task('make all')), WAITS]],
  'a server left running': [0, [e.stop(e.DONE, e.task('npm run dev')), 'done']],
  'a handoff': [0, [e.stop('I handed it to the worker. You can close this session.', e.task('make all')), 'done']],
  'a cron': [0, [e.stop(e.DONE, e.cron()), 'parked'], turn],
  'a stop that another hook blocked': [0, turn, done, [e.stop(e.DONE, { stop_hook_active: true }), 'done']],
  compaction: [
    1,
    [e.stop(e.ASK), WAITS],
    [e.event('PreCompact'), WAITS],
    [e.ofSubagent(e.event('SubagentStop')), WAITS],
    [e.start('compact'), WAITS],
  ],
  "a subagent's tools, dialog and end": [
    1,
    done,
    [e.ofSubagent(e.after()), 'done'],
    [e.ofSubagent(e.permission()), WAITS],
    [e.ofSubagent(e.after()), 'done'],
    [e.ofSubagent(e.end()), 'done'],
  ],
  "a turn that asks under a subagent's dialog": [
    2,
    turn,
    [e.ofSubagent(e.permission()), WAITS],
    [e.stop(e.ASK, e.task('')), WAITS],
    [e.ofSubagent(e.after()), WAITS],
  ],
  'an exit, a killed pane or print mode': [0, turn, done, [e.end(), 'unknown'], [dies, 'ended']],
  '/clear': [0, done, [e.end('clear'), 'ended']],
  'a crash, whose status file lives on': [1, ...dialog, [dies, 'errored']],
};

const CODEX = {
  'a whole session': [0, [e.start(), 'idle'], turn, done, [e.stop(null), 'done'], [e.end(), 'ended']],
  'an interrupt': [0, turn, [e.event('Interrupt'), 'idle']],
  'an approval': [1, turn, [e.before(), WORKING], [e.permission(), WAITS], [e.after(), WORKING], done],
  'an approval whose request alone has a description': [
    1,
    [e.permission({ tool_name: 'Bash', tool_input: { command: 'make clean', description: 'Tidy up' } }), WAITS],
    [e.after(), WORKING],
  ],
  'a refusal': [1, turn, [e.permission(), WAITS], [e.event('Interrupt'), 'idle']],
  'an answered form': [1, turn, [e.before(codexForm), WAITS], [e.after(codexForm), WORKING]],
  'a form outside plan mode': [
    2,
    [e.before(codexForm), WAITS],
    [e.before(), WORKING],
    [e.before(codexForm), WAITS],
    done,
  ],
};

describe.each([
  ['claude', CLAUDE],
  ['codex', CODEX],
])('%s', (client, scenarios) => {
  test.each(Object.entries(scenarios))('%s', async (_name, [waits, ...steps]) => {
    const box = sandbox();
    const agent = agentIn(box, 's1', { client });
    const marks = [];
    for (const [step] of steps) {
      if (typeof step === 'function') await step(agent);
      else expect(agent.send(step)).toBe('');
      marks.push(agent.row().mark);
    }
    expect(marks).toEqual(steps.map(([, mark]) => mark));
    expect(eventsOf(box, 'agent.waiting')).toHaveLength(waits);
    expect(troublesOf(box)).toEqual([]);
  });
});

test('a form keeps its text, options and age through the hooks that repeat it', () => {
  const agent = agentIn(sandbox());
  agent.send(e.before(e.form()));
  const first = agent.row();
  expect(first).toMatchObject({
    message: 'Which queue should I use?',
    wait: { type: 'form', options: ['Redis', 'SQS'] },
  });
  agent.send(e.permission(e.form()), e.notice('permission_prompt'));
  expect(agent.row()).toEqual(first);
});

test('two sessions in one pane stay apart', () => {
  const box = sandbox({ env: { TMUX_PANE: '%1' } });
  agentIn(box, 'outer').send(e.permission());
  agentIn(box, 'nested').send(e.stop());
  expect(statusOf(box).sessions.map(({ id, mark }) => `${id} ${mark}`)).toEqual(['outer needs-you', 'nested done']);
});

/** A lasting process with this name and these arguments, which runs one hook through a shell. */
async function parentOfHook(box, client, argv0, ...args) {
  const script = `require('child_process').execSync('"$HOOK" hook ${client}; :', { input: process.env.EVENT });
    console.log(); setInterval(() => {}, 1000);`;
  const EVENT = JSON.stringify({ session_id: 's1', ...e.prompt() });
  const env = { HOOK: NEEDS, EVENT, TMUX_PANE: '%7' };
  const child = spawn(process.execPath, ['-e', script, ...args], { ...box.optionsFor({ env }), argv0 });
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  return child;
}

test.each([
  ['claude', [], 'alive', '%7'],
  ['codex', [], 'alive', '%7'],
  ['codex', ['app-server'], 'unknown', undefined],
])('the ancestry of a hook of %s %j gives the health %s', async (client, args, health, paneId) => {
  const box = sandbox();
  const parent = await parentOfHook(box, client, client, ...args);
  const agent = agentIn(box);
  expect([agent.row().health, agent.record().pane?.paneId]).toEqual([health, paneId]);
  parent.kill();
  await once(parent, 'exit');
  expect(agent.row()).toMatchObject({ health: 'dead', mark: 'errored' });
});
