import type { SubStateInput } from '../../../schemas/substates';
import { changeSet } from '../../app/substates/change';
import { type SetView, showSet } from '../../app/substates/read';
import type { SetChange } from '../../domain/substates/changes';
import { known, type Run } from './run';

export interface RevisionGuard {
  /** Throws `Refused` unless the set is still at this revision. */
  ifRevision?: number;
}

export interface SubStates {
  show(): SetView;
  set(states: SubStateInput[] | 'preset', guard?: RevisionGuard): SetView;
  add(state: SubStateInput, guard?: RevisionGuard): SetView;
  edit(id: string, fields: SubStateInput, guard?: RevisionGuard): SetView;
  remove(id: string, guard?: RevisionGuard): SetView;
  order(ids: string[], guard?: RevisionGuard): SetView;
  clear(guard?: RevisionGuard): SetView;
}

export function subStatesOf(run: Run): SubStates {
  // A copy, as the preset is shared.
  const save = (change: SetChange, guard?: RevisionGuard): SetView =>
    structuredClone(run((context) => changeSet(context, change, known(guard, ['ifRevision'])?.ifRevision)));
  return {
    show: () => run(showSet),
    set: (states, guard) => save(states === 'preset' ? { action: 'preset' } : { action: 'set', states }, guard),
    add: (state, guard) => save({ action: 'add', state }, guard),
    edit: (id, state, guard) => save({ action: 'edit', id, state }, guard),
    remove: (id, guard) => save({ action: 'remove', id }, guard),
    order: (ids, guard) => save({ action: 'order', ids }, guard),
    clear: (guard) => save({ action: 'clear' }, guard),
  };
}
