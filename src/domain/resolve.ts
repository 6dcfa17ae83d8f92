import { NeedsError } from './errors';

// From an id as it was typed to the record that it names. Every face and every kind of record goes by these rules.

export interface Named {
  id: string;
  /** Two hosts can have a session with the same id, so that may be typed as `HOST:ID`. */
  host?: string;
}

const MOST_LISTED = 8;

/** A session's id comes from its client, so its case counts. Ours are in lower case. */
const KINDS = {
  need: { plural: 'needs', least: 1, whereListed: '`needs list --all` shows every id.' },
  session: { plural: 'sessions', least: 1, whereListed: '`needs status` shows them.' },
  dialog: { plural: 'dialogs', least: 4, whereListed: '`needs status` shows the open ones.' },
  rule: { plural: 'rules', least: 2, whereListed: '`needs allow list` shows them.' },
  reply: { plural: 'replies', least: 4, whereListed: '`needs status` shows them.' },
};
type Kind = keyof typeof KINDS;

export function namedBy(ids: readonly string[]): Named[] {
  return ids.map((id) => ({ id }));
}

/** The records that `text` can mean: those with that very id, or else those whose id begins or ends with it. */
export function matching<T extends Named>(kind: Kind, records: readonly T[], text: string): T[] {
  const typed = kind === 'session' ? text : text.trim().toLowerCase();
  const partOf = ({ host }: T): string =>
    kind === 'session' && typed.startsWith(`${host}:`) ? typed.slice(`${host}:`.length) : typed;
  const exact = records.filter((record) => record.id === typed || record.id === partOf(record));
  if (exact.length > 0) return exact;
  return records.filter((record) => {
    const part = partOf(record);
    return part.length >= KINDS[kind].least && (record.id.startsWith(part) || record.id.endsWith(part));
  });
}

/** `where` says more about the place that was looked in. */
export function noMatch(kind: Kind, text: string, where = ''): NeedsError {
  return new NeedsError('not-found', `No ${kind} matches "${text}"${where && ` ${where}`}.`, KINDS[kind].whereListed);
}

/** The one record that `text` names, if there is one. It throws where there are several. */
export function onlyMatch<T extends Named>(kind: Kind, records: readonly T[], text: string): T | undefined {
  const matches = matching(kind, records, text);
  if (matches.length < 2) return matches[0];
  const names = matches.slice(0, MOST_LISTED).map(({ host, id }) => (kind === 'session' ? `${host}:${id}` : id));
  const listed = names.join(', ') + (matches.length > MOST_LISTED ? ', …' : '');
  const message = `"${text}" matches ${matches.length} ${KINDS[kind].plural}: ${listed}.`;
  throw new NeedsError('ambiguous', message, 'Give more of the id.');
}

export function resolveId<T extends Named>(kind: Kind, records: readonly T[], text: string): T {
  const match = onlyMatch(kind, records, text);
  if (match) return match;
  throw noMatch(kind, text);
}

/**
 * For an id that may name several kinds of record: tries each lookup in turn. Where none finds it, the error names
 * `kinds`, or else is that of the first lookup.
 */
export function firstFound<T>(lookUps: (() => T)[], none?: { kinds: string; text: string }): T {
  const errors: unknown[] = [];
  for (const lookUp of lookUps) {
    try {
      return lookUp();
    } catch (error) {
      if (!(error instanceof NeedsError) || error.code !== 'not-found') throw error;
      errors.push(error);
    }
  }
  throw none
    ? new NeedsError('not-found', `No ${none.kinds} matches "${none.text}".`, KINDS.session.whereListed)
    : errors[0];
}
