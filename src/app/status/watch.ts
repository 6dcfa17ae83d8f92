import { asNeedsError, type NeedsError } from '../../domain/errors';
import type { Status } from '../../domain/sessions/roll-up';
import { watchPaths } from '../../store/files/watch';
import { everyFolder } from '../../store/kinds/all';
import type { Context } from '../context/context';
import { fleetStatus } from './status';

/** The status, or why it could not be read. A face must then show the error, never the last good status. */
export type StatusResult = { status: Status; error?: undefined } | { status?: undefined; error: NeedsError };

export interface StatusWatch {
  /** Reads the status again at once, as after a write. */
  refresh(): void;
  stop(): void;
}

function readStatus(open: () => Context): StatusResult {
  try {
    return { status: fleetStatus(open(), { slow: true }) };
  } catch (error) {
    return { error: asNeedsError(error) };
  }
}

/** Tells the status now, and again whenever it differs. `open` gives a fresh context for each read. */
export function watchStatus(open: () => Context, tell: (statusResult: StatusResult) => void): StatusWatch {
  const { store } = open();
  let last: string | undefined;
  const refresh = (): void => {
    const statusResult = readStatus(open);
    const text = statusResult.error?.message ?? JSON.stringify(statusResult.status);
    if (text === last) return;
    last = text;
    tell(statusResult);
  };
  refresh();
  return { refresh, stop: watchPaths(store, () => everyFolder(store).map(({ folder }) => folder), refresh) };
}
