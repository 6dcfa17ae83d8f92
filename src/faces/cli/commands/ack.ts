import type { Command } from 'commander';
import { ackNeed } from '../../../app/needs/ack';
import type { Cli } from '../cli';
import { example, ID_HELP } from '../define';
import { reportOutcome } from '../tell';

export function define(command: Command, cli: Cli): void {
  example(command, 'needs ack 3fa2')
    .argument('<id>', ID_HELP)
    .action((id: string) => reportOutcome(cli, ackNeed(cli.context(), id)));
}
