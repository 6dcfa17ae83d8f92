import type { SubStateSet } from '../../../schemas/substates';
import { messageOf, Refused } from '../../domain/errors';
import { applyChange, type ChangedSet, type SetChange } from '../../domain/substates/set';
import { warningsOf } from '../../domain/substates/warnings';
import { SUBSTATES } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { unreadableError, update, withCollection } from '../../store/records/update';
import type { Context } from '../context/context';
import { announce, passGate } from '../events/events';
import { sortWaits } from './place';
import { type SetView, setViewOf } from './read';

function planned(current: SubStateSet | undefined, change: SetChange, ifRevision: number | undefined): ChangedSet {
  const { revision, states } = setViewOf(current);
  if (ifRevision !== undefined && ifRevision !== revision) {
    const message = `The set is at revision ${revision}, not ${ifRevision}: it has changed since you read it.`;
    throw new Refused(message, 'Read it again with `substates show`, then make the change.');
  }
  return applyChange(states, change);
}

export function changeSet(context: Context, change: SetChange, ifRevision?: number): SetView {
  const { store, caller } = context;
  // These ignore the current set, so they also replace one that cannot be read.
  const startsOver = ['set', 'preset', 'clear'].includes(change.action);
  // The change is tried first without the lock, so that a refused one does not even create the store.
  const { record, damaged } = new Collection(store, SUBSTATES).read(SUBSTATES.name);
  if (!record && damaged[0] && !startsOver) throw unreadableError(damaged[0]);
  const plan = planned(record, change, ifRevision);
  passGate(context, 'before:substates.change', () => ({ ...plan, by: caller.role }));
  const set = withCollection(store, SUBSTATES, (collection) =>
    update(collection, SUBSTATES.name, { by: caller.role, now: context.now(), startsOver }, (current) => ({
      ...current,
      ...planned(current, change, ifRevision),
    })),
  );
  const view = setViewOf(set);
  const { revision, states } = view;
  announce(context, 'substates.changed', { revision, change: view.change, states, by: caller.role });
  for (const warning of warningsOf(states, context.config.turnCheck.provider)) context.warn(warning);
  try {
    sortWaits(context);
  } catch (error) {
    context.warn(`The set is saved, but the open waits were not sorted: ${messageOf(error)}`);
  }
  return view;
}
