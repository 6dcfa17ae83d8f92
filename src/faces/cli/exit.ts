import { STDERR } from '../../app/io/streams';
import { asNeedsError, type ErrorCode, errnoOf, type NeedsError } from '../../domain/errors';
import { visible } from '../terminal/text';
import { errorJson, errorLines } from '../words/errors';
import { type Cli, jsonLine } from './cli';

export const EXIT: Record<ErrorCode | 'withdrawn' | 'commented', number> = {
  fault: 1,
  usage: 2,
  refused: 3,
  'not-found': 4,
  ambiguous: 4,
  'nothing-yet': 5,
  withdrawn: 6,
  commented: 7,
};

function tell(cli: Cli, error: NeedsError): void {
  const { colours } = cli.display(STDERR);
  const [headline = '', ...rest] = errorLines(error).map(visible);
  cli.print([`${colours.red('needs:')} ${headline}`, ...rest], STDERR);
}

/** The one place where a failure becomes an exit status. */
export function fail(cli: Cli, thrown: unknown): void {
  // The reader has gone, as `head` does. That is its choice, and there is nobody left to tell.
  if (errnoOf(thrown) === 'EPIPE') return;
  const error = asNeedsError(thrown);
  cli.exitCode = EXIT[error.code];
  try {
    if (cli.json) cli.print([jsonLine({ id: cli.filedId, ...errorJson(error) })]);
    else tell(cli, error);
  } catch {}
}
