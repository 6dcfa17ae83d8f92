import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as claude from './claude';
import * as codex from './codex-machine';
import { HOME, machineFor, PROJECT, pause, STORE } from './machine';
import * as opencode from './opencode-machine';
import { lastHeard } from './story';

// In each group, a test goes on from the one before.

const WARNING = 'This drops a table, and there is NO BACKUP.';
const GO = `${PROJECT}/go`;
const RISKY = `touch ${HOME}/dropped`;

/** `shell` makes a call that needs no permission, and `risky` one that does. */
const rulesWith = (shell, risky = shell) => [
  { on: 'change-course', text: 'Changing course.' },
  { on: 'please-go-on', text: 'Going on.' },
  { on: 'please-migrate', said: WARNING, ...risky(RISKY) },
  { on: 'please-hang', ...shell(`sleep 50; touch ${PROJECT}/woke`) },
  { on: 'please-wait', ...shell(`until test -e ${GO}; do sleep 0.2; done; echo round-again`) },
  { on: 'round-again', ...shell('echo round-again') },
];

function opencodeOf(version) {
  return {
    stopsAtOnce: true,
    isAnswerable: true,
    takesReplies: true,
    async launch(machine) {
      const { shell } = opencode.TOOLS[version];
      await opencode.prepare(machine, version, {}, rulesWith(shell));
      await opencode.start(machine);
    },
  };
}

const CLIENTS = {
  claude: {
    stopsAtOnce: true,
    isAnswerable: true,
    takesReplies: true,
    async launch(machine) {
      const shell = (command, more) => ({ tool: 'Bash', input: { command, description: 'A step', ...more } });
      const rules = rulesWith(shell, (command) => shell(command, { dangerouslyDisableSandbox: true }));
      await claude.prepare(machine, undefined, rules);
      await claude.launch(machine);
    },
  },
  codex: {
    stopsAtOnce: true,
    isAnswerable: true,
    takesReplies: true,
    async launch(machine) {
      const shell = (cmd, more) => ({ tool: 'exec_command', input: { cmd, yield_time_ms: 30_000, ...more } });
      await codex.launch(
        machine,
        'codex',
        undefined,
        rulesWith(shell, (cmd) => shell(cmd, codex.escalated)),
      );
      await codex.trustHooks(machine);
    },
  },
  opencode: opencodeOf(1),
  opencode2: opencodeOf(2),
  copilot: {
    async launch(machine) {
      const shell = (command) => ({ tool: 'bash', input: { command, description: 'A step', initial_wait: 120 } });
      const model = { COPILOT_PROVIDER_BASE_URL: `${machine.modelUrl}/v1`, COPILOT_MODEL: 'mock' };
      machine.env = { COPILOT_OFFLINE: 'true', NEEDS_DIR: STORE, ...model };
      await machine.call('script', rulesWith(shell));
      await machine.needs('setup', 'copilot');
      await machine.open('copilot --allow-all-tools');
      await machine.choose(/trust the files/, 'Down', 'Enter');
      await machine.see(/servers? connected/);
    },
  },
  gemini: {
    async launch(machine) {
      const shell = (command) => ({ tool: 'run_shell_command', input: { command } });
      const settings = {
        security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
        model: { name: 'gemini-2.5-flash', disableLoopDetection: true },
        general: { enableAutoUpdate: false },
        tools: { allowed: ['echo', 'test', 'sleep'].map((name) => `run_shell_command(${name})`) },
      };
      machine.env = { GEMINI_API_KEY: 'none', GOOGLE_GEMINI_BASE_URL: machine.modelUrl, NEEDS_DIR: STORE };
      machine.write(`${HOME}/.gemini/settings.json`, JSON.stringify(settings));
      await machine.call('script', rulesWith(shell));
      await machine.needs('setup', 'gemini');
      await machine.open('gemini');
      await machine.see(/Type your message/);
    },
  },
};

