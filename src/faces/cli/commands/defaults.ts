import type { Command } from 'commander';
import { takeDefaults } from '../../../app/needs/defaults';
import type { Cli } from '../cli';
import { example } from '../define';
import { takenLines, tellGaps } from '../tell';

export function define(command: Command, cli: Cli): void {
  example(command, 'needs defaults --json').action(() => {
    const context = cli.context({ quiet: true });
    const defaults = takeDefaults(context);
    cli.report(defaults, () => takenLines(defaults.taken));
    if (defaults.taken.length > 0)
      cli.say(...defaults.unreachable.map((dir) => `The peer ${dir} could not be asked first.`));
    tellGaps(cli, context.store.root, defaults);
  });
}
