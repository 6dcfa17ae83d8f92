import type { StatusResult } from '../../app/status/watch';
import { errorLines, type NeedsError } from '../../domain/errors';
import type { Planned } from '../../domain/inbox/actions/marked';
import {
  asksIn,
  type InboxView,
  isToLookAt,
  nextOf,
  noAsksWords,
  passOf,
  type Section,
  section,
  sectionsOf,
  subjectsIn,
  WHOLE_INBOX,
} from '../../domain/inbox/sections';
import { lostSubject, noticeSubject, pastSubject } from '../../domain/inbox/subject';
import { standingOf } from '../../domain/rulings/offers';
import type { Status } from '../../domain/sessions/roll-up';
import { plural } from '../../domain/text/words';
import { headlineOf } from '../../domain/words/headline';
import { GLANCE_MS, NOTICE_MS, notBefore, withGuard } from './guard';
import { type Loaded, type Row, type Source, type State, say } from './state';

// The inbox's sections as the terminal lists them: every panel that can be entered has a row to select.

/** Keeps the selection while there is no ask, so that it does not drift onto the board. */
const NO_ASKS = 'no-asks';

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
function panelsOf({ status, error, past, lost = [] }: Source, view: InboxView): Section[] {
  if (!status) return [cannotLook(error)];
  if (past) {
    const nothing = overview(status, view, view.search ? 'Nothing matches.' : 'The history is empty.');
    return [section('history', 'History', past.length > 0 ? past.map(pastSubject) : [nothing])];
  }
  // The overview counts the rulings that are not yet seen.
  const all = sectionsOf(status, view);
  all.splice(
    all.findLastIndex(({ type }) => type === 'asks') + 1,
    0,
    section('blind-spots', 'Too late', lost.map(lostSubject), 'lost'),
  );
  const panels = all.filter(({ type, count }) => type === 'asks' || (count > 0 && type !== 'unseen'));
  if (asksIn(panels).length === 0) panels[0]?.subjects.push(overview(status, view));
  return panels;
}

export function panelWith(panels: readonly Section[], { ref }: Row): Section | undefined {
  return panels.find(({ subjects }) => subjects.some((row) => row.ref === ref));
}

/** Whether it stands for a record, which can be found by a search and can disappear. */
function isRecord({ type, need, session, reply, line }: Row): boolean {
  return type !== 'notice' && Boolean(need ?? session ?? reply ?? line);
}

export function isPlaceholder({ ref, isGone }: Row): boolean {
  return ref === NO_ASKS || isGone === true;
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
    drafts: {},
    passed: new Map(),
    forms: {},
    undoable: [],
    guard: { readyAt: now, shiftedAt: new Map(), read: {}, last: { name: '', at: 0, rhythm: 'single' } },
  };
}

function select(state: State, row: Row | undefined): State {
  if (!row || row.ref === state.selected.ref) return row ? { ...state, selected: row } : state;
  const panels = state.selected.isGone ? panelsOf(state.statusResult, state.view) : state.panels;
  // The person aimed at the list as it was a moment ago.
  const shiftedAt = state.guard.shiftedAt.get(row.ref) ?? Number.NEGATIVE_INFINITY;
  const { guard } = notBefore(state, shiftedAt + NOTICE_MS);
  const isThere = panels === state.panels || panelWith(panels, row) !== undefined;
  const selected = isThere ? row : firstRow(panels);
  return { ...state, panels, selected, loaded: undefined, exact: undefined, scroll: 0, question: undefined, guard };
}

export function withPassed(state: State, row: Row, how: 'skipped' | 'done' | undefined): State {
  const passed = new Map(state.passed);
  if (how) passed.set(passOf(row), how);
  else passed.delete(passOf(row));
  return { ...state, passed };
}

/** A row is skipped by moving down from it, until it is selected again. */
export function moved(before: State, by: number): State {
  const rows = subjectsIn(before.panels);
  const row = rows[clamped(placeOf(rows, before.selected) + by, rows.length - 1)] as Row;
  const isDone = (each: Row): boolean => before.passed.get(passOf(each)) === 'done';
  const left = by > 0 && !isDone(before.selected) ? withPassed(before, before.selected, 'skipped') : before;
  return select(isDone(row) ? left : withPassed(left, row, undefined), row);
}

/** The most pressing ask that has not been skipped, apart from the selected one. */
function mostPressing({ statusResult: { status }, view, passed, selected, panels }: State): Row | undefined {
  const next = status && nextOf(status, view, (each) => each.ref === selected.ref || passed.has(passOf(each)));
  return next && rowIn(panels, next.ref);
}

export function inNextPanel(state: State, by: 1 | -1): State {
  const panels = state.panels.filter(({ subjects }) => subjects.length > 0);
  const at = panels.indexOf(panelWith(panels, state.selected) as Section);
  return select(state, panels.at((at + by) % panels.length)?.subjects[0]);
}