describe.each(Object.keys(CLIENTS))('steering %s', (name) => {
  const client = CLIENTS[name];
  const machine = machineFor(() => client.launch(machine));
  const row = async () => (await machine.needs('status')).sessions[0];
  const rowWhere = (fits, what) => machine.until(async () => [await row()].find((each) => each && fits(each)), what);
  const callsMade = async () => (await machine.call('heard')).length;

  async function expectAtRest() {
    const before = await callsMade();
    await pause(3000);
    expect(await callsMade()).toBe(before);
    expect(await row()).toMatchObject({ mark: 'idle', health: 'alive', dialogs: [] });
  }

  /** By a reply where the client takes one, and else in its pane. */
  async function goOn() {
    if (client.takesReplies) await machine.needs('reply', (await row()).id, 'please-go-on');
    else await machine.prompt('please-go-on');
    await machine.session({ mark: 'done', message: 'Going on.' });
  }

  test('a dialog has its task and what the agent said, and a denial can end the turn', async () => {
    await machine.prompt('please-migrate');
    const isReady = ({ dialogs: [dialog] }) => dialog?.id && (dialog.answerable || !client.isAnswerable);
    const { id } = (await rowWhere(isReady, 'the dialog')).dialogs[0];
    expect(await machine.needs('show', id)).toMatchObject({ task: 'please-migrate', said: WARNING });
    if (!client.isAnswerable) {
      await machine.choose(/./, 'Escape');
      return void (await machine.session({ mark: 'idle' }));
    }
    expect(await machine.needs('answer', id, 'deny', '--stop', '--note', 'Back it up first.')).toMatchObject({
      status: 'answered',
    });
    await rowWhere(({ wasStopped }) => wasStopped, 'the stop');
    await expectAtRest();
    expect(fs.existsSync(`${machine.root}${HOME}/dropped`)).toBe(false);
    await goOn();
    expect((await lastHeard(machine)).whole).toContain('Back it up first.');
  });

  test('a reply reaches a running turn with its next tool result', async () => {
    await machine.prompt('please-wait');
    const { id } = await rowWhere(
      ({ activity }) => activity?.isRunning && activity.summary.includes('until test'),
      'its call',
    );
    expect(await machine.needs('reply', id, '--now', 'change-course')).toMatchObject({ status: 'queued', when: 'now' });
    machine.write(GO, '');
    await machine.session({ mark: 'done', message: 'Changing course.' });
    expect((await lastHeard(machine)).news).toContain('round-again');
    expect((await machine.needs('status')).replies).toEqual([]);
  });

  test('a loop is a stall, a stop ends it, and the session goes on afterwards', async () => {
    await machine.prompt('round-again');
    const { id } = await rowWhere(({ stalled }) => stalled?.cause === 'looping', 'the stall');
    const { told } = await machine.needs('stop', id, '--note', 'Leave that test.');
    expect(told, await machine.screen()).toMatchObject([{ reply: { status: 'delivered' } }]);
    await expectAtRest();
    await goOn();
    expect((await lastHeard(machine)).whole).toContain('Leave that test.');
  });

  test.runIf(client.stopsAtOnce)('a stop ends a call that hangs', async () => {
    await machine.prompt('please-hang');
    const { id } = await rowWhere(({ activity }) => activity?.summary.includes('sleep 50'), 'its call');
    await pause(1500);
    expect((await machine.needs('stop', id)).told).toMatchObject([{ reply: { status: 'delivered' } }]);
    await expectAtRest();
    console.log(
      name,
      await machine.ok('sh', ['-c', 'grep -l "^sleep.50" /proc/[0-9]*/cmdline; true']),
      await machine.screen(),
    );
    await goOn();
  });

  test('after a crash it is resumed in a new window, with its conversation', async () => {
    const { id } = await row();
    // The namespace has only this machine's processes.
    const pids = await machine.ok('sh', [
      '-c',
      `grep -lE '/opt/(clients|bin/(claude|codex|copilot|gemini|opencode))|^(claude|codex|opencode)|app-server' /proc/[0-9]*/cmdline | cut -d/ -f3`,
    ]);
    await machine.call('run', 'sh', ['-c', `kill -9 ${pids.replaceAll('\n', ' ')}`], {});
    await rowWhere(({ failure }) => failure?.cause === 'crash', 'the crash');
    expect(await machine.needs('resume', id)).toMatchObject({ told: [{ reply: { status: 'delivered' } }] });
    await machine.tmux('select-window', '-t', 'agent:$');
    await machine.see(/Going on\./);
    if (client.takesReplies) await machine.session({ id, health: 'alive' });
    await goOn();
    expect(await row()).toMatchObject({ id, health: 'alive' });
    expect((await lastHeard(machine)).whole).toContain('change-course');
  });
});
