import type { Command } from 'commander';
import { takeDueDefaults } from '../../../app/needs/defaults';
import { visible } from '../../terminal/text';
import type { Cli } from '../cli';
import { example } from '../define';
import { tellGaps } from '../notices';

export function define(command: Command, cli: Cli): void {
  example(command, 'needs defaults --json').action(() => {
    const context = cli.context({ quiet: true });
    const defaults = takeDueDefaults(context);
    cli.report(defaults, () =>
      defaults.taken.map(({ id, key, title }) => visible(`${id} took its default ${key}: ${title}`)),
    );
    tellGaps(cli, context.store.root, defaults);
  });
}
