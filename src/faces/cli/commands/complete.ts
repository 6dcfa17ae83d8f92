import type { Command } from 'commander';
import { openContext } from '../../../app/startup/open-context';
import type { Cli } from '../cli';
import { completions } from '../completion/candidates';

export function define(command: Command, cli: Cli): void {
  command.argument('[word...]').action((words: string[]) => {
    const open = (dir?: string): ReturnType<Cli['context']> =>
      openContext({ ...cli.contextOptions({ quiet: true }), dir });
    cli.print(completions(command.parent ?? command, words, open));
  });
}
