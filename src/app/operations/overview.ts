// The operations that look over the whole store: what waits now, and what has happened.
import * as z from 'zod/mini';
import type { Status } from '../../domain/sessions/roll-up';
import { type HistoryFilter, historyFilterSchema } from '../history/filter';
import { type History, readHistory } from '../history/history';
import { markSeen } from '../needs/shown';
import { fleetStatus } from '../status/status';
import { operation, text } from './operation';

/** The server answers `GET /status` itself, so that all open pages share one reading. */
export const STATUS = {
  show: operation({
    input: z.strictObject({ project: text }),
    run: (context, filter): Status => fleetStatus(context, filter),
    shows: (status) => status,
    tool: (outputs) => ({
      name: 'needs_status',
      title: 'Does anything need the person?',
      description:
        'The roll-up of the whole fleet: open needs, waiting and working sessions, quota and the board. project keeps the asks and sessions of one repository, by name.',
      output: outputs.statusShape,
      effect: 'reads',
    }),
  }),
};

export const HISTORY = {
  show: operation({
    input: historyFilterSchema,
    run: (context, filter): History => readHistory(context, filter),
    route: { at: 'GET /history', whenUnseen: { peek: true } },
    method: (call) => (filter?: HistoryFilter) => call(filter ?? {}),
    tool: (outputs) => ({
      name: 'needs_history',
      title: 'What was decided before',
      description:
        'Closed needs, answered dialogs and replies, newest first. Search it before you ask: the person may have answered already. ' +
        'search takes words that must all occur, and covers notes, comments, evidence and paths. since is a span such as 7d. ' +
        'For the next page, give next as before.',
      output: outputs.historyShape,
      effect: 'reads',
    }),
  }),

  seen: operation({
    input: z.strictObject({ ids: z.array(z.string()) }),
    who: { person: 'mark a default as seen' },
    run: (context, { ids }) => markSeen(context, ids),
    route: { at: 'POST /history/seen' },
    method: false,
  }),
};
