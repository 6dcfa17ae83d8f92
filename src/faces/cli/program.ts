import { Command } from 'commander';
import { version } from '../../../package.json';
import { STDOUT, writeAll } from '../../app/io/streams';
import type { Cli } from './cli';
import { ALIASES, COMMANDS, HIDDEN } from './commands';
import { example } from './define';

/** `--dir` and `--json` are good before and after any command, and a value that looks like one stays a value. */
function addSharedFlags(command: Command, cli: Cli): void {
  command.option('--dir <path>', 'the store (default: NEEDS_DIR, the config, or ~/.local/share/needs)');
  command.option('--json', 'print one JSON object');
  command.on('option:dir', (dir: string) => {
    cli.dir = dir;
  });
  command.on('option:json', () => {
    cli.json = true;
  });
  for (const child of command.commands) addSharedFlags(child, cli);
}

function rootCommand(): Command {
  const program = new Command('needs')
    .description('One inbox for everything that a fleet of coding agents needs from a person.')
    .version(version)
    .commandsGroup('Help:')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: (text) => writeAll(STDOUT, text), outputError: () => {} });
  return example(program, 'needs          # opens the inbox', 'needs demo', 'needs list');
}

/** The program with the commands that `isWanted` picks defined in full, and the others only named. */
export function buildProgram(cli: Cli, isWanted: (name: string) => boolean): Command {
  const program = rootCommand();
  const entries = Object.entries(COMMANDS).flatMap(([heading, group]) =>
    Object.entries(group).map(([name, [summary, load]]) => ({ heading, name, summary, load })),
  );
  const wanted = entries.filter(({ name }) => isWanted(name) || ALIASES[name]?.some(isWanted));
  for (const { heading, name, summary, load } of wanted.length > 0 ? wanted : entries) {
    const command = program
      .command(name, { hidden: heading === HIDDEN })
      .aliases(ALIASES[name] ?? [])
      .description(summary)
      .helpGroup(heading);
    if (wanted.length > 0) load().define(command, cli);
  }
  addSharedFlags(program, cli);
  return program;
}

export function commandNames(): string[] {
  return [...Object.values(COMMANDS).flatMap(Object.keys), ...Object.values(ALIASES).flat()];
}

export function listedCommandNames(): string[] {
  return commandNames().filter((name) => !COMMANDS[HIDDEN]?.[name]);
}
