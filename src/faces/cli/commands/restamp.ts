import type { Command } from 'commander';
import { restampNeed } from '../../../app/needs/restamp';
import { describeAsker } from '../../../domain/rulings/authority';
import { visible } from '../../terminal/text';
import type { Cli } from '../cli';
import { example, ID_HELP } from '../define';

export function define(command: Command, cli: Cli): void {
  example(command, 'needs restamp 3fa2')
    .argument('<id>', ID_HELP)
    .action((id: string) => {
      const view = restampNeed(cli.context(), id);
      cli.report(view, () => [visible(`${view.id} now belongs to ${describeAsker(view)} (${view.pane.loc}).`)]);
    });
}
