import type { Wait } from '../../../schemas/session';
import type { SubState } from '../../../schemas/substates';
import type { NeedRow } from '../needs/view';
import { type InProject, isInProject } from '../projects';

export interface Column {
  id: string;
  name: string;
}

/** With a set of sub-states, an open need also names its column. */
export type ListedNeed = NeedRow & { subState?: string };

export interface Sorting {
  subState: string;
  /** Why the wait could not be placed, and so is in the first column; null where it was placed. */
  notSorted: string | null;
}

export function columnsOf(states: readonly SubState[]): Column[] {
  return states.length > 0 ? states.map(({ id, name }) => ({ id, name })) : [{ id: 'waiting', name: 'Needs you' }];
}

function claimOn(states: readonly SubState[], record: InProject): SubState | undefined {
  return states.find(({ projects }) => projects?.some((name) => isInProject(record, name)));
}

/** The first column that claims its project, else the first that lists its kind, else the default. */
function columnOf(states: readonly SubState[], row: NeedRow): string | undefined {
  return (claimOn(states, row) ?? states.find(({ kinds }) => kinds?.includes(row.kind)) ?? states[0])?.id;
}

export function inColumns(rows: NeedRow[], states: readonly SubState[]): ListedNeed[] {
  if (states.length === 0) return rows;
  return rows.map((row) => (row.status === 'open' ? { ...row, subState: columnOf(states, row) } : row));
}

/** A wait never drops out: what cannot be placed sits in the first column, with the reason. */
export function sortingOf(
  states: readonly SubState[],
  session: InProject,
  wait: Wait | undefined,
): Sorting | undefined {
  const first = states[0]?.id;
  if (first === undefined) return undefined;
  const claim = claimOn(states, session);
  if (claim) return { subState: claim.id, notSorted: null };
  if (wait?.type === 'dialog') return { subState: first, notSorted: null };
  const { subState, notSorted, placingSince } = wait?.placement ?? {};
  if (subState && states.some(({ id }) => id === subState)) return { subState, notSorted: null };
  if (subState) return { subState: first, notSorted: `the set no longer has "${subState}"` };
  return {
    subState: first,
    notSorted: notSorted ?? (placingSince ? 'it is being placed' : 'its host has not placed it'),
  };
}

/** Without a set of sub-states, no ask has a `subState` and there is only one column. */
export function isInColumn({ subState }: { subState?: string }, id: string): boolean {
  return (subState ?? id) === id;
}
