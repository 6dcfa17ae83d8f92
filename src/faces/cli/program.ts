// One run of the command line, from its arguments to its exit status. Every bundle but the hook's goes through here.
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { STDERR, STDOUT, writeAll } from '../../app/io/streams';
import { asNeedsError, errnoOf, NeedsError } from '../../domain/errors';
import { redact } from '../../domain/text/secrets';
import { visible } from '../terminal/text';
import { errorJson, errorLines } from '../words/errors';
import { Cli, EXIT, jsonLine } from './cli';
import { commandNameIn, type Define, example } from './define';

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

function usageError({ message }: CommanderError, name: string | undefined): NeedsError {
  const said = redact(message.replace(/^error: /, '').replace('\n', ' '));
  const text = said === '(outputHelp)' ? 'A command is missing.' : said;
  return new NeedsError('usage', text, `\`needs ${name ? `${name} ` : ''}--help\` shows an example.`);
}

function printError(cli: Cli, error: NeedsError): void {
  const { colours } = cli.display(STDERR);
  const [headline = '', ...rest] = errorLines(error).map(visible);
  cli.print([`${colours.red('needs:')} ${headline}`, ...rest], STDERR);
}

/** The one place where a failure becomes an exit status. */
function fail(cli: Cli, thrown: unknown): void {
  // The reader has gone, as `head` does. That is its choice, and there is nobody left to tell.
  if (errnoOf(thrown) === 'EPIPE') return;
  const error = asNeedsError(thrown);
  cli.exitCode = EXIT[error.code];
  try {
    if (cli.json) cli.print([jsonLine({ id: cli.filedId, ...errorJson(error) })]);
    else printError(cli, error);
  } catch {}
}

export async function runProgram(
  argv: string[],
  defineCommands: (program: Command, cli: Cli, typed: string | undefined) => void,
): Promise<void> {
  const cli = new Cli();
  const typed = commandNameIn(argv);
  try {
    const program = rootCommand();
    defineCommands(program, cli, typed);
    addSharedFlags(program, cli);
    await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    // The arguments may have failed to parse before the flag was reached.
    cli.json ||= argv.includes('--json');
    if (!(error instanceof CommanderError)) fail(cli, error);
    // Commander also throws once it has printed the help or the version.
    else if (error.exitCode !== 0) fail(cli, usageError(error, typed));
  }
  process.exitCode = cli.exitCode;
}

/** The `main` of a bundle that has one command. A file that exports it is listed as an entry in scripts/build.mjs. */
export function mainOf(name: string, define: Define): (argv: string[]) => Promise<void> {
  return (argv) => runProgram(argv, (program, cli) => define(program.command(name), cli));
}
