import {
  answerBoardRequest,
  answerSetRequest,
  boardRequestSchema,
  onlyReadsBoard,
  onlyReadsSet,
  setRequestSchema,
} from '../requests';
import { boardShape, setShape } from './output-shapes';
import { type Tool, writes } from './tool';

export const SHARED_TOOLS: Tool[] = [
  {
    name: 'needs_board',
    title: 'The shared board',
    description:
      'Named lines that you (the flow) and the person (the user) both read and write, for what should not stop a turn. ' +
      'Actions: items; get (key, or); held (key); put (key, value, about, whose); push (key, value) appends an entry; ' +
      "pop (key) takes the first; drop (key); move (key, to). A write on one of the user's lines is refused. " +
      "ifRevision, an item's revision, refuses a put, drop or move on a line that has changed. popOn names the one host that may pop.",
    input: boardRequestSchema,
    output: boardShape,
    annotations: writes({ destructive: true, idempotent: false }),
    onlyReads: onlyReadsBoard,
    run: (args, { context }) => answerBoardRequest(context, args),
  },
  {
    name: 'needs_substates',
    title: "The person's columns",
    description:
      'The set of up to six sub-states that splits "needs you" into columns. ' +
      'Actions: show; preset; set (states); add (state); edit (id, state); remove (id); order (ids); clear. ' +
      'A state has a name (40 characters), a description (300), and optionally an id, and the kinds and projects that it claims. ifRevision refuses a change made on an old reading.',
    input: setRequestSchema,
    output: setShape,
    annotations: writes({ destructive: true, idempotent: false }),
    onlyReads: onlyReadsSet,
    run: (args, { context }) => answerSetRequest(context, args),
  },
];
