import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as claude from './claude';
import * as codex from './codex-machine';
import { HOME, machineFor, PROJECT } from './machine';
import * as opencode from './opencode-machine';
import { TOOL_ASK } from './story';

// In each group, a test goes on from the one before.

/** `more` makes a call that asks for more than its command says. */
const promptsFor = (shell, more, mcp) => [
  { on: 'please-first', ...shell('touch first') },
  { on: 'please-second', ...shell('touch second | tail -1') },
  { on: 'please-more', ...more('touch more') },
  ...(mcp ? [{ on: 'please-tool', ...mcp }] : []),
];

function opencodeOf(version) {
  return {
    hasMcp: version === 1,
    async launch(machine) {
      const { shell, mcp } = opencode.TOOLS[version];
      const elsewhere = (command) => ({ ...shell(command), input: { ...shell(command).input, workdir: HOME } });
      const permission = { bash: 'ask', external_directory: 'allow', 'needs_*': 'ask' };
      await opencode.prepare(
        machine,
        version,
        { permission },
        promptsFor(shell, elsewhere, mcp('needs_add', TOOL_ASK)),
      );
      await opencode.start(machine);
    },
  };
}

const CLIENTS = {
  claude: {
    hasMcp: true,
    async launch(machine) {
      const shell = (command, more) => ({ tool: 'Bash', input: { command, description: 'A step', ...more } });
      const outside = (command) => shell(command, { dangerouslyDisableSandbox: true });
      await claude.prepare(
        machine,
        undefined,
        promptsFor(shell, outside, { tool: 'mcp__needs__needs_add', input: TOOL_ASK }),
      );
      const file = `${HOME}/.claude/settings.json`;
      const settings = JSON.parse(readFileSync(machine.root + file, 'utf8'));
      machine.write(
        file,
        JSON.stringify({ ...settings, sandbox: { ...settings.sandbox, autoAllowBashIfSandboxed: false } }),
      );
      await claude.launch(machine);
    },
  },
  codex: {
    async launch(machine) {
      const shell = (cmd, more) => ({ tool: 'exec_command', input: { cmd, ...more } });
      const prompts = promptsFor(shell, (command) => shell(command, codex.escalated));
      machine.write(`${HOME}/.codex/rules/default.rules`, 'prefix_rule(pattern=["touch"], decision="prompt")\n');
      await codex.launch(machine, 'codex', undefined, prompts);
      await codex.trustHooks(machine);
    },
  },
  'opencode 1': opencodeOf(1),
  'opencode 2': opencodeOf(2),
};

describe.each(Object.entries(CLIENTS))('%s', (name, { launch, hasMcp }) => {
  const machine = machineFor(() => launch(machine));
  const made = (file) => machine.until(() => existsSync(`${machine.root}${PROJECT}/${file}`), file);
  const byRule = async () => (await machine.needs('history')).entries.filter(({ by }) => by === 'rule');

  async function dialogAfter(prompt) {
    await machine.prompt(prompt);
    const open = async () => (await machine.needs('status')).sessions[0]?.dialogs.find(({ answerable }) => answerable);
    return machine.needs('show', (await machine.until(open, 'a dialog')).id);
  }

  test(`${name === 'claude' ? 'quick: ' : ''}the suggested rule settles the open dialog, and answers the next by itself`, async () => {
    const { suggestions, project } = await dialogAfter('please-first');
    expect(suggestions).toEqual(['touch']);
    await machine.needs('allow', 'add', 'touch', '--project', project);
    await made('first');
    await machine.session({ mark: 'done' });
    await machine.prompt('please-second');
    await made('second');
    await machine.session({ mark: 'done' });
    expect(await byRule()).toHaveLength(2);
  });

  test('a call that leaves the sandbox or the project comes to the person', async () => {
    const { id, suggestions = [] } = await dialogAfter('please-more');
    expect(suggestions).toEqual([]);
    await machine.needs('answer', id, 'deny');
    await machine.session({ mark: 'done' });
    expect(await byRule()).toHaveLength(2);
  });

  test.runIf(hasMcp)('a rule answers for an MCP tool', async () => {
    const { suggestions, project } = await dialogAfter('please-tool');
    expect(suggestions).toEqual(['mcp__needs__needs_add']);
    await machine.needs('allow', 'add', ...suggestions, '--project', project);
    await machine.until(async () => (await machine.needs('list')).needs.length === 1, 'the ask');
  });
});
