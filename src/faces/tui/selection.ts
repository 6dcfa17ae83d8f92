import type { StatusResult } from '../../app/status/watch';
import { errorLines, type NeedsError } from '../../domain/errors';
import {
  asksIn,
  type InboxView,
  noAsksWords,
  type Section,
  section,
  sectionsOf,
  subjectsIn,
  WHOLE_INBOX,
} from '../../domain/inbox/sections';
import { noticeSubject, pastSubject } from '../../domain/inbox/subject';
import type { Status } from '../../domain/sessions/roll-up';
import { plural } from '../../domain/text/words';
import { headlineOf } from '../../domain/words/headline';
import { GLANCE_MS, NOTICE_MS, notBefore, withGuard } from './guard';
import type { Loaded, Row, Source, State } from './state';

// The inbox's sections as the terminal lists them: every panel that can be entered has a row to select.

/** Keeps the selection while there is no ask, so that it does not drift onto the board. */
const NO_ASKS = 'no-asks';

export const NEW_LINE = noticeSubject('new-line', {
  title: 'The board',
  summary: '+ add a line',
  tone: 'calm',
  paragraphs: [
    'A few named lines that you and your agents both read and write at any time, such as what to do next. They stop no turn.',
  ],
});

function overview(status: Status, view: InboxView, summary = noAsksWords(status, view)): Row {
  const { search, project } = view;
  const { length: unseen } = status.undelivered;
  return noticeSubject(NO_ASKS, {
    title: 'Overview',
    summary,
    tone: status.storeMissing ? 'doubt' : 'calm',
    paragraphs: [
      project && `Only ${project} is shown. P shows every project.`,
      search.trim() ? `No ask matches “${search}”. Esc shows them all.` : headlineOf(status),
    ],
    asides: [
      status.needsYou === 0 ? 'A new ask appears here as soon as an agent files it.' : '',
      unseen > 0 ? `${plural(unseen, 'ruling')} not yet seen by the asker.` : '',
    ],
  });
}

function cannotLook(error: NeedsError): Section {
  const title = 'The store cannot be read';
  const paragraphs = [errorLines(error).join('\n')];
  const row = noticeSubject('error', { title, summary: `${title}: ${error.message}`, tone: 'danger', paragraphs });
  return section('blind-spots', 'Cannot look', [row], 'cannot-look');
}

/** Always includes a row to select. */
function panelsOf({ status, error, past }: Source, view: InboxView): Section[] {
  if (!status) return [cannotLook(error)];
  if (past) {
    const nothing = overview(status, view, view.search ? 'Nothing matches.' : 'The history is empty.');
    return [section('history', 'History', past.length > 0 ? past.map(pastSubject) : [nothing])];
  }
  // The overview counts the rulings that are not yet seen.
  const panels = sectionsOf(status, view).filter(
    ({ type, count }) => type === 'asks' || type === 'board' || (count > 0 && type !== 'unseen'),
  );
  if (asksIn(panels).length === 0) panels[0]?.subjects.push(overview(status, view));
  const board = panels.find(({ type }) => type === 'board');
  if (board?.subjects.length === 0) board.subjects.push(NEW_LINE);
  return panels;
}

export function panelWith(panels: readonly Section[], { ref }: Row): Section | undefined {
  return panels.find(({ subjects }) => subjects.some((row) => row.ref === ref));
}

/** Whether it stands for a record, which can be found by a search and can disappear. */
function isRecord({ need, session, reply, line }: Row): boolean {
  return Boolean(need ?? session ?? reply ?? line);
}

export function isPlaceholder({ ref, isGone }: Row): boolean {
  return ref === NO_ASKS || ref === NEW_LINE.ref || isGone === true;
}

/** Whether the row has more than the status says. It can then fill the screen, and stays so as the next one comes up. */
export function isReadWhole({ need, dialog }: Row): boolean {
  return Boolean(need ?? dialog);
}

export function placeOf(rows: readonly Row[], { ref }: Row): number {
  return rows.findIndex((row) => row.ref === ref);
}

function rowIn(panels: readonly Section[], ref: string): Row | undefined {
  return subjectsIn(panels).find((row) => row.ref === ref);
}

/** Kept between 0 and `most`. */
export function clamped(value: number, most: number): number {
  return Math.max(0, Math.min(most, value));
}

// The selection follows a row's `ref`, not its position. Only the person's keys move it to another row.

function firstRow(panels: readonly Section[]): Row {
  return subjectsIn(panels)[0] as Row;
}

export function opened(statusResult: StatusResult, now: number): State {
  const panels = panelsOf(statusResult, WHOLE_INBOX);
  return {
    statusResult,
    view: WHOLE_INBOX,
    panels,
    selected: firstRow(panels),
    scroll: 0,
    notes: {},
    forms: {},
    answered: [],
    undoable: [],
    guard: { readyAt: now, shiftedAt: new Map(), isChanged: false, last: { name: '', at: 0, rhythm: 'single' } },
  };
}

