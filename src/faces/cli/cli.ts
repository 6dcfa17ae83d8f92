// One run of the command line, from its arguments to its exit status, and the pieces that commands are written with.
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { type Context, type ContextOptions, isStoreMissing } from '../../app/context/context';
import { Inputs } from '../../app/io/input';
import { isTerminal, STDERR, STDIN, STDOUT, writeAll } from '../../app/io/streams';
import type { Defaults } from '../../app/needs/defaults';
import type { Listing } from '../../app/needs/list';
import { openContext } from '../../app/startup/open-context';
import {
  asNeedsError,
  describeUnreadable,
  type ErrorCode,
  errnoOf,
  errorJson,
  errorLines,
  NeedsError,
} from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { describeOutcome } from '../../domain/rulings/wording';
import { parseDuration } from '../../domain/text/duration';
import { redact } from '../../domain/text/secrets';
import { visible, visibleJson, visibleLines } from '../../domain/text/visible';
import { nearest } from '../../domain/text/words';
import { coloursFor, type Display } from '../terminal/layout';
import { commandNameIn } from './launch';

export const EXIT: Record<ErrorCode | 'withdrawn' | 'commented', number> = {
  fault: 1,
  usage: 2,
  refused: 3,
  'not-found': 4,
  ambiguous: 4,
  'nothing-yet': 5,
  withdrawn: 6,
  commented: 7,
};

const FIRST_AFTER_MS = 500;
const REDRAW_MS = 100;
/** A log gets a line now and then, where a terminal redraws one. */
const LOG_EVERY_MS = 2000;

/** Shows progress on stderr, once the work has taken half a second. If `quiet`, only on a terminal. */
function progressMeter(quiet: boolean): (done: number, total: number) => void {
  let dueAt: number | undefined;
  let isDrawn = false;
  return (done, total) => {
    const now = Date.now();
    dueAt ??= now + FIRST_AFTER_MS;
    if (done >= total) {
      if (isDrawn) writeAll(STDERR, '\r\x1b[K');
      isDrawn = false;
    } else if (now >= dueAt && done > 0) {
      isDrawn = isTerminal(STDERR);
      const text = `Reading records: ${done} of ${total}`;
      if (isDrawn || !quiet) writeAll(STDERR, isDrawn ? `\r${text}\x1b[K` : `${text}\n`);
      dueAt = now + (isDrawn ? REDRAW_MS : LOG_EVERY_MS);
    }
  };
}

export function jsonLine(value: unknown): string {
  return visibleJson(JSON.stringify(value));
}

function workingDirectory(): string {
  try {
    return process.cwd();
  } catch {
    throw new NeedsError('fault', 'The working directory no longer exists.', 'Change to one that does.');
  }
}

/** One run of the program: its flags, its streams and its exit status. Data goes to stdout, messages to stderr. */
export class Cli {
  json = false;
  dir: string | undefined;
  /** The need that this run has filed. A later failure names it, so that a script does not ask twice. */
  filedId: string | undefined;
  private opened: Context | undefined;

  contextOptions({ quiet = false } = {}): ContextOptions {
    const onProgress = progressMeter(quiet);
    return { env: process.env, cwd: workingDirectory(), dir: this.dir, warn: (text) => this.say(text), onProgress };
  }

  /** The one context of this run. `quiet` is for commands that cron runs, where any output becomes a mail. */
  context(options?: { quiet: boolean }): Context {
    this.opened ??= openContext(this.contextOptions(options));
    return this.opened;
  }

  inputs(): Inputs {
    return new Inputs(workingDirectory());
  }

  display(): Display {
    const onTerminal = isTerminal(STDOUT);
    const width = onTerminal ? process.stdout.columns || 80 : Number.POSITIVE_INFINITY;
    return { colours: coloursFor(onTerminal, process.env), width, now: Date.now() };
  }

  /** The lines must be safe for a terminal already. */
  print(lines: readonly string[], descriptor = STDOUT): void {
    if (lines.length > 0) writeAll(descriptor, `${lines.join('\n')}\n`);
  }

  say(...messages: (string | undefined)[]): void {
    this.print(messages.filter((message) => message !== undefined).map(visible), STDERR);
  }

  /** Prints a command's answer: one JSON object under `--json`, else what `draw` makes of it, or these plain lines. */
  report<Data extends object>(data: Data, draw: string[] | ((data: Data, display: Display) => string[]) = []): void {
    if (this.json) this.print([jsonLine(data)]);
    else this.print(Array.isArray(draw) ? draw.map(visible) : draw(data, this.display()));
  }
}

/** Says what we could not look at, so that a short answer is never taken for a whole one. */
export function tellGaps(cli: Cli, { unreadable = [], storeMissing }: Partial<Listing>): void {
  if (storeMissing) cli.say(`The store ${cli.context().store.root} is missing. The first write creates it.`);
  cli.say(...unreadable.map(describeUnreadable));
}

/** Says that the store is missing, for a command whose answer would be the same in an empty one. */
export function tellIfMissing(cli: Cli): void {
  if (isStoreMissing(cli.context())) tellGaps(cli, { storeMissing: true });
}

