import { asNeedsError, type NeedsError } from '../../domain/errors';
import type { Status } from '../../domain/sessions/roll-up';
import { SECOND } from '../../domain/time';
import { watchRecords } from '../../store/index/watch';
import type { Context } from '../context/context';
import { fleetStatus } from './status';

/** A busy fleet writes many times a second, and a reading for each write would leave no time for keys. */
const GATHER_MS = 25;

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
  let due: NodeJS.Timeout | undefined;
  const refresh = (): void => {
    const statusResult = readStatus(open);
    const text = statusResult.error?.message ?? JSON.stringify(statusResult.status);
    if (text === last) return;
    last = text;
    tell(statusResult);
  };
  const refreshSoon = (): void => {
    due ??= setTimeout(() => {
      due = undefined;
      refresh();
    }, GATHER_MS);
  };
  const stopWatching = watchRecords(store, refreshSoon, { withStrays: true });
  // The status also changes with the time, and with processes that end.
  const timer = setInterval(refreshSoon, SECOND);
  refresh();
  const stop = (): void => {
    stopWatching();
    clearInterval(timer);
    clearTimeout(due);
  };
  return { refresh, stop };
}
