import { addNeed } from '../../app/needs/add';
import { amendNeed } from '../../app/needs/amend';
import { commentOnNeed } from '../../app/needs/comment';
import { listFilterSchema, listNeeds } from '../../app/needs/list';
import { ruleOnNeed } from '../../app/needs/rule';
import { showNeed } from '../../app/needs/show';
import { waitForNeed } from '../../app/needs/wait';
import { withdrawNeed } from '../../app/needs/withdraw';
import { fleetStatus } from '../../app/status/status';
import { NeedsError } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { describeOutcome } from '../../domain/rulings/wording';
import { checkedArguments } from '../../domain/shape/validate';
import { isMapping } from '../../domain/shape/values';
import { derivedLines } from '../words/needs';
import {
  addInput,
  amendInput,
  byId,
  commentInput,
  extras,
  MOST_WAIT_SECONDS,
  ruleInput,
  statusInput,
  waitInput,
} from './input-shapes';
import { listingShape, statusShape, toldShape, viewShape, waitedShape } from './output-shapes';
import { type Call, READS, type Tool, writes } from './tool';

function withMessage(view: NeedView): object {
  return { ...view, message: describeOutcome(view) };
}

/** Leaves checking the ask to `addNeed`, so that a refusal matches the command line's. */
function add(args: unknown, { context, agent }: Call, submit = addNeed): object {
  const { diff, tz, dryRun, ...ask } = isMapping(args) ? args : {};
  const options = checkedArguments(extras, { diff: diff ?? undefined, tz, dryRun });
  const added = submit(context, ask, { ...options, diff: options.diff || undefined });
  if (!options.dryRun) agent.noteFiled(added.view);
  const next = options.dryRun ? 'Dry run: nothing was written.' : 'needs_wait waits for the ruling.';
  return { ...added.view, message: [...derivedLines(added, context.now()), next].join(' ') };
}

function amend(args: unknown, call: Call): object {
  const { id: given, ...revision } = isMapping(args) ? args : {};
  const { id } = checkedArguments(byId, { id: given });
  return add(revision, call, (context, ask, options) => amendNeed(context, id, ask, options));
}

async function wait(args: unknown, { context, signal }: Call): Promise<object> {
  const { id, comments, timeoutSeconds = MOST_WAIT_SECONDS } = checkedArguments(waitInput, args);
  const told: string[] = [];
  const timeoutMs = Math.min(timeoutSeconds, MOST_WAIT_SECONDS) * 1000;
  try {
    const listening = { ...context, warn: (text: string) => void told.push(text) };
    const view = await waitForNeed(listening, id, {
      timeoutMs,
      signal,
      comments,
      tell: (_view, text) => told.splice(0, told.length, text),
    });
    return { outcome: view.status === 'open' ? 'commented' : view.status, ...view, message: told.join(' ') };
  } catch (error) {
    if (!(error instanceof NeedsError) || error.code !== 'nothing-yet') throw error;
    told.push('There is no ruling yet, and that is no consent. Call needs_wait again, or end your turn.');
    return { outcome: 'pending', ...showNeed(context, id), message: told.join(' ') };
  }
}

export const NEED_TOOLS: Tool[] = [
  {
    name: 'needs_status',
    title: 'Does anything need the person?',
    description:
      'The roll-up of the whole fleet: open needs, waiting and working sessions, quota and the board. project keeps the asks and sessions of one repository, by name.',
    input: statusInput,
    output: statusShape,
    annotations: READS,
    run: (args, { context }) => fleetStatus(context, checkedArguments(statusInput, args ?? {})),
  },
  {
    name: 'needs_add',
    title: 'Ask the person',
    description:
      'Files a question with options and the evidence to decide it in seconds. The diff is checked against the files, and the risk is derived. A refusal lists every problem with its mend.',
    input: addInput,
    output: toldShape,
    annotations: writes({ destructive: false, idempotent: false }),
    run: add,
  },
  {
    name: 'needs_amend',
    title: 'Revise your ask',
    description:
      'Revises an open need of your own, under the rules of needs_add. Give only what changes; a list is replaced whole. The person sees what changed.',
    input: amendInput,
    output: toldShape,
    annotations: writes({ destructive: true, idempotent: false }),
    run: amend,
  },
  {
    name: 'needs_list',
    title: 'List needs',
    description:
      'The open needs, the most pressing first. all adds closed ones; mine keeps your own; unseen gives undelivered rulings.',
    input: listFilterSchema,
    output: listingShape,
    annotations: READS,
    run: (args, { context }) => listNeeds(context, args ?? {}),
  },
  {
    name: 'needs_show',
    title: 'Show a need',
    description: 'One need with its evidence, whether its diff still applies, and its rulings.',
    input: byId,
    output: viewShape,
    annotations: READS,
    run: (args, { context }) => showNeed(context, checkedArguments(byId, args).id),
  },
  {
    name: 'needs_wait',
    title: 'Wait for a ruling',
    description:
      'Returns the outcome, or "pending" when the time is up. It acknowledges the ruling, and takes a default that is due.',
    input: waitInput,
    output: waitedShape,
    annotations: writes({ destructive: false, idempotent: true }),
    run: wait,
  },
  {
    name: 'needs_comment',
    title: 'Reply to the person',
    description: 'Adds to the thread of an open need of your own, as when the person has asked back. It stays open.',
    input: commentInput,
    output: toldShape,
    annotations: writes({ destructive: false, idempotent: false }),
    run(args, { context }) {
      const { id, text } = checkedArguments(commentInput, args);
      return withMessage(commentOnNeed(context, id, text));
    },
  },
  {
    name: 'needs_withdraw',
    title: 'Withdraw a need',
    description: 'Closes an open need of your own for good, as when the person has answered it in the conversation.',
    input: byId,
    output: toldShape,
    annotations: writes({ destructive: true, idempotent: true }),
    run: (args, { context }) => withMessage(withdrawNeed(context, checkedArguments(byId, args).id)),
  },
  {
    name: 'needs_rule',
    title: "Rule on another agent's need",
    description:
      "Rules as an agent, never as the person: only on safe edit or choice needs of the kinds that the config's agentsMayRule lists, and never on your own.",
    input: ruleInput,
    output: toldShape,
    annotations: writes({ destructive: true, idempotent: true }),
    run(args, { context }) {
      const { id, ...answer } = checkedArguments(ruleInput, args);
      return withMessage(ruleOnNeed(context, id, answer).view);
    },
  },
];
