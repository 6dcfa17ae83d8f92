import type { SubState, SubStateSet } from '../../../schemas/substates';
import { BY_HAND, shownStamp } from '../../domain/merge/stamps';
import { SUBSTATES } from '../../store/kinds/all';
import { Collection, type Unreadable, unreadableOf } from '../../store/records/collection';
import { unreadableError } from '../../store/records/update';
import type { Context } from '../context/context';

export interface SetView {
  /** 0 where there has never been a set. */
  revision: number;
  stamp: { at: string; host: string; by: string } | null;
  change: string | null;
  states: SubState[];
}

export function setViewOf(stored: SubStateSet | undefined): SetView {
  // An edit by hand is a revision too, or `--if-revision` would let a change overwrite it unread.
  const set = stored && SUBSTATES.merger.prepare(stored);
  const stamp = set?.stamp ? shownStamp(set.stamp) : null;
  return {
    revision: set?.revision ?? 0,
    stamp,
    change: stamp?.by === BY_HAND ? 'edited the file' : (set?.change ?? null),
    states: set?.states ?? [],
  };
}

/** The sub-states to sort by. A set that cannot be read counts as empty, and is listed in `unreadable`. */
export function statesInForce({ store }: Context): { states: SubState[]; unreadable: Unreadable[] } {
  const { record, damaged } = new Collection(store, SUBSTATES).read(SUBSTATES.name);
  return { states: record?.states ?? [], unreadable: damaged.map(unreadableOf) };
}

export function showSet({ store }: Context): SetView {
  const { record, damaged } = new Collection(store, SUBSTATES).read(SUBSTATES.name);
  if (!record && damaged[0]) throw unreadableError(damaged[0]);
  return setViewOf(record);
}
