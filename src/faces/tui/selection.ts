import type { StatusResult } from '../../app/status/watch';
import { GLANCE_MS, NOTICE_MS, newGuard, notBefore } from './guard';
import { asksIn, isReadWhole, type Panel, type ProjectView, panelsOf, panelWith, type Row, rowsIn } from './rows';
import { linesUnseen, type Shown, seenAfter } from './seen';
import type { Loaded, State } from './state';

// The selection follows a row's id, not its position. Only the person's keys move it to another row.

const RECORD_ROWS: Row['type'][] = ['need', 'dialog', 'session', 'reply', 'line'];

function firstRow(panels: readonly Panel[]): Row {
  return rowsIn(panels)[0] as Row;
}

export function opened(statusResult: StatusResult, now: number): State {
  const panels = panelsOf(statusResult, '');
  const selected = firstRow(panels);
  return {
    statusResult,
    search: '',
    panels,
    selected,
    scroll: 0,
    notes: {},
    drafts: {},
    answered: [],
    undoable: [],
    guard: newGuard(now),
  };
}

export function select(state: State, row: Row | undefined): State {
  if (!row || row.id === state.selected.id) return row ? { ...state, selected: row } : state;
  const panels =
    state.selected.type === 'gone' ? panelsOf(state.statusResult, state.search, state.projectView) : state.panels;
  // The person aimed at the list as it was a moment ago.
  const shiftedAt = state.guard.shiftedAt.get(row.id) ?? Number.NEGATIVE_INFINITY;
  const guard = { ...notBefore(state.guard, shiftedAt + NOTICE_MS), isChanged: false };
  const isThere = panels === state.panels || panelWith(panels, row) !== undefined;
  const selected = isThere ? row : firstRow(panels);
  return { ...state, panels, selected, loaded: undefined, exact: undefined, scroll: 0, question: undefined, guard };
}

export function moved(state: State, by: number): State {
  const rows = rowsIn(state.panels);
  const at = rows.findIndex(({ id }) => id === state.selected.id) + by;
  return select(state, rows[Math.max(0, Math.min(rows.length - 1, at))]);
}

export function inNextPanel(state: State, by: 1 | -1): State {
  const panels = state.panels.filter(({ rows }) => rows.length > 0);
  const at = panels.indexOf(panelWith(panels, state.selected) as Panel);
  return select(state, panels.at((at + by) % panels.length)?.rows[0]);
}

/** If the selected row is gone, selects the next of its type, or else a neighbour. */
export function movedOn(state: State, now: number): State {
  const { selected, panels } = state;
  if (selected.type !== 'gone') return state;
  const panel = panelWith(panels, selected);
  const peers = panel?.type === 'asks' ? asksIn(panels) : (panel?.rows ?? []);
  const at = peers.findIndex(({ id }) => id === selected.id);
  const next =
    peers.slice(at + 1).find(({ type }) => type === selected.was.type) ??
    peers[at + 1] ??
    peers[at - 1] ??
    firstRow(panelsOf(state.statusResult, state.search, state.projectView));
  const left = select(state, next);
  return {
    ...left,
    overlay: isReadWhole(next) ? left.overlay : undefined,
    guard: notBefore(left.guard, now + GLANCE_MS),
  };
}

/** Keeps the selection among the asks, where the person's own key has sent its row to another panel. */
export function stayedInAsks(before: State, after: State, now: number): State {
  const state = movedOn(after, now);
  const placeIn = ({ panels, selected }: State): number => asksIn(panels).findIndex(({ id }) => id === selected.id);
  if (placeIn(before) < 0 || placeIn(state) >= 0) return state;
  const asks = asksIn(state.panels);
  return select(state, asks[placeIn(before)] ?? asks.at(-1));
}

export function searched(state: State, search: string): State {
  const panels = panelsOf(state.statusResult, search, state.projectView);
  const rows = rowsIn(panels);
  const kept = search === '' ? rows.find(({ id }) => id === state.selected.id) : undefined;
  const found = search === '' ? undefined : rows.find(({ type }) => RECORD_ROWS.includes(type));
  return select({ ...state, search, panels }, kept ?? found ?? rows[0]);
}

export function withProjectView(state: State, projectView: ProjectView | undefined): State {
  const panels = panelsOf(state.statusResult, state.search, projectView);
  const kept = rowsIn(panels).find(({ id }) => id === state.selected.id);
  return select({ ...state, projectView, panels }, kept ?? firstRow(panels));
}

