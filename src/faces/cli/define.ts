import type { Command } from 'commander';
import { NeedsError } from '../../domain/errors';
import { parseDuration } from '../../domain/text/duration';
import { nearest } from '../../domain/text/words';
import type { Cli } from './cli';

/** Gives a command its help, flags and action. */
export type Define = (command: Command, cli: Cli) => void;

export const ID_HELP = "the need's id, or any unique prefix or suffix of it";

/** Starts the command's help with examples. */
export function example(command: Command, ...lines: string[]): Command {
  return command.addHelpText('before', `Example:\n${lines.map((line) => `  ${line}`).join('\n')}\n`);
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

/** The first word that is not one of the flags which may come before a command. */
export function commandNameIn(argv: readonly string[]): string | undefined {
  return argv.find((word, index) => !word.startsWith('-') && argv[index - 1] !== '--dir');
}
