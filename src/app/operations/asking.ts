// The operations on a need that its asker uses, from filing it to applying its diff.
import * as z from 'zod/mini';
import { KINDS } from '../../../schemas/names';
import { type Ask, askSchema } from '../../../schemas/need';
import { NeedsError } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { checkedArguments } from '../../domain/shape/validate';
import { mappingIn } from '../../domain/shape/values';
import { type Added, derivedLines } from '../../domain/words/needs';
import { addNeed, amendNeed } from '../needs/add';
import { applyNeed, revertNeed } from '../needs/apply';
import { ackNeed } from '../needs/asker';
import { takeDefaults } from '../needs/defaults';
import type { AskExtras } from '../needs/draft-need';
import { type ListFilter, listFilterSchema, listNeeds } from '../needs/list';
import { readPicture } from '../needs/pictures';
import { commentOnNeed, withdrawNeed } from '../needs/rule';
import { showNeed } from '../needs/show';
import { waitForNeed, watchNeeds } from '../needs/wait';
import { withBlindSpots } from '../status/empty-list';
import {
  asGiven,
  byId,
  described,
  flag,
  needArguments,
  needRef,
  nothing,
  operation,
  type ToolCall,
  text,
  type Waiting,
  withOutcome,
} from './operation';

/** MCP clients drop a call after 60 s. */
const MOST_WAIT_SECONDS = 45;

const byRef = z.strictObject({ id: needRef });
const commentInput = z.strictObject({ id: needRef, text: z.string() });

const askOptions = {
  diff: described(text, 'A unified diff of a change that is not yet made. It may hold several files.'),
  tz: described(text, 'The zone of a wall-clock decideBy, such as Asia/Tokyo.'),
  dryRun: described(flag, 'Check the ask, and write nothing.'),
};

/** What a model is told of an ask. The ask is checked by `addNeed`, so that a refusal matches the command line's. */
function askArguments(): z.ZodMiniObject {
  const fields = askSchema.def.getter().shape;
  return z.strictObject({
    kind: described(
      z.enum(KINDS),
      'The evidence may raise it. edit and schema bring files; every other kind brings evidence.note.',
    ),
    title: described(z.string(), 'The question, in one line of at most 80 characters.'),
    why: described(z.string(), 'Why it matters, in 1 to 3 sentences.'),
    options: described(
      fields.options,
      'At least two, each with a short key, a label and its consequence; a credential need may have none.',
    ),
    recommendation: described(
      text,
      'The key of the option that you would take. Only a credential need may leave it out.',
    ),
    evidence: described(
      fields.evidence,
      'files: each {path, old, new} for one exact replacement, {path, content} or {path, diff}; ask before you edit, and name only files of the project. ' +
        'note: what you tried, the amount with its currency, the blast radius, the step for the person, the limit hit, or the rule in the way.',
    ),
    level: described(
      fields.level,
      'optional needs a default and decideBy, and must be reversible and not of high impact.',
    ),
    default: described(text, 'The key of the option to go on with if nobody rules by decideBy.'),
    decideBy: described(text, '90m, 2h, 1d, an ISO time, or "tomorrow 09:00".'),
    applyOn: described(text, 'The key of the option that the diff belongs to, where that is not the recommendation.'),
    attach: described(fields.attach, 'The paths of up to 4 PNG, JPEG or WebP pictures in the project, of 2 MiB each.'),
    links: described(fields.links, 'http or https addresses that the person can open.'),
    key: described(
      text,
      'Your name for the ask. Adding under it again, on this host, amends the need while it is open.',
    ),
    ...askOptions,
  });
}

type AskOptions = AskExtras & { dryRun?: boolean | undefined };
type Filing = AskOptions & { ask: Ask };

