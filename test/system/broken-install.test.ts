import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { copyOfNeeds, machine } from '../faces/cli/machine-setup';
import { BREAKAGES } from '../support/breakages';
import { until } from '../support/sandbox';

const FILES = {
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  copilot: '.copilot/hooks/needs.json',
  gemini: '.gemini/settings.json',
};
const CLIENTS = Object.keys(FILES);

function commandsOf(box, client) {
  const entries = Object.values(box.settings(FILES[client]).hooks).flat();
  return [...new Set(entries.flatMap((entry) => entry.bash ?? entry.hooks.map(({ command }) => command)))];
}

/** The hooks run a copy of needs, with the only Node that they can find. The test itself runs a whole one. */
function installed(clients = CLIENTS) {
  const box = machine();
  for (const client of clients) box.ok(['setup', client]);
  copyOfNeeds(box, 'copy');
  const parts = {
    launcher: box.at('.local/libexec/needs/needs'),
    copy: box.at('copy'),
    node: box.at('nodes/v20/bin/node'),
  };
  fs.chmodSync(box.write(parts.node, `#!/bin/sh\necho "$@" >> "$HOME/runs"; exec '${process.execPath}' "$@"`), 0o700);
  for (const name of ['bin/needs', 'bin/node']) fs.rmSync(box.at(name));
  for (const name of ['installed', 'found'])
    box.write(box.at(`.local/libexec/needs/${name}`), `${parts.node}\n${parts.copy}/bin/needs.js\n`);
  return { box, parts };
}

const hookChecks = (box) =>
  box.run(['doctor', '--json']).json.checks.filter(({ name }) => CLIENTS.some((client) => name === `${client}.hooks`));

test.each(Object.keys(BREAKAGES))('where %s, no hook blocks or wakes, and it is not all clear', (name) => {
  const { box, parts } = installed();
  expect(box.json(['status']).allClear).toBe(true);
  BREAKAGES[name](parts);
  const expectSeen = () => {
    const { allClear, blindSpots } = box.json(['status']);
    expect([allClear, blindSpots[0]?.cause]).toEqual([false, 'hooks-cannot-run']);
  };
  expectSeen();
  for (const command of CLIENTS.flatMap((client) => commandsOf(box, client))) {
    const { status, stdout } = box.shell(command, '{"session_id": "s1", "sessionId": "s1"}');
    if (command.includes('preToolUse')) expect([status, stdout], command).toEqual([0, '']);
    else expect([0, 1], command).toContain(status);
  }
  expectSeen();
  expect(hookChecks(box).map(({ status }) => status)).toEqual(CLIENTS.map(() => 'broken'));
  box.ok(['setup', 'launcher']);
  expect(box.json(['status']).blindSpots.map(({ cause }) => cause)).not.toContain('hooks-cannot-run');
});

test('a whole install is tried once, and not at each status', () => {
  const { box } = installed(['gemini']);
  for (const _ of [1, 2, 3]) expect(box.json(['status']).allClear).toBe(true);
  expect(box.read(box.at('runs')).trim().split('\n')).toEqual([expect.stringContaining('hook --check')]);
});

test("a hook that hangs ends at Gemini CLI's time-out, which signals only the shell", async () => {
  const { box, parts } = installed(['gemini']);
  box.write(parts.launcher, '#!/bin/sh\ntouch "$HOME/begun"; exec sleep 600\n');
  const shell = spawn('bash', ['-c', commandsOf(box, 'gemini')[0]], { env: box.env });
  await until(() => fs.existsSync(box.at('begun')), 'the hook');
  shell.kill('SIGTERM');
  expect(await once(shell, 'close')).toEqual([1, null]);
});

test.each(CLIENTS)('doctor warns of hooks of %s that have no guard, and set-up replaces them', (client) => {
  const box = machine();
  box.ok(['setup', client]);
  const [file, guarded] = [box.at(FILES[client]), box.settings(FILES[client])];
  const bare = (key, value) => {
    if (!['command', 'bash'].includes(key) || value.includes('statusline') || !value.includes(' hook ')) return value;
    const command = /\/usr\/bin\/env .* --dir '[^']*'/.exec(value)[0];
    return command.includes('preToolUse') ? `${command} || true` : command;
  };
  box.write(file, JSON.stringify(guarded, bare));
  const mend = `Run \`needs setup ${client}\`.`;
  expect(hookChecks(box)).toMatchObject([{ status: 'warning', message: expect.stringContaining('could block'), mend }]);
  const { notes } = box.json(['setup', client]);
  expect(box.settings(FILES[client])).toEqual(guarded);
  expect(hookChecks(box)).toMatchObject([{ status: 'ok' }]);
  expect(notes.join().includes('until you trust it')).toBe(client === 'codex');
});
