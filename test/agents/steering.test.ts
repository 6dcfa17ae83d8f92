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

const RESETS_AT = Math.floor(Date.now() / 1000) + 7200;
const LIMIT = {
  headers: {
    'content-type': 'application/json',
    'retry-after': '3600',
    'x-codex-primary-used-percent': '100',
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': RESETS_AT,
  },
  body: { error: { type: 'usage_limit_reached', message: 'Rate limit reached.', resets_at: RESETS_AT } },
};

/** `shell` makes a call that needs no permission, and `risky` one that does. */
const rulesWith = (shell, risky = shell) => [
  { on: 'change-course', text: 'I have changed the course of it.' },
  { on: 'please-go-on', text: 'All of the work is finished.' },
  { on: 'please-overdo', limit: LIMIT },
  { on: 'please-hang', ...shell('sleep 50') },
  { on: 'please-wait', ...shell(`until test -e ${GO}; do sleep 0.2; done; echo round-again`) },
  { on: 'round-again', ...shell('echo round-again') },
  // Last, as a cancelled prompt may be sent again with the next one.
  { on: 'please-migrate', said: WARNING, ...risky(RISKY) },
];

function opencodeOf(version) {
  return {
    retries: true,
    tellsReset: true,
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
    tellsReset: true,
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
        tools: { allowed: ['run_shell_command'] },
      };
      machine.env = { GEMINI_API_KEY: 'none', GOOGLE_GEMINI_BASE_URL: machine.modelUrl, NEEDS_DIR: STORE };
      machine.write(`${HOME}/.gemini/settings.json`, JSON.stringify(settings));
      const write = (content) => ({ tool: 'write_file', input: { file_path: 'migrate.sh', content } });
      await machine.call('script', rulesWith(shell, write));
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
    await machine.session({ mark: 'done', message: 'All of the work is finished.' });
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
    await machine.session({ mark: 'done', message: 'I have changed the course of it.' });
    expect((await lastHeard(machine)).news).toContain('round-again');
    expect((await machine.needs('status')).replies).toEqual([]);
  });

  test(`${name === 'claude' ? 'quick: ' : ''}a loop is a stall, a stop ends it, and the session goes on afterwards`, async () => {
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
    await goOn();
  });

  test.runIf(client.takesReplies)('a rate limit is a failure, with its reset where the client tells it', async () => {
    await machine.prompt('please-overdo');
    const { failure } = await rowWhere((each) => each.failure, 'the limit');
    expect(failure).toMatchObject({ cause: 'limit', goesOn: client.retries === true });
    if (client.tellsReset) expect(Date.parse(failure.resetsAt)).toBeGreaterThan(Date.now() + 600_000);
    if (client.retries)
      expect((await machine.needs('stop', (await row()).id)).told).toMatchObject([{ reply: { status: 'delivered' } }]);
    await goOn();
  });

  test('after a crash it is resumed in a new window, with its conversation', async () => {
    const { id } = await row();
    // The namespace has only this machine's processes.
    const isClient = `readlink $p/exe | grep -qE '^/opt/clients|codex' || { readlink $p/exe | grep -q node && grep -qE '/opt/(clients|bin)/.*(codex|copilot|gemini)' $p/cmdline; }`;
    await machine.ok('sh', [
      '-c',
      `for p in /proc/[0-9]*; do if ${isClient}; then kill -9 $(basename $p); fi; done; true`,
    ]);
    await rowWhere(({ failure }) => failure?.cause === 'crash', 'the crash');
    expect(await machine.needs('resume', id)).toMatchObject({ told: [{ reply: { status: 'delivered' } }] });
    const panes = (await machine.tmux('list-panes', '-a', '-F', '#{pane_id}')).trim().split('\n');
    expect(panes).toEqual(['%0', '%1']);
    await machine.tmux('move-window', '-k', '-s', '%1', '-t', 'agent:0');
    await machine.see(/the work is finished/);
    if (client.takesReplies) await machine.session({ id, health: 'alive' });
    await goOn();
    expect(await row()).toMatchObject({ id, health: 'alive' });
    expect((await lastHeard(machine)).whole).toContain('change-course');
  });
});
