// The operations on the set of sub-states.
import * as z from 'zod/mini';
import { type SubStateInput, subStateInputSchema } from '../../../schemas/substates';
import type { SetChange } from '../../domain/substates/changes';
import { changeSet } from '../substates/change';
import { type SetView, showSet } from '../substates/read';
import { asGiven, type MethodCall, nothing, type Operation, operation, requiredBy, text } from './operation';

export interface RevisionGuard {
  /** Throws `Refused` unless the set is still at this revision. */
  ifRevision?: number;
}

type Change = { change: SetChange; ifRevision: number | undefined };

/** An operation that makes one kind of change, which `method` builds from its arguments. */
function changing<Method>(method: (call: MethodCall<Change, SetView>) => Method): Operation<Change, SetView, Method> {
  return operation({
    input: z.strictObject({ change: asGiven<SetChange>(), ifRevision: asGiven<number | undefined>() }),
    who: 'anyone',
    // A copy, as the preset is shared and a script may edit what it gets.
    run: (context, { change, ifRevision }) => structuredClone(changeSet(context, change, ifRevision)),
    route: false,
    method,
  });
}

const requestInput = z.strictObject({
  action: z._default(z.enum(['show', 'set', 'preset', 'add', 'edit', 'remove', 'order', 'clear']), 'show'),
  states: z.optional(z.array(subStateInputSchema)),
  state: z.optional(subStateInputSchema),
  id: text,
  ids: z.optional(z.array(z.string())),
  ifRevision: z.optional(z.number()),
});

function changeIn(request: z.infer<typeof requestInput>): SetChange | undefined {
  const { action } = request;
  const required = requiredBy(request);
  switch (action) {
    case 'show':
      return undefined;
    case 'preset':
    case 'clear':
      return { action };
    case 'set':
      return { action, states: required('states') };
    case 'add':
      return { action, state: required('state') };
    case 'edit':
      return { action, id: required('id'), state: required('state') };
    case 'remove':
      return { action, id: required('id') };
    case 'order':
      return { action, ids: required('ids') };
  }
}

export const SUBSTATES = {
  show: operation({
    input: nothing,
    who: 'anyone',
    run: (context) => showSet(context),
    route: { at: 'GET /substates' },
  }),

  set: changing(
    (call) => (states: SubStateInput[] | 'preset', guard?: RevisionGuard) =>
      call({ change: states === 'preset' ? { action: 'preset' } : { action: 'set', states } }, guard),
  ),

  add: changing(
    (call) => (state: SubStateInput, guard?: RevisionGuard) => call({ change: { action: 'add', state } }, guard),
  ),

  edit: changing(
    (call) => (id: string, fields: SubStateInput, guard?: RevisionGuard) =>
      call({ change: { action: 'edit', id, state: fields } }, guard),
  ),

  remove: changing((call) => (id: string, guard?: RevisionGuard) => call({ change: { action: 'remove', id } }, guard)),

  order: changing(
    (call) => (ids: string[], guard?: RevisionGuard) => call({ change: { action: 'order', ids } }, guard),
  ),

  clear: changing((call) => (guard?: RevisionGuard) => call({ change: { action: 'clear' } }, guard)),

  /** All of the above behind one `action`, so that a model has one tool to learn. */
  request: operation({
    input: requestInput,
    who: 'anyone',
    run(context, request) {
      const change = changeIn(request);
      return change ? changeSet(context, change, request.ifRevision) : showSet(context);
    },
    route: { at: 'POST /substates' },
    method: false,
    tool: (outputs) => ({
      name: 'needs_substates',
      title: "The person's columns",
      description:
        'The set of up to six sub-states that splits "needs you" into columns. ' +
        'Actions: show; preset; set (states); add (state); edit (id, state); remove (id); order (ids); clear. ' +
        'A state has a name (40 characters), a description (300), and optionally an id, and the kinds and projects that it claims. ifRevision refuses a change made on an old reading.',
      output: outputs.setShape,
      effect: { destructive: true, idempotent: false },
      onlyReads: ({ action }) => action === 'show',
    }),
  }),
};
