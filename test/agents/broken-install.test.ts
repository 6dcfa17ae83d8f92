import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BREAKAGES } from '../support/breakages';
import * as claude from './claude';
import * as codex from './codex-machine';
import { HOME, machineFor, PROJECT, pause, STORE } from './machine';

const BESIDE = `${HOME}/.local/libexec/needs`;
const [COPY, NODE] = [`${HOME}/copy`, `${HOME}/nodes/v20/bin/node`];

/** How to start each client so that it asks for no permission, and its call of a shell command. */
const CLIENTS = {
  claude: {
    async launch(machine) {
      await claude.prepare(machine);
      await claude.launch(machine);
    },
    shell: (command) => claude.bash('', command),
  },
  codex: {
    async launch(machine) {
      await codex.launch(machine, 'codex --no-daemon');
      await codex.trustHooks(machine);
    },
    shell: (command) => codex.shell('', command),
  },
  copilot: {
    async launch(machine) {
      machine.env = {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: `${machine.modelUrl}/v1`,
        COPILOT_MODEL: 'mock',
      };
      await machine.needs('setup', 'copilot');
      await machine.open('copilot --allow-all');
      await machine.choose(/trust the files/, 'Enter');
      await machine.see(/server connected/);
    },
    shell: (command) => ({ tool: 'bash', input: { command, description: 'A step' } }),
    // The one tool at which a hook of ours could deny.
    form: {
      tool: 'ask_user',
      input: { message: 'Which?', requestedSchema: { properties: { a: { type: 'boolean' } } } },
    },
  },
  gemini: {
    async launch(machine) {
      const security = { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } };
      const settings = { security, model: { name: 'gemini-2.5-flash' }, general: { enableAutoUpdate: false } };
      machine.env = { GEMINI_API_KEY: 'none', GOOGLE_GEMINI_BASE_URL: machine.modelUrl, NEEDS_DIR: STORE };
      machine.write(`${HOME}/.gemini/settings.json`, JSON.stringify(settings));
      await machine.needs('setup', 'gemini');
      await machine.open('gemini --yolo');
      await machine.see(/Type your message/);
    },
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  },
};

/** The hooks run a copy of needs, and the launcher finds no other, nor another Node. The person has a whole install. */
async function installAfresh(machine, launcher) {
  const at = (path) => machine.root + path;
  for (const part of ['bin', 'dist'])
    fs.cpSync(at(`/opt/needs' home/${part}`), at(`${COPY}/${part}`), { recursive: true });
  machine.write(NODE, '#!/bin/sh\nexec /opt/bin/node "$@"\n');
  machine.write(`${BESIDE}/needs`, launcher.replace('here=', 'PATH=/nowhere\nhere='));
  for (const path of [NODE, `${BESIDE}/needs`]) fs.chmodSync(at(path), 0o700);
  for (const name of ['installed', 'found']) machine.write(`${BESIDE}/${name}`, `${NODE}\n${COPY}/bin/needs.js\n`);
  await machine.ok(`${BESIDE}/needs`, ['hook', '--check']);
  return { launcher: at(`${BESIDE}/needs`), copy: at(COPY), node: at(NODE) };
}

describe.each(Object.keys(CLIENTS))('%s', (name) => {
  const { launch, shell, form } = CLIENTS[name];
  let launcher: string;
  const machine = machineFor(async () => {
    await launch(machine);
    launcher = fs.readFileSync(`${machine.root}${BESIDE}/needs`, 'utf8');
    // The launcher would find a link to the person's own install.
    fs.rmSync(`${machine.root}/opt/bin/needs`);
    fs.writeFileSync(`${machine.root}/opt/bin/needs`, `#!/bin/sh\nexec "/opt/needs' home/bin/needs.js" "$@"`, {
      mode: 0o755,
    });
  });

  test.each(Object.keys(BREAKAGES).map((each, step) => [each, step]))(
    'where %s, a prompt and its tool go through, and no turn follows',
    async (breakage, step) => {
      BREAKAGES[breakage](await installAfresh(machine, launcher));
      const [prompt, before] = [`please-step-${step}-now`, (await machine.call('heard')).length];
      await machine.call('script', [
        { ...shell(`touch ran-${step}`), on: prompt },
        { on: '', text: `Step ${step} is over.` },
      ]);
      await machine.prompt(prompt);
      await machine.see(new RegExp(`Step ${step} is over`));
      await pause(2000);
      expect(fs.existsSync(`${machine.root}${PROJECT}/ran-${step}`)).toBe(true);
      expect((await machine.call('heard')).length - before).toBe(2);

      // Copilot CLI makes a hook's script executable by itself.
      if (name === 'copilot' && breakage === 'the launcher is not executable')
        return expect(fs.statSync(`${machine.root}${BESIDE}/needs`).mode & 0o100).toBe(0o100);
      const { allClear, blindSpots } = await machine.needs('status');
      expect([allClear, blindSpots.map(({ cause }) => cause)]).toEqual([
        false,
        expect.arrayContaining(['hooks-cannot-run']),
      ]);
      expect((await machine.needs('doctor')).checks).toContainEqual(
        expect.objectContaining({ name: `${name}.hooks`, status: 'broken' }),
      );
    },
  );

  test.runIf(form)('a form is still shown', async () => {
    BREAKAGES['Node prints rubbish and exits 2'](await installAfresh(machine, launcher));
    await machine.call('script', [{ on: 'please-form', ...form }]);
    await machine.prompt('please-form');
    await machine.see(/Which\?.*Yes/s);
  });
});
