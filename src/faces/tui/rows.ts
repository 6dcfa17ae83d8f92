import type { BoardRow } from '../../app/board/read';
import type { Past } from '../../app/history/candidates';
import { matchesSearch } from '../../app/needs/list';
import type { StatusResult } from '../../app/status/watch';
import type { HistoryEntry } from '../../domain/history/entries';
import type { NeedRow } from '../../domain/needs/view';
import { by } from '../../domain/order';
import { groupedByProject, projectKey, projectOf } from '../../domain/projects';
import type { DialogRow } from '../../domain/sessions/dialogs';
import { CAUSES } from '../../domain/sessions/fleet';
import { isListedByDialogs, otherSessions, textsOfSession } from '../../domain/sessions/listing';
import type { ReplyRow } from '../../domain/sessions/replies';
import type { Status } from '../../domain/sessions/roll-up';
import { isOwnAsk, type SessionRow } from '../../domain/sessions/rows';
import { isInColumn } from '../../domain/substates/in-column';
import { hasEveryWord } from '../../domain/text/words';
import { errorLines } from '../words/errors';

/** A dialog whose content is in the store. */
export type StoredDialog = DialogRow & { id: string };

/** A row keeps its `id` when it moves. */
export type Row = { id: string; past?: HistoryEntry } & (
  | { type: 'past'; past: HistoryEntry }
  | { type: 'need'; need: NeedRow }
  | { type: 'session'; session: SessionRow }
  | { type: 'dialog'; session: SessionRow; dialog: StoredDialog }
  | { type: 'reply'; reply: ReplyRow; to: SessionRow | undefined }
  | { type: 'line'; line: BoardRow }
  | { type: 'new-line' }
  | { type: 'host'; host: string }
  | { type: 'trouble'; title: string; lines: string[] }
  /** Holds the selection while there is no ask, so that it does not drift onto the board. */
  | { type: 'no-asks' }
  /** Replaces a selected row that has disappeared, so that keys meant for it hit no other row. */
  | { type: 'gone'; was: Row }
);

/** With `past`, the history takes the place of all panels. */
export type Source = StatusResult & { past?: Past[] };

export interface Panel {
  id: string;
  type: 'history' | 'asks' | 'snoozed' | 'sessions' | 'replies' | 'board' | 'hosts' | 'trouble';
  name: string;
  /** Includes the rows that a search hides. */
  count: number;
  rows: Row[];
}

export type ProjectView = { type: 'grouped' } | { type: 'only'; project: string };

export function projectOfRow(row: Row): string | undefined {
  if (row.type === 'gone') return projectOfRow(row.was);
  return row.type === 'need' ? projectOf(row.need) : 'session' in row ? row.session.project : undefined;
}

/** A row of no project, such as a blind spot, is in every view. */
function isInView(row: Row, view: ProjectView | undefined): boolean {
  return view?.type !== 'only' || projectKey(projectOfRow(row) ?? view.project) === projectKey(view.project);
}

/** By name, so that a ruling moves no project. */
function projectPanels(columns: Panel[]): Panel[] {
  const panels = groupedByProject(rowsIn(columns), (row) => projectOfRow(row) ?? '')
    .map(({ name, items }) => ({ ...panel('asks', name, items), id: `project:${projectKey(name)}` }))
    .sort(by(({ id }) => id));
  return panels.length > 0 ? panels : columns;
}

export function needRowId(id: string): string {
  return `need:${id}`;
}

export function lineRowId(board: string, key: string): string {
  return `line:${board}\n${key}`;
}

function sessionRow(session: SessionRow): Row {
  return { id: `session:${session.host}\n${session.id}`, type: 'session', session };
}

function dialogRows(session: SessionRow): Row[] {
  return session.dialogs
    .filter((dialog): dialog is StoredDialog => dialog.id !== null)
    .map((dialog) => ({ id: `dialog:${dialog.id}`, type: 'dialog', session, dialog }));
}

/** A row for each dialog, and the session's own for a wait that they do not cover. */
function waitRows(session: SessionRow): Row[] {
  const rows = dialogRows(session);
  return isListedByDialogs(session) ? rows : [...rows, sessionRow(session)];
}

function matches(row: Row, search: string): boolean {
  const has = (...texts: (string | null)[]): boolean => hasEveryWord(texts, search);
  if (row.type === 'need') return matchesSearch(row.need, search);
  if (row.type === 'line') return has(row.line.board, row.line.key, row.line.value, row.line.about);
  if (row.type === 'reply') return has(row.reply.text, row.reply.sessionId, row.reply.host);
  if (row.type !== 'session' && row.type !== 'dialog') return true;
  return has(...textsOfSession(row.session, row.type === 'dialog' ? row.dialog : undefined));
}

function panel(type: Panel['type'], name: string, rows: Row[]): Panel {
  return { id: type, type, name, count: rows.length, rows };
}

