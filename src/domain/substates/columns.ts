import type { Kind } from '../../../schemas/need';
import type { Wait } from '../../../schemas/session';
import type { SubState } from '../../../schemas/substates';
import type { NeedRow } from '../needs/view';

export interface Column {
  id: string;
  name: string;
}

/** With a set of sub-states, an open need also names its column. */
export type ListedNeed = NeedRow & { subState?: string };

export interface Sorting {
  subState: string;
  /** Why it only sits in the first column, without having been placed there. */
  notSorted: string | null;
}

export function columnsOf(states: readonly SubState[]): Column[] {
  return states.length > 0 ? states.map(({ id, name }) => ({ id, name })) : [{ id: 'waiting', name: 'Needs you' }];
}

/** The first column that lists the kind, else the default. */
function columnOfKind(states: readonly SubState[], kind: Kind): string | undefined {
  return (states.find(({ kinds }) => kinds?.includes(kind)) ?? states[0])?.id;
}

export function inColumns(rows: NeedRow[], states: readonly SubState[]): ListedNeed[] {
  if (states.length === 0) return rows;
  return rows.map((row) => (row.status === 'open' ? { ...row, subState: columnOfKind(states, row.kind) } : row));
}

/** A wait never drops out: what cannot be placed sits in the first column, with the reason. */
export function sortingOf(states: readonly SubState[], wait: Wait | undefined): Sorting | undefined {
  const first = states[0]?.id;
  if (first === undefined) return undefined;
  if (wait?.type === 'dialog') return { subState: first, notSorted: null };
  const { subState, notSorted, placingSince } = wait?.placement ?? {};
  if (subState && states.some(({ id }) => id === subState)) return { subState, notSorted: null };
  if (subState) return { subState: first, notSorted: `the set no longer has "${subState}"` };
  return {
    subState: first,
    notSorted: notSorted ?? (placingSince ? 'it is being placed' : 'its host has not placed it'),
  };
}
