import type { Command } from 'commander';
import { withdrawNeed } from '../../../app/needs/withdraw';
import type { Cli } from '../cli';
import { example, ID_HELP } from '../define';
import { reportOutcome } from '../tell';

export function define(command: Command, cli: Cli): void {
  example(command, 'needs withdraw 3fa2')
    .argument('<id>', ID_HELP)
    .action((id: string) => reportOutcome(cli, withdrawNeed(cli.context(), id)));
}
