import type { Status } from '../../domain/attention/roll-up';
import { asNeedsError, type NeedsError } from '../../domain/errors';
import { everyFolder } from '../../store/kinds/all';
import { watchPaths } from '../../store/watch';
import type { Context } from '../context';
import { fleetStatus } from './status';

/** The roll-up, or why it could not be had. A face must show the second, and never an old calm in its place. */
export type Sighting = { status: Status; error?: undefined } | { status?: undefined; error: NeedsError };

export interface StatusWatch {
  /** Looks now, as after a write of one's own. */
  refresh(): void;
  stop(): void;
}

function sight(open: () => Context): Sighting {
  try {
    return { status: fleetStatus(open(), { slow: true }) };
  } catch (error) {
    return { error: asNeedsError(error) };
  }
}

/** Tells the roll-up now, and again whenever it differs. `open` gives a fresh context for each look. */
export function watchStatus(open: () => Context, tell: (sighting: Sighting) => void): StatusWatch {
  const { store } = open();
  let last: string | undefined;
  const refresh = (): void => {
    const sighting = sight(open);
    const text = sighting.error?.message ?? JSON.stringify(sighting.status);
    if (text === last) return;
    last = text;
    tell(sighting);
  };
  refresh();
  return { refresh, stop: watchPaths(store, () => everyFolder(store).map(({ folder }) => folder), refresh) };
}
