import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { callerOf } from '../../src/clients/caller';
import { sandbox } from '../support/sandbox';

const envOf = (text) => Object.fromEntries(text.split(' ').map((pair) => pair.split('=')));
const CLAUDE = 'CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=claude-1';
const CODEX = 'CODEX_THREAD_ID=codex-1';

test.each([
  'OPENCODE=1',
  'COPILOT_CLI=1',
  'QWEN_CODE=1',
  'CURSOR_AGENT=1',
  'CLINE_ACTIVE=true',
  'CODEX_SANDBOX=seatbelt',
  'CLAUDECODE=1',
  'CLAUDE_CODE_CHILD_SESSION=1',
  'AGENT=amp',
  'AI_AGENT=anything',
  'AWS_EXECUTION_ENV=AmazonQ-For-CLI',
])('%s is an agent', (text) => {
  expect(callerOf(envOf(text), 'desk', '/')).toMatchObject({ role: 'agent', variables: [text.split('=')[0]] });
});

test.each([
  'CURSOR_TRACE_ID=1 REPL_ID=1 COPILOT_MODEL=m CODEX_HOME=/c CI=true',
  'AGENT=/tmp/ssh-x/agent.1',
  'AGENT=linux-builder-2',
  'AWS_EXECUTION_ENV=CloudShell',
  'OPENCODE=',
])('%s is the person', (text) => {
  expect(callerOf(envOf(text), 'desk', '/').role).toBe('person');
});

test('an agent cannot approve its own ask, and is told no way round', () => {
  const box = sandbox();
  const agent = { session: '', env: envOf('OPENCODE=1 AGENT=1') };
  const { status, stderr } = box.run(['rule', box.add({}, agent).id, 'y'], agent);
  expect([status, stderr]).toEqual([3, expect.stringContaining('cannot speak for the person')]);
  expect(stderr).not.toMatch(/unset|OPENCODE|popup|variable/);
  expect(box.ok(['config'], agent).stdout).toContain('as it has OPENCODE, AGENT set');
});

/** Each agent is a program of its name, which runs the next one with its own variables added. */
test.each([
  [['claude', 'codex'], 'codex-1'],
  [['codex', 'claude'], 'claude-1'],
  [['claude', 'gemini'], ''],
  [['gemini', 'claude'], 'claude-1'],
])('of the nested agents %j, the asker is "%s"', (names, sessionId) => {
  const box = sandbox();
  const variables = { claude: CLAUDE, codex: CODEX, gemini: 'GEMINI_CLI=1' };
  const programs = names.flatMap((name) => ['sh', box.write(name, `${variables[name]} "$@"\nexit\n`)]);
  const { stdout } = spawnSync('env', [...programs, 'needs', 'config', '--json'], box.optionsFor());
  expect(JSON.parse(stdout).caller).toEqual({ role: 'agent', sessionId });
});

test('where no agent is in sight, as in its sandbox, Codex is the nearer', () => {
  const { caller } = sandbox().json(['config'], { env: envOf(`${CLAUDE} ${CODEX}`) });
  expect(caller.sessionId).toBe('codex-1');
});

test('the same session id on another host is not the asker', () => {
  const box = sandbox();
  const { id } = box.add();
  expect(box.run(['withdraw', id], { session: 's1', env: { NEEDS_HOST: 'laptop' } }).status).toBe(3);
  box.ok(['withdraw', id], { session: 's1' });
});

test('agents with no session id are told apart by pane and by tmux server', () => {
  const box = sandbox();
  const inPane = (server, TMUX_PANE) => ({
    session: '',
    env: { GEMINI_CLI: '1', TMUX: `${box.home}/${server},1,0`, TMUX_PANE },
  });
  const { id } = box.add({}, inPane('a', '%0'));
  for (const other of [inPane('a', '%1'), inPane('b', '%0'), { env: { GEMINI_CLI: '1' } }]) {
    expect(box.run(['withdraw', id], other).status).toBe(3);
  }
  box.ok(['withdraw', id], inPane('a', '%0'));
});

test('a word that is no key gets the list of options, and no guess', () => {
  const box = sandbox();
  const { status, stderr } = box.run(['rule', box.add().id, 'reject']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('y (Use Redis), n (Use Postgres)')]);
  expect(stderr).not.toContain('Did you mean');
});
