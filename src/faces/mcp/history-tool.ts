import { historyFilterSchema } from '../../app/history/filter';
import { readHistory } from '../../app/history/history';
import { historyShape } from './output-shapes';
import { READS, type Tool } from './tool';

export const HISTORY_TOOL: Tool = {
  name: 'needs_history',
  title: 'What was decided before',
  description:
    'Closed needs, answered dialogs and replies, newest first. Search it before you ask: the person may have answered already. ' +
    'search takes words that must all occur, and covers notes, comments, evidence and paths. since is a span such as 7d. ' +
    'For the next page, give next as before.',
  input: historyFilterSchema,
  output: historyShape,
  annotations: READS,
  // A model's looking is never the person's, whichever token it came with.
  run: (args, { context }) => readHistory(context, args ?? {}, false),
};
