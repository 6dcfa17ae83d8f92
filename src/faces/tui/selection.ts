import type { StatusResult } from '../../app/status/watch';
import { asksIn, type InboxView, type Section, subjectsIn, WHOLE_INBOX } from '../../domain/inbox/sections';
import { GLANCE_MS, linesUnseen, NOTICE_MS, newGuard, notBefore, seenAfter } from './guard';
import { isReadWhole, isRecord, NO_ASKS, panelsOf, panelWith, type Row } from './rows';
import type { Loaded, Shown, State } from './state';

// The selection follows a row's `ref`, not its position. Only the person's keys move it to another row.

function firstRow(panels: readonly Section[]): Row {
  return subjectsIn(panels)[0] as Row;
}

export function opened(statusResult: StatusResult, now: number): State {
  const panels = panelsOf(statusResult, WHOLE_INBOX);
  const selected = firstRow(panels);
  return {
    statusResult,
    view: WHOLE_INBOX,
    panels,
    selected,
    scroll: 0,
    notes: {},
    forms: {},
    answered: [],
    undoable: [],
    guard: newGuard(now),
  };
}

export function select(state: State, row: Row | undefined): State {
  if (!row || row.ref === state.selected.ref) return row ? { ...state, selected: row } : state;
  const panels = state.selected.isGone ? panelsOf(state.statusResult, state.view) : state.panels;
  // The person aimed at the list as it was a moment ago.
  const shiftedAt = state.guard.shiftedAt.get(row.ref) ?? Number.NEGATIVE_INFINITY;
  const guard = { ...notBefore(state.guard, shiftedAt + NOTICE_MS), isChanged: false };
  const isThere = panels === state.panels || panelWith(panels, row) !== undefined;
  const selected = isThere ? row : firstRow(panels);
  return { ...state, panels, selected, loaded: undefined, exact: undefined, scroll: 0, question: undefined, guard };
}

export function moved(state: State, by: number): State {
  const rows = subjectsIn(state.panels);
  const at = rows.findIndex(({ ref }) => ref === state.selected.ref) + by;
  return select(state, rows[Math.max(0, Math.min(rows.length - 1, at))]);
}

export function inNextPanel(state: State, by: 1 | -1): State {
  const panels = state.panels.filter(({ subjects }) => subjects.length > 0);
  const at = panels.indexOf(panelWith(panels, state.selected) as Section);
  return select(state, panels.at((at + by) % panels.length)?.subjects[0]);
}

/** If the selected row is gone, selects the next of its type, or else a neighbour. */
export function movedOn(state: State, now: number): State {
  const { selected, panels } = state;
  if (!selected.isGone) return state;
  const panel = panelWith(panels, selected);
  const peers = panel?.type === 'asks' ? asksIn(panels) : (panel?.subjects ?? []);
  const at = peers.findIndex(({ ref }) => ref === selected.ref);
  const next =
    peers.slice(at + 1).find(({ type }) => type === selected.type) ??
    peers[at + 1] ??
    peers[at - 1] ??
    firstRow(panelsOf(state.statusResult, state.view));
  const left = select(state, next);
  return {
    ...left,
    overlay: isReadWhole(next) ? left.overlay : undefined,
    guard: notBefore(left.guard, now + GLANCE_MS),
  };
}

function placeAmongAsks({ panels, selected }: State): number {
  return asksIn(panels).findIndex(({ ref }) => ref === selected.ref);
}

/** Where the person's own key has taken the selected row away or to another panel, the selection stays among the asks. */
export function stayedInAsks(before: State, after: State, now: number): State {
  const state = movedOn(after, now);
  if (placeAmongAsks(before) < 0 || placeAmongAsks(state) >= 0) return state;
  const asks = asksIn(state.panels);
  return select(state, asks[placeAmongAsks(before)] ?? asks.at(-1));
}

/** Where the selected ask is dealt with but still listed, selects the one that was next to it. */
export function passedOn(before: State, after: State, now: number): State {
  const at = placeAmongAsks(before);
  if (at < 0 || after.selected.ref !== before.selected.ref) return after;
  const next = asksIn(before.panels)[at + 1] ?? asksIn(before.panels)[at - 1];
  const state = select(
    after,
    asksIn(after.panels).find(({ ref }) => ref === next?.ref),
  );
  return { ...state, guard: notBefore(state.guard, now + GLANCE_MS) };
}

export function searched(state: State, search: string): State {
  const view = { ...state.view, search };
  const panels = panelsOf(state.statusResult, view);
  const rows = subjectsIn(panels);
  const found = search === '' ? rows.find(({ ref }) => ref === state.selected.ref) : rows.find(isRecord);
  return select({ ...state, view, panels }, found ?? rows[0]);
}

