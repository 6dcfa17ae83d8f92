import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sandbox, until } from '../support/sandbox';

const AGENT = { CLAUDECODE: '1', CLAUDE_CODE_CHILD_SESSION: '1', CLAUDE_CODE_SESSION_ID: 'outer' };
const ASK_WHO = 'needs config --json > who.json; touch done';

/** A tmux server that was started with `env`. */
function server(box, name, env, command = 'sleep 60') {
  const options = { ...box.optionsFor({ env: { SHELL: join(box.bin, 'sh'), ...env } }), encoding: 'utf8' as const };
  const tmux = (...args) => execFileSync('tmux', ['-f', '/dev/null', '-S', join(box.home, name), ...args], options);
  tmux('new-session', '-d', command);
  onTestFinished(() => void tmux('kill-server'));
  return tmux;
}

async function roleFound(box) {
  await until(() => existsSync(join(box.project, 'done')));
  return JSON.parse(box.read('who.json')).caller.role;
}

test.each([
  ['the popup', ASK_WHO, 'person'],
  ['an agent that runs in a popup, with a terminal', `node agent.js '${ASK_WHO}'`, 'agent'],
])('on a server that an agent started, %s', async (_, command, role) => {
  const box = sandbox();
  box.write('agent.js', "require('node:child_process').execSync(process.argv[2], { stdio: 'inherit' });");
  const tmux = server(box, 'inner', AGENT);
  server(box, 'screen', {}, `TMUX= tmux -S '${box.home}/inner' attach; sleep 60`);
  const client = await until(() => tmux('list-clients', '-F', '#{client_name}').trim());
  tmux('display-popup', '-c', client, '-d', box.project, '-E', command);
  expect(await roleFound(box)).toBe(role);
});

test.each([
  [{ CLAUDECODE: '1' }, 'person'],
  [{ CLAUDECODE: '1', CLAUDE_CODE_CHILD_SESSION: '1' }, 'agent'],
  [{ GEMINI_CLI: '1' }, 'agent'],
])('a terminal with %j is the %s', async (env, role) => {
  const box = sandbox();
  server(box, 'screen', env, `${ASK_WHO}; sleep 60`);
  expect(await roleFound(box)).toBe(role);
});

test('an agent with no session id cannot take over the need of one whose pane is still there', () => {
  const box = sandbox();
  server(box, 'screen', {});
  const inPane = (TMUX_PANE) => ({ session: '', env: { OPENCODE: '1', TMUX: `${box.home}/screen,1,0`, TMUX_PANE } });
  expect(box.run(['restamp', box.add({}, inPane('%0')).id], inPane('%1')).status).toBe(3);
  box.ok(['restamp', box.add({}, inPane('%7')).id], inPane('%1'));
});

const START = `echo '{"session_id": "s1", "hook_event_name": "SessionStart"}' | needs hook claude`;

test.each([
  ['a report', 'NEEDS_SESSION=s1 needs report running --pid $$'],
  ['a hook', START],
])("the person's shell stays theirs after %s that was typed into it", async (_, command) => {
  const box = sandbox();
  const tmux = server(box, 'screen', {}, 'bash --rcfile /dev/null');
  tmux('send-keys', `${command}; ${ASK_WHO}`, 'Enter');
  expect(await roleFound(box)).toBe('person');
  expect(box.json(['status']).sessions).toMatchObject([{ id: 's1', health: 'alive' }]);
});

test('a report that tmux itself ran leaves the other panes to the person', async () => {
  const box = sandbox();
  const tmux = server(box, 'screen', {}, 'NEEDS_SESSION=s1 needs report running; touch reported; sleep 60');
  await until(() => existsSync(join(box.project, 'reported')));
  tmux('new-window', '-c', box.project, ASK_WHO);
  expect(await roleFound(box)).toBe('person');
});

test("an agent with a terminal cannot pass for the popup by naming its own process as tmux's", async () => {
  const box = sandbox();
  const forged = 'env -u TMUX_PANE TMUX=/tmp/x,$PPID,0 needs config --json > who.json; touch done';
  const run = (line) => `require('node:child_process').execSync(${JSON.stringify(line)}, { stdio: 'inherit' });`;
  box.write('agent.js', run(START) + run(forged));
  server(box, 'screen', { CLAUDE_CODE_SESSION_ID: 's1' }, 'node agent.js; sleep 60');
  expect(await roleFound(box)).toBe('agent');
});