/** A tool takes the ask's fields and the options side by side. */
function fileForAgent(args: unknown, { context, perform, agent }: ToolCall<Filing, Added>): object {
  const { diff, tz, dryRun, ...ask } = mappingIn(args);
  const options = checkedArguments(z.object(askOptions), { diff, tz, dryRun });
  const added = perform({ ask: ask as Ask, ...options, diff: options.diff || undefined });
  if (!options.dryRun) agent.noteFiled(added.view);
  const next = options.dryRun ? 'Dry run: nothing was written.' : 'needs_wait waits for the ruling.';
  return { ...added.view, message: [...derivedLines(added, context.now()), next].join(' ') };
}

function waitArguments() {
  return z.extend(needArguments(byRef), {
    timeoutSeconds: described(
      z.optional(z.number()),
      `How long to wait; at most, and by default, ${MOST_WAIT_SECONDS}.`,
    ),
    comments: described(flag, 'Also return when the person asks back, with the outcome "commented".'),
  });
}

/** For a model, a wait that runs out is an answer and not an error. */
async function waitForAgent(args: unknown, { context, signal }: ToolCall<never, unknown>): Promise<object> {
  const { id, comments, timeoutSeconds = MOST_WAIT_SECONDS } = checkedArguments(waitArguments(), args);
  const timeoutMs = Math.min(timeoutSeconds, MOST_WAIT_SECONDS) * 1000;
  let told: string[] = [];
  const tell = (_view: NeedView, outcome: string): void => {
    told = [outcome];
  };
  try {
    const listening = { ...context, warn: (warning: string) => void told.push(warning) };
    const view = await waitForNeed(listening, id, { timeoutMs, signal, comments, tell });
    return { outcome: view.status === 'open' ? 'commented' : view.status, ...view, message: told.join(' ') };
  } catch (error) {
    if (!(error instanceof NeedsError) || error.code !== 'nothing-yet') throw error;
    told.push('There is no ruling yet, and that is no consent. Call needs_wait again, or end your turn.');
    return { outcome: 'pending', ...showNeed(context, id), message: told.join(' ') };
  }
}