export function byProjects(state: State, change: Omit<InboxView, 'search'>): State {
  const view = { ...change, search: state.view.search };
  const panels = panelsOf(state.statusResult, view);
  const kept = subjectsIn(panels).find(({ ref }) => ref === state.selected.ref);
  return select({ ...state, view, panels }, kept ?? firstRow(panels));
}

/** Selects a row, and ends a search or a filter that hides it. */
export function revealed(state: State, ref: string): State {
  const find = ({ panels }: State): Row | undefined => subjectsIn(panels).find((row) => row.ref === ref);
  const shown = find(state) ? state : searched(byProjects(state, WHOLE_INBOX), '');
  return select(shown, find(shown));
}

/** Puts the selected row, as gone, where it was. */
function withMarker(state: State, panels: Section[]): { panels: Section[]; selected: Row } | undefined {
  const selected: Row = { ...state.selected, isGone: true };
  const old = panelWith(state.panels, selected);
  const home = panels.find(({ id }) => id === old?.id) ?? panels.find(({ type }) => type === 'asks');
  if (!old || !home || !isRecord(selected)) return undefined;
  const at = old.subjects.findIndex(({ ref }) => ref === selected.ref);
  const subjects = home.subjects.toSpliced(at, 0, selected);
  return { panels: panels.map((panel) => (panel === home ? { ...home, subjects } : panel)), selected };
}

/** The new dialog that stands for a selected row: its session's first, or the same one now that it can be answered. */
function successorOf({ selected, panels: old }: State, panels: readonly Section[]): Row | undefined {
  const { session, dialog, isGone } = selected;
  if (!session || isGone || dialog?.answerable) return undefined;
  const isOfSession = (row: Row): boolean => row.session?.id === session.id && row.session.host === session.host;
  return subjectsIn(panels).find((row) => row.dialog && isOfSession(row) && !panelWith(old, row));
}

/** When each ask arrived or moved, for those that did so within `NOTICE_MS`. */
function shifts({ panels: old, guard }: State, panels: readonly Section[], now: number): Map<string, number> {
  const before = asksIn(old);
  const recent = [...guard.shiftedAt].filter(([, at]) => now < at + NOTICE_MS);
  const shifted = asksIn(panels).filter(({ ref }, at) => ref !== before[at]?.ref);
  return new Map([...recent, ...shifted.map(({ ref }) => [ref, now] as const)]);
}

export function withStatusResult(before: State, statusResult: StatusResult, now: number): State {
  const panels = panelsOf(statusResult, before.view);
  const shiftedAt = shifts(before, panels, now);
  const state = { ...before, statusResult, panels, guard: { ...before.guard, shiftedAt } };
  const same = subjectsIn(panels).find(({ ref }) => ref === before.selected.ref) ?? successorOf(before, panels);
  if (same?.ref === before.selected.ref && same.version === before.selected.version && !before.selected.isGone)
    return { ...state, selected: same };
  const replaced = same ? undefined : withMarker(before, panels);
  if (replaced) return { ...state, ...replaced, question: undefined, guard: { ...state.guard, isChanged: false } };
  const fallback = panels.find(({ id }) => id === panelWith(before.panels, before.selected)?.id)?.subjects[0];
  const landed = select(state, same ?? fallback ?? firstRow(panels));
  // In an empty inbox, no key can have been meant for another ask.
  const guard =
    before.selected.ref === NO_ASKS
      ? notBefore(state.guard, now + GLANCE_MS)
      : notBefore(landed.guard, now + NOTICE_MS);
  return { ...landed, question: undefined, guard };
}

export function withLoaded(state: State, loaded: Loaded, now: number): State {
  const { selected, loaded: before } = state;
  const isChanged = !selected.isGone && before && loaded.ask && loaded.ask.digest !== before.ask?.digest;
  if (!isChanged) return { ...state, loaded };
  const guard = { ...notBefore(state.guard, now + NOTICE_MS), isChanged: true };
  return { ...state, loaded, scroll: 0, question: undefined, guard };
}

/** Notes what a frame has shown. A key that came before the last of it could be seen allows nothing. */
export function withShown(state: State, shown: Shown | undefined, now: number): State {
  const { ref } = state.selected;
  if (!shown || linesUnseen(state.seen, ref) === 0) return state;
  const seen = seenAfter(state.seen, ref, shown);
  const readyAt = now + (shown.from > 0 ? GLANCE_MS : 0);
  return { ...state, seen, guard: linesUnseen(seen, ref) === 0 ? notBefore(state.guard, readyAt) : state.guard };
}
