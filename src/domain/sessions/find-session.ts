import { NeedsError } from '../errors';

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