export const ASKING = {
  add: operation({
    input: z.strictObject({ ask: asGiven<Ask>(), ...askOptions }),
    run: (context, { ask, ...options }) => addNeed(context, ask, options),
    method: (call) => (ask: Ask, options?: AskOptions) => call({ ask }, options).view,
    tool: (outputs) => ({
      name: 'needs_add',
      title: 'Ask the person',
      description:
        'Files a question with options and the evidence to decide it in seconds. The diff is checked against the files, and the risk is derived. A refusal lists every problem with its mend.',
      input: askArguments(),
      output: outputs.toldShape,
      effect: { destructive: false, idempotent: false },
      call: fileForAgent,
    }),
  }),

  /** What `revision` leaves out stays as it is. */
  amend: operation({
    input: z.strictObject({ id: needRef, ask: asGiven<Ask>(), ...askOptions }),
    run: (context, { id, ask, ...options }) => amendNeed(context, id, ask, options),
    method: (call) => (id: string, revision: Ask, options?: AskOptions) => call({ id, ask: revision }, options).view,
    tool: (outputs) => ({
      name: 'needs_amend',
      title: 'Revise your ask',
      description:
        'Revises an open need of your own, under the rules of needs_add. Give only what changes; a list is replaced whole. The person sees what changed.',
      input: z.extend(z.partial(askArguments()), needArguments(byRef).shape),
      output: outputs.toldShape,
      effect: { destructive: true, idempotent: false },
      call(args, call) {
        const { id: given, ...revision } = mappingIn(args);
        const { id } = checkedArguments(byId, { id: given });
        return fileForAgent(revision, { ...call, perform: (filing) => call.perform({ id, ...filing }) });
      },
    }),
  }),

  list: operation({
    input: listFilterSchema,
    run(context, filter) {
      const listing = listNeeds(context, filter);
      return withBlindSpots(context, listing, listing.needs);
    },
    shows: (listing) => listing,
    route: { at: 'GET /needs' },
    method: (call) => (filter?: ListFilter) => call(filter ?? {}),
    tool: (outputs) => ({
      name: 'needs_list',
      title: 'List needs',
      description:
        'The open needs, the most pressing first. all adds closed ones; mine keeps your own; unseen gives undelivered rulings. An empty list has blindSpots: why one may be missing.',
      output: outputs.listingShape,
      effect: 'reads',
    }),
  }),

  show: operation({
    input: byRef,
    run: (context, { id }) => showNeed(context, id),
    shows: (view) => ({ needs: [view] }),
    route: { at: 'GET /needs/:id' },
    tool: (outputs) => ({
      name: 'needs_show',
      title: 'Show a need',
      description: 'One need with its evidence, whether its diff still applies, and its rulings.',
      input: needArguments(byRef),
      output: outputs.viewShape,
      effect: 'reads',
    }),
  }),

  picture: operation({
    input: z.strictObject({ id: needRef, hash: z.string() }),
    run: (context, { id, hash }) => readPicture(context, id, hash),
    route: { at: 'GET /needs/:id/pictures/:hash', isFile: true },
    method: (call) => (id: string, hash: string) => call({ id, hash }),
  }),

  /** Rejects with the code `nothing-yet` on a time-out or an abort. With `comments`, the need may still be open. */
  wait: operation({
    input: z.strictObject({
      id: needRef,
      timeoutMs: asGiven<number | undefined>(),
      signal: asGiven<AbortSignal | undefined>(),
      comments: flag,
    }),
    run: (context, { id, ...options }) => waitForNeed(context, id, options),
    method: (call) => async (id: string, options?: Waiting & { comments?: boolean }) => call({ id }, options),
    tool: (outputs) => ({
      name: 'needs_wait',
      title: 'Wait for a ruling',
      description:
        'Returns the outcome, or "pending" when the time is up. It acknowledges the ruling, and takes a default that is due.',
      input: waitArguments(),
      output: outputs.waitedShape,
      effect: { destructive: false, idempotent: true },
      call: waitForAgent,
    }),
  }),

  /** The person asks back, or the asker replies. The need stays open. */
  comment: operation({
    input: commentInput,
    run: (context, { id, text }) => commentOnNeed(context, id, text),
    route: { at: 'POST /needs/:id/comment' },
    method: (call) => (id: string, text: string) => call({ id, text }),
    tool: (outputs) => ({
      name: 'needs_comment',
      title: 'Reply to the person',
      description: 'Adds to the thread of an open need of your own, as when the person has asked back. It stays open.',
      input: needArguments(commentInput, { text: 'Your reply to the person.' }),
      output: outputs.toldShape,
      effect: { destructive: false, idempotent: false },
      answer: withOutcome,
    }),
  }),

  withdraw: operation({
    input: byRef,
    run: (context, { id }) => withdrawNeed(context, id),
    tool: (outputs) => ({
      name: 'needs_withdraw',
      title: 'Withdraw a need',
      description: 'Closes an open need of your own for good, as when the person has answered it in the conversation.',
      input: needArguments(byRef),
      output: outputs.toldShape,
      effect: { destructive: true, idempotent: true },
      answer: withOutcome,
    }),
  }),

  ack: operation({ input: byRef, run: (context, { id }) => ackNeed(context, id) }),

  apply: operation({ input: byRef, run: (context, { id }) => applyNeed(context, id) }),

  revert: operation({ input: byRef, run: (context, { id }) => revertNeed(context, id) }),

  defaults: operation({ input: nothing, run: (context) => takeDefaults(context) }),

  /** Tells each need that is added or changes. Keeps the process alive until the function that it gives is called. */
  watch: operation({
    input: z.strictObject({ watcher: asGiven<(need: NeedView) => unknown>() }),
    run: (context, { watcher }) => watchNeeds(context, watcher),
    method: (call) => (watcher: (need: NeedView) => unknown) => call({ watcher }),
  }),
};
