import { CommanderError } from 'commander';
import { NeedsError } from '../../domain/errors';
import { redact } from '../../domain/text/secrets';
import { Cli } from './cli';
import { commandNameIn } from './command-name';
import { unknownCommand } from './define';
import { fail } from './exit';
import { buildProgram, commandNames } from './program';

function usageError({ message }: CommanderError, name: string | undefined): NeedsError {
  const said = redact(message.replace(/^error: /, '').replace('\n', ' '));
  const text = said === '(outputHelp)' ? 'A command is missing.' : said;
  return new NeedsError('usage', text, `\`needs ${name ? `${name} ` : ''}--help\` shows an example.`);
}

async function run(cli: Cli, argv: string[]): Promise<void> {
  const name = commandNameIn(argv);
  if (name !== undefined && name !== 'help' && !commandNames().includes(name)) {
    throw unknownCommand(name, 'needs', commandNames());
  }
  try {
    await buildProgram(cli, (each) => name === 'help' || name === 'complete' || each === name).parseAsync(argv, {
      from: 'user',
    });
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
