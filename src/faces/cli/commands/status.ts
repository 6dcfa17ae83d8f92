import type { Command } from 'commander';
import { fleetStatus } from '../../../app/status/status';
import { shortLine, statusLines } from '../../terminal/status-lines';
import type { Cli } from '../cli';
import { example } from '../define';
import { tellGaps } from '../tell';

export function printStatus(cli: Cli): void {
  const context = cli.context();
  const status = fleetStatus(context);
  cli.report(status, (display) => statusLines(status, display));
  tellGaps(cli, context.store.root, { unreadable: status.unreadable });
}

/** A status bar shows only stdout, and an empty one would look like calm. */
function printShort(cli: Cli): void {
  try {
    cli.print([shortLine(fleetStatus(cli.context({ quiet: true })))]);
  } catch (error) {
    cli.print(['needs: cannot look']);
    throw error;
  }
}

export function define(command: Command, cli: Cli): void {
  example(command, 'needs status', 'needs status --short')
    .option('--short', 'one line, for a tmux status bar')
    .action(({ short }: { short?: boolean }) => (short && !cli.json ? printShort(cli) : printStatus(cli)));
}
