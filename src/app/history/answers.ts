import type { DialogRecord } from '../../../schemas/dialog';
import { dialogIdOf } from '../../domain/dialogs/content';
import { entryOfDialog, entryOfReply, type HistoryEntry, textsOfDialog } from '../../domain/history/entries';
import { hasEveryWord } from '../../domain/text/words';
import { millis } from '../../domain/time';
import { readShelf, type Shelf } from '../../store/index/shelf';
import { DIALOGS } from '../../store/kinds/dialogs';
import type { Unreadable } from '../../store/records/collection';
import type { Context } from '../context/context';
import { replyRowsOf } from '../replies/reply';
import { replyShelf } from '../replies/shelf';
import { type Outline, passes, type Query } from './filter';

interface Answers {
  entries: HistoryEntry[];
  unreadable: Unreadable[];
}

/** A dialog that is not in the history is shelved with no time, and so after all that are. */
function outlineOfDialog(record: DialogRecord): Outline | undefined {
  const entry = entryOfDialog(record);
  if (entry && dialogIdOf(record) !== record.id) return undefined;
  const { at = '', status = '', project = null } = entry ?? {};
  return { at, id: record.id, status, host: record.host, project };
}

function isWanted(entry: HistoryEntry, texts: string[], query: Query): boolean {
  const { id, title, project, host, chosen, note } = entry;
  return passes(entry, query) && hasEveryWord([id, title, project, host, chosen, note, ...texts], query.search ?? '');
}

/** The entries of the loose records, and of one more shelved record than the page holds. */
function newest<T>(
  shelf: Shelf<T, Outline, null>,
  query: Query,
  entriesOf: (records: T[]) => HistoryEntry[],
): HistoryEntry[] {
  const entries: HistoryEntry[] = [];
  for (const outline of shelf.outlines()) {
    if (entries.length > query.limit || outline.at === '' || millis(outline.at) < query.from) break;
    const record = passes(outline, query) && shelf.read(outline.name);
    if (record) entries.push(...entriesOf([record]));
  }
  return entries.concat(entriesOf([...shelf.loose.values()]));
}

function pastDialogs({ store }: Context, query: Query): Answers {
  const shelf = readShelf(store, DIALOGS, { name: 'history', outlineOf: outlineOfDialog, summarise: () => null });
  const changed: Unreadable[] = [];
  const entriesOf = (record: DialogRecord): HistoryEntry[] => {
    const entry = entryOfDialog(record);
    if (!entry || !isWanted(entry, textsOfDialog(record.content), query)) return [];
    if (dialogIdOf(record) === record.id) return [entry];
    const file = `${DIALOGS.folder}/${record.id}${DIALOGS.extension}`;
    changed.push({ file, problem: 'was changed after the client asked' });
    return [];
  };
  const entries = newest(shelf, query, (records) => records.flatMap(entriesOf));
  return { entries, unreadable: [...shelf.damaged, ...changed] };
}

function pastReplies(context: Context, query: Query): Answers {
  const shelf = replyShelf(context);
  const entries = newest(shelf, query, (records) =>
    replyRowsOf(context, records)
      .map((row, at) => entryOfReply(row, records[at]?.project))
      .filter((entry) => isWanted(entry, [], query)),
  );
  return { entries, unreadable: shelf.damaged };
}

/** The answered dialogs and the replies that may be on a page, in no order. */
export function pastAnswers(context: Context, query: Query): Answers {
  const found = query.newDefaults ? [] : [pastDialogs(context, query), pastReplies(context, query)];
  return {
    entries: found.flatMap(({ entries }) => entries),
    unreadable: found.flatMap(({ unreadable }) => unreadable),
  };
}
