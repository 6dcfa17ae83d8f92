import type { Context } from '../../app/context/context';
import type { Jumped } from '../../app/status/jump';
import type { State } from './state';

export interface Services {
  context: Context;
  /** Reads the status again after our own write. */
  refreshed(state: State): State;
  /** Runs something that may want the terminal for itself. */
  attached(work: () => Jumped): Jumped;
}
