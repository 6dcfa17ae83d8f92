import type { DialogRecord } from '../../../schemas/dialog';
import { dialogIdOf } from '../../domain/dialogs/content';
import { entryOfDialog, entryOfReply, type HistoryEntry, textsOfDialog } from '../../domain/history/entries';
import { hasEveryWord } from '../../domain/text/words';
import { millis } from '../../domain/time';
import { type IndexedFolder, readIndexed } from '../../store/index/settled-index';
import { DIALOGS } from '../../store/kinds/dialogs';
import type { Unreadable } from '../../store/records/collection';
import type { Context } from '../context/context';
import { replyRowsOf } from '../replies/reply';
import { indexedReplies } from '../sessions/replies';
import type { Candidate, Past } from './candidates';
import { type Outline, passes, placeOf, type Query } from './filter';

interface Answers {
  candidates: Iterator<Candidate, void>;
  /** The entries of the records that have no outline yet, in no order. */
  recent: Past[];
  /** It grows as candidates are read. */
  unreadable: Unreadable[];
}

/** A dialog that is not in the history is outlined with no time, and so sorts after all that are. */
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

function answersIn<T>(
  indexed: IndexedFolder<T, Outline, null>,
  query: Query,
  entriesOf: (records: T[]) => HistoryEntry[],
): Answers {
  const itemsOf = (records: T[]): Past[] => entriesOf(records).map((entry) => ({ entry }));
  function* candidates(): Generator<Candidate, void> {
    for (const outline of indexed.outlines()) {
      if (outline.at === '' || millis(outline.at) < query.from) return;
      const read = (): Past | undefined => {
        const record = indexed.read(outline.name);
        return record ? itemsOf([record])[0] : undefined;
      };
      if (passes(outline, query)) yield { place: placeOf(outline), read };
    }
  }
  return { candidates: candidates(), recent: itemsOf([...indexed.active.values()]), unreadable: indexed.damaged };
}

function pastDialogs({ store }: Context, query: Query): Answers {
  const indexed = readIndexed(store, DIALOGS, { name: 'history', outlineOf: outlineOfDialog, summarise: () => null });
  const entriesOf = (record: DialogRecord): HistoryEntry[] => {
    const entry = entryOfDialog(record);
    if (!entry || !isWanted(entry, textsOfDialog(record.content), query)) return [];
    if (dialogIdOf(record) === record.id) return [entry];
    const file = `${DIALOGS.folder}/${record.id}${DIALOGS.extension}`;
    indexed.damaged.push({ file, problem: 'was changed after the client asked', problems: [] });
    return [];
  };
  return answersIn(indexed, query, (records) => records.flatMap(entriesOf));
}

function pastReplies(context: Context, query: Query): Answers {
  return answersIn(indexedReplies(context), query, (records) =>
    replyRowsOf(context, records)
      .map((row, at) => entryOfReply(row, records[at]?.project))
      .filter((entry) => isWanted(entry, [], query)),
  );
}

/** The answered dialogs, and the replies. */
export function pastAnswers(context: Context, query: Query): Answers[] {
  return query.newDefaults ? [] : [pastDialogs(context, query), pastReplies(context, query)];
}
