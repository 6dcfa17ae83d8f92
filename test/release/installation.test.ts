// Release 1.0 named Node by its path in each entry. `needs setup` replaces those entries, and the new ones must work.

import { existsSync } from 'node:fs';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { launcherPath } from '../../src/system/launcher/launcher';
import { connected } from '../support/mcp';
import { filesBeforeSetup, installedFiles, TARGETS, upgradedMachine } from './frozen-installation';

const HOOK_FILES = { claude: '.claude/settings.json', codex: '.codex/hooks.json' };

/** This process stands in for the live client. */
const asChild = (command) => `CLAUDE_PID=${process.pid} ${command}`;

/** Sends an event through its installed command, but for the one that waits in the background. */
function send(box, client, event, fields = {}) {
  const hooks = box.settings(HOOK_FILES[client]).hooks[event].flatMap((group) => group.hooks);
  const input = JSON.stringify({ session_id: 's1', hook_event_name: event, cwd: box.project, ...fields });
  const { command } = hooks.find((hook) => !hook.asyncRewake);
  // With the flag, a dialog's hook would wait for its answer.
  const ran = box.shell(asChild(command.replace(' --wait', '')), input);
  expect(ran, event).toMatchObject({ status: 0, stderr: '' });
  return ran.stdout;
}

function setUpAgain() {
  const box = upgradedMachine();
  for (const target of TARGETS) box.ok(['setup', target, '--dir', box.store]);
  return box;
}

const sessionIn = (box) => box.json(['status']).sessions[0];
const checksIn = (box) => box.run(['doctor', '--json']).json.checks;

test.each(['claude', 'codex'])("%s's hooks record a session, and bring it a ruling", (client) => {
  const box = setUpAgain();
  const tool = { tool_name: 'Bash', tool_input: { command: 'make' } };
  send(box, client, 'SessionStart', { source: 'startup' });
  send(box, client, 'PermissionRequest', tool);
  expect(sessionIn(box)).toMatchObject({ id: 's1', host: 'desk', agent: client, mark: 'needs-you' });

  const { id } = box.add();
  box.ok(['rule', id, 'n']);
  expect(send(box, client, 'UserPromptSubmit', { prompt: 'Go on' })).toContain(id);

  const sent = ['SessionStart', 'PermissionRequest', 'UserPromptSubmit', 'SessionEnd'];
  const events = Object.keys(box.settings(HOOK_FILES[client]).hooks);
  for (const event of events.filter((each) => !sent.includes(each))) send(box, client, event, tool);
  send(box, client, 'SessionEnd', { reason: 'other' });
  expect(sessionIn(box).agentState).toBe('ended');
  expect(checksIn(box).find(({ name }) => name === 'failures').status).toBe('ok');
});

test('the wake hook wakes an idle session with its ruling', () => {
  const box = setUpAgain();
  const { id } = box.add();
  send(box, 'claude', 'Stop', { last_assistant_message: 'Done.' });
  box.ok(['rule', id, 'y']);
  const [{ command }] = box.settings().hooks.Stop[1].hooks;
  const woken = box.shell(asChild(command), '{"session_id":"s1","hook_event_name":"Stop"}');
  expect(woken).toMatchObject({ status: 2, stderr: expect.stringContaining(id) });
});

test("the status line records the cost, and shows the user's own line", () => {
  const box = setUpAgain();
  send(box, 'claude', 'UserPromptSubmit', { prompt: 'Go' });
  const input = JSON.stringify({ session_id: 's1', cost: { total_cost_usd: 1.5 } });
  expect(box.shell(box.settings().statusLine.command, input).stdout).toBe('mine\n');
  expect(sessionIn(box).cost).toBe(1.5);
});

test('both MCP entries start a server on the store', async () => {
  const box = setUpAgain();
  const { id } = box.add();
  const codex = parse(box.read(box.at('.codex/config.toml'))).mcp_servers.needs;
  for (const { command, args, env } of [box.settings('.claude.json').mcpServers.needs, codex]) {
    const transport = new StdioClientTransport({ command, args, env: { HOME: box.home, PATH: box.bin, ...env } });
    expect(await (await connected(transport)).ok('needs_show', { id })).toMatchObject({ id, status: 'open' });
  }
});

test('the cron line takes a default that is due', () => {
  const box = setUpAgain();
  const { id } = box.add({ default: 'y', decideBy: '1h' });
  box.makeDue(id);
  expect(box.shell(/^\* \* \* \* \* (.*)/m.exec(box.read(box.at('crontab')))[1]).status).toBe(0);
  expect(box.json(['show', id]).ruling).toMatchObject({ by: 'default', key: 'y' });
});

test('doctor says to run set-up, which replaces each entry with one that names the launcher', () => {
  const box = upgradedMachine();
  const checks = checksIn(box);
  for (const name of ['claude.hooks', 'claude.mcp', 'claude.statusLine', 'codex.hooks', 'codex.mcp', 'cron', 'tmux']) {
    const message = expect.stringContaining('names Node by its path');
    const mend = expect.stringContaining(`needs setup ${name.split('.')[0]}`);
    expect(checks).toContainEqual({ name, status: 'warning', message, mend });
  }
  for (const target of TARGETS) box.ok(['setup', target, '--dir', box.store]);
  const frozen = installedFiles(box);
  for (const path of [...Object.values(HOOK_FILES), '.claude.json', '.codex/config.toml', 'crontab', '.tmux.conf']) {
    const text = box.read(box.at(path));
    expect(text, path).not.toContain('needs.js');
    expect(text, path).toContain(launcherPath(box.env));
    for (const entry of ['hook statusline', 'tick --dir', 'status --short'])
      expect(text.split(entry).length, `${entry} in ${path}`).toBe(frozen[path].split(entry).length);
  }
  const wakes = Object.entries(JSON.parse(box.read(box.at(HOOK_FILES.claude))).hooks).flatMap(([event, groups]) =>
    groups.flatMap(({ hooks }) => hooks.filter(({ command }) => command.includes('hook wake')).map(() => event)),
  );
  expect(wakes.sort()).toEqual(['SessionStart', 'Stop', 'UserPromptSubmit']);
  send(box, 'claude', 'Stop', { last_assistant_message: 'Should I use tabs?' });
  expect(sessionIn(box).mark).toBe('needs-you');
});

test("--remove gives back the user's own files", () => {
  const box = upgradedMachine();
  for (const target of TARGETS) box.ok(['setup', target, '--remove']);
  const before = Object.entries(filesBeforeSetup(box));
  expect(before).toHaveLength(4);
  for (const [path, text] of before) expect(box.read(box.at(path)), path).toBe(text);
  for (const path of [
    '.claude.json',
    '.codex/hooks.json',
    '.claude/skills/needs/SKILL.md',
    '.codex/skills/needs/SKILL.md',
  ])
    expect(existsSync(box.at(path)) ? box.read(box.at(path)) : '', path).not.toContain('needs');
});
