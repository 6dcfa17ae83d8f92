import { CommanderError } from 'commander';
import { isTerminal, STDIN, STDOUT } from '../../app/io/streams';
import { NeedsError } from '../../domain/errors';
import { redact } from '../../domain/text/secrets';
import { Cli } from './cli';
import { commandNameIn } from './command-name';
import { unknownCommand } from './define';
import { fail } from './exit';
import { buildProgram, commandNames, listedCommandNames } from './program';

function usageError({ message }: CommanderError, name: string | undefined): NeedsError {
  const said = redact(message.replace(/^error: /, '').replace('\n', ' '));
  const text = said === '(outputHelp)' ? 'A command is missing.' : said;
  return new NeedsError('usage', text, `\`needs ${name ? `${name} ` : ''}--help\` shows an example.`);
}

/** `needs` alone: the inbox for a person at a terminal, and the status for anything else. */
function runBare(cli: Cli): Promise<void> | void {
  if (cli.json || cli.env.TERM === 'dumb' || !isTerminal(STDIN) || !isTerminal(STDOUT)) {
    return (require('./commands/status') as typeof import('./commands/status')).printStatus(cli);
  }
  return (require('../tui/run') as typeof import('../tui/run')).runInbox(cli.contextOptions());
}

async function run(cli: Cli, argv: string[]): Promise<void> {
  const name = commandNameIn(argv);
  if (name !== undefined && name !== 'help' && !commandNames().includes(name)) {
    throw unknownCommand(name, 'needs', listedCommandNames());
  }
  try {
    const program = buildProgram(cli, (each) => name === 'help' || name === 'complete' || each === name);
    if (name === undefined) program.helpCommand(true).action(() => runBare(cli));
    await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error, name);
  }
}

export async function main(argv: string[]): Promise<void> {
  const cli = new Cli();
  try {
    await run(cli, argv);
  } catch (error) {
    // The arguments may have failed to parse before the flag was reached.
    cli.json ||= argv.includes('--json');
    fail(cli, error);
  }
  process.exitCode = cli.exitCode;
}