/** If the selected row is gone, selects the most pressing ask in place of an ask, or else a neighbour. */
export function movedOn(state: State, now: number): State {
  const { selected, panels } = state;
  if (!selected.isGone) return state;
  const panel = panelWith(panels, selected);
  const peers = panel?.type === 'asks' ? asksIn(panels) : (panel?.subjects ?? []);
  const at = placeOf(peers, selected);
  const next =
    (panel?.type === 'asks' ? mostPressing(state) : undefined) ??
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
  return at < 0 || placeOf(asks, state.selected) >= 0
    ? state
    : select(state, mostPressing(state) ?? asks[at] ?? asks.at(-1));
}

/** Where the person has dealt with a stuck session or an unread turn, selects the next of those. */
export function stayedInPanel(before: State, after: State): State {
  const [was, is] = [before, after].map(({ panels }) => subjectsIn(panels.filter(isToLookAt))) as [Row[], Row[]];
  const at = placeOf(was, before.selected);
  if (at < 0 || placeOf(is, after.selected) >= 0) return after;
  return select({ ...after, overlay: undefined }, is[at] ?? is.at(-1) ?? firstRow(after.panels));
}

/** Where the selected ask is dealt with but still listed, selects the most pressing other, or else its neighbour. */
export function passedOn(before: State, after: State): State {
  const asks = asksIn(before.panels);
  const at = placeOf(asks, before.selected);
  if (at < 0 || after.selected.ref !== before.selected.ref) return after;
  const next = [asks[at + 1], asks[at - 1]].find((row) => row && after.passed.get(passOf(row)) !== 'done');
  const listed = asksIn(after.panels).find(({ ref }) => ref === next?.ref);
  return select(after, mostPressing(after) ?? listed);
}

/** A new search selects its first match. Any other change keeps the selection, where its row is still shown. */
export function viewed(state: State, change: Partial<InboxView>): State {
  const view = { ...state.view, ...('search' in change && { found: undefined }), ...change };
  const panels = panelsOf(state.statusResult, view);
  const kept = change.search || (change.found && !state.selected.need) ? undefined : rowIn(panels, state.selected.ref);
  const found = kept ?? (view.search ? subjectsIn(panels).find(isRecord) : undefined);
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
  const { session, dialog, spot, isGone } = selected;
  if (!session || spot || isGone || dialog?.answerable) return undefined;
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

/** A review is closed once an ask that it would take is no longer as it shows it. */
function withReviewChecked(state: State, { status }: Source): State {
  const isOutdated = ({ ask, isTaken }: Planned): boolean => {
    const row = status?.needs.find(({ id }) => id === ask.id);
    return isTaken && (row?.digest !== ask.digest || standingOf(row) !== standingOf(ask));
  };
  const closed = { ...state, question: undefined, scroll: 0 };
  return state.question?.plans?.some(isOutdated)
    ? say(closed, 'warning', 'A marked ask has changed. R reviews them again.')
    : state;
}

export function withStatusResult(last: State, statusResult: Source, now: number): State {
  const before = withReviewChecked(last, statusResult);
  const panels = panelsOf(statusResult, before.view);
  const state = withGuard({ ...before, statusResult, panels }, { shiftedAt: shifts(before, panels, now) });
  const same = rowIn(panels, before.selected.ref) ?? successorOf(before, panels);
  if (same?.ref === before.selected.ref && same.version === before.selected.version && !before.selected.isGone)
    return { ...state, selected: same };
  const replaced = same ? undefined : withMarker(before, panels);
  if (replaced) {
    const gone = { ...state, ...replaced, question: undefined };
    // An answer for another host is listed until it arrives. Its leaving is no news to the person who gave it.
    const isOwnDoing = before.selected.dialog && before.passed.get(passOf(before.selected)) === 'done';
    return isOwnDoing ? notBefore(movedOn(gone, now), now + NOTICE_MS) : gone;
  }
  const fallback = panels.find(({ id }) => id === panelWith(before.panels, before.selected)?.id)?.subjects[0];
  const landed = select({ ...state, question: undefined }, same ?? fallback ?? firstRow(panels));
  if (before.selected.ref !== NO_ASKS) return notBefore(landed, now + NOTICE_MS);
  // In an empty inbox, no key can have been meant for another ask.
  return notBefore({ ...landed, guard: state.guard }, now + GLANCE_MS);
}

export function withLoaded(before: State, loaded: Loaded, now: number): State {
  const { selected, guard } = before;
  const { ask, shownDigest } = loaded;
  if (!ask || selected.isGone) return { ...before, loaded };
  const read = { [selected.ref]: shownDigest ?? ask.digest, ...guard.read };
  const state = withGuard({ ...before, loaded }, { read });
  if (!before.loaded || ask.digest === before.loaded.ask?.digest) return state;
  return notBefore({ ...state, scroll: 0, question: undefined }, now + NOTICE_MS);
}
