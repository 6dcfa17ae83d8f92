import { type SessionRow, sessionRows } from '../../domain/attention/roll-up';
import { NeedsError, Refused } from '../../domain/errors';
import { assertPerson } from '../../domain/rulings/authority';
import type { Context } from '../context';
import { gatherSessions } from './status';
import { writeMark } from './workspaces';

/** The sessions that `text` can mean: an id, a unique prefix or suffix of one, or either after `HOST:`. */
export function sessionsMatching<Row extends { id: string; host: string }>(rows: readonly Row[], text: string): Row[] {
  const partOf = ({ host }: Row): string => (text.startsWith(`${host}:`) ? text.slice(host.length + 1) : text);
  const exact = rows.filter((row) => row.id === text || row.id === partOf(row));
  if (exact.length > 0) return exact;
  return rows.filter((row) => partOf(row) !== '' && (row.id.startsWith(partOf(row)) || row.id.endsWith(partOf(row))));
}

export function oneSession<Row extends { id: string; host: string }>(rows: readonly Row[], text: string): Row {
  const matches = sessionsMatching(rows, text);
  if (matches.length === 1) return matches[0] as Row;
  if (matches.length === 0)
    throw new NeedsError('not-found', `No session matches "${text}".`, '`needs status` shows them.');
  const names = matches.slice(0, 8).map(({ host, id }) => `${host}:${id}`);
  throw new NeedsError(
    'ambiguous',
    `"${text}" matches ${matches.length} sessions: ${names.join(', ')}.`,
    'Give more of it.',
  );
}

/** Clears a session's mark until its next event. With `since`, only where it still shows what the person saw. */
export function dismissSession(context: Context, text: string, since?: string): SessionRow {
  const find = (): SessionRow => oneSession(sessionRows(gatherSessions(context), [], context.now()), text);
  const row = find();
  if (row.id !== context.caller.sessionId) assertPerson(context.caller, "dismiss another agent's session");
  if (since !== undefined && since !== row.since) {
    throw new Refused('That session has moved on since it was shown.', 'Look at it again.');
  }
  if (row.dismissed) return row;
  writeMark(context, { type: 'dismissal', host: row.host, target: row.id, state: row.mark, of: row.since });
  return find();
}