/** Says why the person's word has not reached the asker yet, if anything is in its way. */
export function tellObstacles(cli: Cli, { notSent, notTrusted, notWoken }: NeedView): void {
  cli.say(notSent, notTrusted, notWoken);
}

export function reportOutcome(cli: Cli, view: NeedView, text = describeOutcome(view)): void {
  cli.report(view, () => visibleLines(text));
}

export function takenLines(taken: Defaults['taken']): string[] {
  return taken.map(({ id, key, title }) => `${id} took its default ${key}: ${title}`);
}

/** `hint` says how to answer without a terminal. */
export function assertTerminal(hint: string): void {
  if (!isTerminal(STDIN) || !isTerminal(STDERR)) throw new NeedsError('usage', 'There is no terminal to ask on.', hint);
}

export async function prompt(question: string): Promise<string> {
  const { createInterface } = require('node:readline/promises') as typeof import('node:readline/promises');
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return (await lines.question(question).finally(() => lines.close())).trim();
}

export async function agrees(question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await prompt(`${question} (y/N)? `));
}

/** Gives a command its help, flags and action. */
export type Define = (command: Command, cli: Cli) => void;

/** Starts the command's help with examples. */
export function example(command: Command, ...lines: string[]): Command {
  return command.addHelpText('before', `Example:\n${lines.map((line) => `  ${line}`).join('\n')}\n`);
}

/** Starts a command whose first argument is a need's id. */
export function aboutNeed(command: Command, ...examples: string[]): Command {
  return example(command, ...examples).argument('<id>', "the need's id, or any unique prefix or suffix of it");
}

export function subcommand(group: Command, usage: string, summary: string, ...examples: string[]): Command {
  return example(group.command(usage).description(summary), ...examples);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Splits at the first two pipes, so that the last part may contain more. */
export function threeParts(text: string): [string, string, string] {
  const [first = '', second = '', ...rest] = text.split('|');
  return [first, second, rest.join('|')];
}

export function timeoutOf(text: string): number {
  const ms = text.trim() === '0' ? 0 : parseDuration(text);
  if (ms !== undefined) return ms;
  throw new NeedsError('usage', `--timeout "${text}" is not a duration.`, 'Give it a unit: 500ms, 90s, 10m or 2h.');
}

export function wholeNumber(flag: string): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text)) return Number(text);
    throw new NeedsError('usage', `${flag} "${text}" is not a whole number.`, 'Write it in digits.');
  };
}

export function unknownCommand(word: string, parent: string, names: string[]): NeedsError {
  const hint = `Did you mean \`${parent} ${nearest(word, names)}\`? \`${parent} --help\` lists them all.`;
  return new NeedsError('usage', `"${word}" is not a command.`, hint);
}

/** What a group of commands does when it is given none of them. Call it once they are defined. */
export function defaultTo(group: Command, action: () => void): void {
  group.allowExcessArguments().helpCommand(true);
  for (const command of group.commands) command.allowExcessArguments(false);
  group.action(() => {
    const [word] = group.args;
    const names = group.commands.map((command) => command.name());
    if (word !== undefined) throw unknownCommand(word, `needs ${group.name()}`, names);
    action();
  });
}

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

function usageError({ message }: CommanderError, name: string | undefined): NeedsError {
  const said = redact(message.replace(/^error: /, '').replace('\n', ' '));
  const text = said === '(outputHelp)' ? 'A command is missing.' : said;
  return new NeedsError('usage', text, `\`needs ${name ? `${name} ` : ''}--help\` shows an example.`);
}

/** The one place where a failure becomes an exit status. */
function fail(cli: Cli, thrown: unknown): void {
  // The reader has gone, as `head` does. That is its choice, and there is nobody left to tell.
  if (errnoOf(thrown) === 'EPIPE') return;
  const error = asNeedsError(thrown);
  process.exitCode = EXIT[error.code];
  const [headline = '', ...rest] = errorLines(error).map(visible);
  try {
    if (cli.json) cli.report({ id: cli.filedId, ...errorJson(error) });
    else cli.print([`${coloursFor(isTerminal(STDERR), process.env).red('needs:')} ${headline}`, ...rest], STDERR);
  } catch {}
}

export async function runProgram(
  argv: string[],
  defineCommands: (program: Command, cli: Cli, typed: string | undefined) => void,
): Promise<void> {
  const cli = new Cli();
  const typed = commandNameIn(argv);
  try {
    const program = example(new Command('needs'), 'needs          # opens the inbox', 'needs demo', 'needs list')
      .description('One inbox for everything that a fleet of coding agents needs from a person.')
      .version(version)
      .commandsGroup('Help:')
      .enablePositionalOptions()
      .exitOverride()
      .configureOutput({ writeOut: (text) => writeAll(STDOUT, text), outputError: () => {} });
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
}

/** The `main` of a bundle that has one command. A file that exports it is listed as an entry in scripts/build.mjs. */
export function mainOf(name: string, define: Define): (argv: string[]) => Promise<void> {
  return (argv) => runProgram(argv, (program, cli) => define(program.command(name), cli));
}