function askPanels({ columns, needs, sessions }: Status): Panel[] {
  return columns.map(({ id, name, count }) => {
    const isHere = (ask: { subState?: string }): boolean => isInColumn(ask, id);
    const here = needs.filter(isHere);
    // A waiting session is blocked too, so it goes above the asks that can wait.
    const urgent = here.findLastIndex(({ level, awaitsReply }) => level === 'blocking' && !awaitsReply) + 1;
    const rows = here
      .map((need): Row => ({ id: needRowId(need.id), type: 'need', need }))
      .toSpliced(urgent, 0, ...sessions.filter(isOwnAsk).filter(isHere).flatMap(waitRows));
    return { id: `asks:${id}`, type: 'asks', name, count, rows };
  });
}

function otherPanels({ sessions, board, hosts, quota, blindSpots, replies, snoozed }: Status): Panel[] {
  const named = new Set([...hosts.filter(({ silent }) => silent), ...quota].map(({ host }) => host));
  const troubles = blindSpots
    .filter(({ cause }) => cause !== 'reply-undelivered')
    .map(({ cause, message, mend }): Row => {
      return {
        id: `trouble:${cause} ${mend} ${message.slice(0, 60)}`,
        type: 'trouble',
        title: CAUSES[cause],
        lines: [message, '', `To mend it: ${mend}`],
      };
    });
  const others = otherSessions(sessions);
  const snoozedRows = snoozed.flatMap((row): Row[] =>
    row.type === 'need' ? [{ id: needRowId(row.id), type: 'need', need: row }] : waitRows(row),
  );
  // A dismissed session's dialogs still stop it, so they stay in reach.
  const sessionRows = others.flatMap((session) => [sessionRow(session), ...dialogRows(session)]);
  const lines = board.map((line): Row => ({ id: lineRowId(line.board, line.key), type: 'line', line }));
  const hostRows = [...named].map((host): Row => ({ id: `host:${host}`, type: 'host', host }));
  return [
    panel('trouble', 'Blind spots', troubles),
    panel(
      'replies',
      'Replies',
      replies.map(
        (reply): Row => ({
          id: `reply:${reply.id}`,
          type: 'reply',
          reply,
          to: sessions.find(({ host, id }) => host === reply.host && id === reply.sessionId),
        }),
      ),
    ),
    { ...panel('snoozed', 'Snoozed', snoozedRows), count: snoozed.length },
    { ...panel('sessions', 'Sessions', sessionRows), count: others.length },
    panel('board', 'Board', lines),
    panel('hosts', 'Hosts', hostRows),
  ].filter(({ type, count }) => count > 0 || type === 'board');
}

function historyPanel(items: readonly Past[]): Panel {
  const rows = items.map(
    ({ entry: past, need }): Row =>
      need ? { id: needRowId(need.id), type: 'need', need, past } : { id: `past:${past.id}`, type: 'past', past },
  );
  return panel('history', 'History', rows.length > 0 ? rows : [{ id: 'no-asks', type: 'no-asks' }]);
}

/** Always includes a row to select. */
export function panelsOf({ status, error, past }: Source, search: string, view?: ProjectView): Panel[] {
  if (past) return [historyPanel(past)];
  if (!status) {
    const row: Row = { id: 'trouble', type: 'trouble', title: 'The store cannot be read', lines: errorLines(error) };
    return [{ ...panel('trouble', 'Cannot look', [row]), id: 'cannot-look' }];
  }
  const asks = view?.type === 'grouped' ? projectPanels(askPanels(status)) : askPanels(status);
  const isShown = (row: Row): boolean => isInView(row, view) && (search.trim() === '' || matches(row, search));
  const panels = [...asks, ...otherPanels(status)].map((each) => ({ ...each, rows: each.rows.filter(isShown) }));
  if (asksIn(panels).length === 0) panels[0]?.rows.push({ id: 'no-asks', type: 'no-asks' });
  const board = panels.find(({ type }) => type === 'board');
  if (board?.rows.length === 0) board.rows.push({ id: 'new-line', type: 'new-line' });
  return panels;
}

export function rowsIn(panels: readonly Panel[]): Row[] {
  return panels.flatMap(({ rows }) => rows);
}

export function asksIn(panels: readonly Panel[]): Row[] {
  return rowsIn(panels.filter(({ type }) => type === 'asks'));
}

export function panelWith(panels: readonly Panel[], { id }: Row): Panel | undefined {
  return panels.find(({ rows }) => rows.some((row) => row.id === id));
}

export function needOf(row: Row): NeedRow | undefined {
  return row.type === 'gone' ? needOf(row.was) : row.type === 'need' ? row.need : undefined;
}

export function dialogOf(row: Row): StoredDialog | undefined {
  return row.type === 'gone' ? dialogOf(row.was) : row.type === 'dialog' ? row.dialog : undefined;
}

/** Whether the row can fill the screen, and stays filling it as the next one comes up. */
export function isReadWhole({ type }: Row): boolean {
  return type === 'need' || type === 'dialog';
}
