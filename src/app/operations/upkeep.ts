// The operations by which a screen mends a blind spot.
import * as z from 'zod/mini';
import { startJob } from '../context/jobs';
import { setWorkspaceState } from '../sessions/hosts';
import { dismissLostEvents } from '../status/put-off';
import { nothing, operation } from './operation';

export const UPKEEP = {
  /** A peer may take minutes, so it runs in the background. The blind spots say how it went. */
  tick: operation({
    input: nothing,
    who: { person: 'start a tick' },
    run(context) {
      startJob(context, { type: 'tick' });
      return { started: true };
    },
    route: { at: 'POST /tick' },
  }),

  markStopped: operation({
    input: z.strictObject({ id: z.string() }),
    who: { person: 'mark a host as stopped from a screen' },
    run: (context, { id }) => setWorkspaceState(context, id, 'stopped'),
    route: { at: 'POST /hosts/:id/stopped' },
  }),

  dismissLostEvents: operation({
    input: z.strictObject({ lost: z.array(z.string()) }),
    run(context, { lost }) {
      dismissLostEvents(context, lost);
      return { dismissed: true };
    },
    route: { at: 'POST /lost-events/dismiss' },
  }),
};