/** Selects a row by its id, and ends a search or a filter that hides it. */
export function revealed(state: State, id: string): State {
  const find = ({ panels }: State): Row | undefined => rowsIn(panels).find((row) => row.id === id);
  const shown = find(state) ? state : searched(withProjectView(state, undefined), '');
  return select(shown, find(shown));
}

/** Changes when the row does. For a need, `withLoaded` compares digests instead. */
function versionOf(row: Row): string {
  if (row.type === 'session') return `${row.session.mark} ${row.session.since}`;
  if (row.type === 'dialog') return String(row.dialog.answerable);
  return row.type === 'line' ? row.line.at : row.type;
}

/** Puts a `gone` row where the selected record was. */
function withMarker(state: State, panels: Panel[]): { panels: Panel[]; selected: Row } | undefined {
  const was = state.selected.type === 'gone' ? state.selected.was : state.selected;
  const old = panelWith(state.panels, was);
  const home = panels.find(({ id }) => id === old?.id) ?? panels.find(({ type }) => type === 'asks');
  if (!old || !home || !RECORD_ROWS.includes(was.type)) return undefined;
  const selected: Row = { id: was.id, type: 'gone', was };
  const at = old.rows.findIndex(({ id }) => id === was.id);
  const rows = home.rows.toSpliced(at, 0, selected);
  return { panels: panels.map((panel) => (panel === home ? { ...home, rows } : panel)), selected };
}

/** The new dialog that stands for a selected row: its session's first, or the same one now that it can be answered. */
function successorOf({ selected, panels: old }: State, panels: readonly Panel[]): Row | undefined {
  if (selected.type !== 'session' && (selected.type !== 'dialog' || selected.dialog.answerable)) return undefined;
  const { id, host } = selected.session;
  return rowsIn(panels).find(
    (row) => row.type === 'dialog' && row.session.id === id && row.session.host === host && !panelWith(old, row),
  );
}

/** When each ask arrived or moved, for those that did so within `NOTICE_MS`. */
function shifts({ panels: old, guard }: State, panels: readonly Panel[], now: number): Map<string, number> {
  const before = asksIn(old);
  const recent = [...guard.shiftedAt].filter(([, at]) => now < at + NOTICE_MS);
  const shifted = asksIn(panels).filter(({ id }, at) => id !== before[at]?.id);
  return new Map([...recent, ...shifted.map(({ id }) => [id, now] as const)]);
}

export function withStatusResult(before: State, statusResult: StatusResult, now: number): State {
  const panels = panelsOf(statusResult, before.search, before.projectView);
  const shiftedAt = shifts(before, panels, now);
  const state = { ...before, statusResult, panels, guard: { ...before.guard, shiftedAt } };
  const same = rowsIn(panels).find(({ id }) => id === before.selected.id) ?? successorOf(before, panels);
  if (same?.id === before.selected.id && versionOf(same) === versionOf(before.selected))
    return { ...state, selected: same };
  const replaced = same ? undefined : withMarker(before, panels);
  if (replaced) return { ...state, ...replaced, question: undefined, guard: { ...state.guard, isChanged: false } };
  const fallback = panels.find(({ id }) => id === panelWith(before.panels, before.selected)?.id)?.rows[0];
  const landed = select(state, same ?? fallback ?? firstRow(panels));
  // In an empty inbox, no key can have been meant for another ask.
  const guard =
    before.selected.type === 'no-asks'
      ? notBefore(state.guard, now + GLANCE_MS)
      : notBefore(landed.guard, now + NOTICE_MS);
  return { ...landed, question: undefined, guard };
}

export function withLoaded(state: State, loaded: Loaded, now: number): State {
  const isChanged =
    state.selected.type === 'need' &&
    state.loaded !== undefined &&
    loaded.view !== undefined &&
    loaded.view.digest !== state.loaded.view?.digest;
  if (!isChanged) return { ...state, loaded };
  const guard = { ...notBefore(state.guard, now + NOTICE_MS), isChanged };
  return { ...state, loaded, scroll: 0, question: undefined, guard };
}

/** Notes what a frame has shown. A key that came before the last of it could be seen allows nothing. */
export function withShown(state: State, shown: Shown | undefined, now: number): State {
  const { id } = state.selected;
  if (!shown || linesUnseen(state.seen, id) === 0) return state;
  const seen = seenAfter(state.seen, id, shown);
  const readyAt = now + (shown.from > 0 ? GLANCE_MS : 0);
  return { ...state, seen, guard: linesUnseen(seen, id) === 0 ? notBefore(state.guard, readyAt) : state.guard };
}
