import { noteShown } from '../../../app/needs/shown';
import { fleetStatus } from '../../../app/status/status';
import { shortLine, statusLines } from '../../terminal/status-lines';
import { type Cli, type Define, example, mainOf, tellGaps } from '../cli';

export function printStatus(cli: Cli, project?: string): void {
  const status = fleetStatus(cli.context(), { project, countsDefaults: !cli.json });
  cli.report(status, statusLines);
  noteShown(cli.context(), status.needs, status.sessions);
  tellGaps(cli, { unreadable: status.unreadable });
}

/** A failure is also printed to stdout: a status bar shows nothing else, and an empty bar would look like calm. */
function printShort(cli: Cli, project?: string): void {
  try {
    cli.print([shortLine(fleetStatus(cli.context({ quiet: true }), { project, onlyCounts: true }))]);
  } catch (error) {
    cli.print(['needs: cannot look']);
    throw error;
  }
}

export const defineStatus: Define = (command, cli) => {
  example(command, 'needs status', 'needs status --short')
    .option('--short', 'one line, for a tmux status bar')
    .option('--project <name>', "only this project's asks and sessions")
    .action(({ short, project }: { short?: boolean; project?: string }) =>
      short && !cli.json ? printShort(cli, project) : printStatus(cli, project),
    );
};

export const main = mainOf('status', defineStatus);
