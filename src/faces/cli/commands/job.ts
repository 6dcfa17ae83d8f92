import type { Command } from 'commander';
import { runJob } from '../../../app/upkeep/run-job';
import type { Cli } from '../cli';

export function define(command: Command, cli: Cli): void {
  command.action(() => runJob(cli.context({ quiet: true }), JSON.parse(cli.inputs().text('-'))));
}