function select(state: State, row: Row | undefined): State {
  if (!row || row.ref === state.selected.ref) return row ? { ...state, selected: row } : state;
  const panels = state.selected.isGone ? panelsOf(state.statusResult, state.view) : state.panels;
  // The person aimed at the list as it was a moment ago.
  const shiftedAt = state.guard.shiftedAt.get(row.ref) ?? Number.NEGATIVE_INFINITY;
  const guard = { ...notBefore(state, shiftedAt + NOTICE_MS).guard, isChanged: false };
  const isThere = panels === state.panels || panelWith(panels, row) !== undefined;
  const selected = isThere ? row : firstRow(panels);
  return { ...state, panels, selected, loaded: undefined, exact: undefined, scroll: 0, question: undefined, guard };
}

export function moved(state: State, by: number): State {
  const rows = subjectsIn(state.panels);
  return select(state, rows[clamped(placeOf(rows, state.selected) + by, rows.length - 1)]);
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
  const at = placeOf(peers, selected);
  const next =
    peers.slice(at + 1).find(({ type }) => type === selected.type) ??
    peers[at + 1] ??
    peers[at - 1] ??
    firstRow(panelsOf(state.statusResult, state.view));
  const overlay = isReadWhole(next) ? state.overlay : undefined;
  return notBefore(select({ ...state, overlay }, next), now + GLANCE_MS);
}

/** Where the person's own key has taken the selected row away or to another panel, the selection stays among the asks. */
export function stayedInAsks(before: State, after: State, now: number): State {
  const state = movedOn(after, now);
  const asks = asksIn(state.panels);
  const at = placeOf(asksIn(before.panels), before.selected);
  return at < 0 || placeOf(asks, state.selected) >= 0 ? state : select(state, asks[at] ?? asks.at(-1));
}

/** Where the selected ask is dealt with but still listed, selects the one that was next to it. */
export function passedOn(before: State, after: State): State {
  const asks = asksIn(before.panels);
  const at = placeOf(asks, before.selected);
  if (at < 0 || after.selected.ref !== before.selected.ref) return after;
  const next = asks[at + 1] ?? asks[at - 1];
  const listed = asksIn(after.panels).find(({ ref }) => ref === next?.ref);
  return select(after, listed);
}

/** A new search selects its first match. Any other change keeps the selection, where its row is still shown. */
export function viewed(state: State, change: Partial<InboxView>): State {
  const view = { ...state.view, ...change };
  const panels = panelsOf(state.statusResult, view);
  const found = change.search ? subjectsIn(panels).find(isRecord) : rowIn(panels, state.selected.ref);
  return select({ ...state, view, panels }, found ?? firstRow(panels));
}

/** Selects a row, and ends a search or a filter that hides it. */
export function revealed(state: State, ref: string): State {
  const shown = rowIn(state.panels, ref) ? state : viewed(state, WHOLE_INBOX);
  return select(shown, rowIn(shown.panels, ref));
}

/** Puts the selected row, as gone, where it was. */
function withMarker(state: State, panels: Section[]): { panels: Section[]; selected: Row } | undefined {
  const selected: Row = { ...state.selected, isGone: true };
  const old = panelWith(state.panels, selected);
  const home = panels.find(({ id }) => id === old?.id) ?? panels.find(({ type }) => type === 'asks');
  if (!old || !home || !isRecord(selected)) return undefined;
  const subjects = home.subjects.toSpliced(placeOf(old.subjects, selected), 0, selected);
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
  const state = withGuard({ ...before, statusResult, panels }, { shiftedAt: shifts(before, panels, now) });
  const same = rowIn(panels, before.selected.ref) ?? successorOf(before, panels);
  if (same?.ref === before.selected.ref && same.version === before.selected.version && !before.selected.isGone)
    return { ...state, selected: same };
  const replaced = same ? undefined : withMarker(before, panels);
  if (replaced) return withGuard({ ...state, ...replaced, question: undefined }, { isChanged: false });
  const fallback = panels.find(({ id }) => id === panelWith(before.panels, before.selected)?.id)?.subjects[0];
  const landed = select({ ...state, question: undefined }, same ?? fallback ?? firstRow(panels));
  if (before.selected.ref !== NO_ASKS) return notBefore(landed, now + NOTICE_MS);
  // In an empty inbox, no key can have been meant for another ask.
  return notBefore({ ...landed, guard: state.guard }, now + GLANCE_MS);
}

export function withLoaded(state: State, loaded: Loaded, now: number): State {
  const { selected, loaded: before } = state;
  const isChanged = !selected.isGone && before && loaded.ask && loaded.ask.digest !== before.ask?.digest;
  if (!isChanged) return { ...state, loaded };
  const changed = withGuard({ ...state, loaded, scroll: 0, question: undefined }, { isChanged: true });
  return notBefore(changed, now + NOTICE_MS);
}
