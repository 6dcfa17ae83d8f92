// The operations on the set of sub-states.
import * as z from 'zod/mini';
import { type SubStateInput, subStateInputSchema } from '../../../schemas/substates';
import type { SetChange } from '../../domain/substates/set';
import { changeSet } from '../substates/change';
import { type SetView, showSet } from '../substates/read';
import { assertHas, knownOptions, nothing, operation, type RevisionGuard, type Run, text } from './operation';

const requestInput = z.strictObject({
  action: z._default(z.enum(['show', 'set', 'preset', 'add', 'edit', 'remove', 'order', 'clear']), 'show'),
  states: z.optional(z.array(subStateInputSchema)),
  state: z.optional(subStateInputSchema),
  id: text,
  ids: z.optional(z.array(z.string())),
  ifRevision: z.optional(z.number()),
});

/** The fields that an action cannot do without. */
const TAKES: Record<string, (keyof z.infer<typeof requestInput>)[]> = {
  set: ['states'],
  add: ['state'],
  edit: ['id', 'state'],
  remove: ['id'],
  order: ['ids'],
};

export const SUBSTATES = {
  show: operation({ input: nothing, run: showSet, route: { at: 'GET /substates' } }),

  /** Every read and change behind one `action`, so that a model has one tool to learn. */
  request: operation({
    input: requestInput,
    run(context, request) {
      if (request.action === 'show') return showSet(context);
      assertHas(request, ...(TAKES[request.action] ?? []));
      return changeSet(context, request as SetChange, request.ifRevision);
    },
    route: { at: 'POST /substates' },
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

/** The library's methods. A change gives a copy of the set, as the preset is shared and a script may edit it. */
export function substateMethods(run: Run) {
  const make = (change: SetChange, guard?: RevisionGuard): SetView =>
    run((context) => structuredClone(changeSet(context, change, knownOptions(guard, ['ifRevision'])?.ifRevision)));
  return {
    show: (): SetView => run(showSet),
    set: (states: SubStateInput[] | 'preset', guard?: RevisionGuard) =>
      make(states === 'preset' ? { action: 'preset' } : { action: 'set', states }, guard),
    add: (state: SubStateInput, guard?: RevisionGuard) => make({ action: 'add', state }, guard),
    edit: (id: string, state: SubStateInput, guard?: RevisionGuard) => make({ action: 'edit', id, state }, guard),
    remove: (id: string, guard?: RevisionGuard) => make({ action: 'remove', id }, guard),
    order: (ids: string[], guard?: RevisionGuard) => make({ action: 'order', ids }, guard),
    clear: (guard?: RevisionGuard) => make({ action: 'clear' }, guard),
  };
}
