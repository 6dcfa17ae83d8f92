import type { HistoryEntry } from '../../domain/history/entries';
import type { NeedRow } from '../../domain/needs/view';

export interface Past {
  entry: HistoryEntry;
  need?: NeedRow;
}

/** An entry that is known from an index. Its records are read only if it makes the page. */
export interface Candidate {
  place: string;
  /** Nothing where the records show that it is not wanted after all. */
  read(): Past | undefined;
}

/** Reads the newest `count` entries of lists that are each newest first. */
export function newestAmong(lists: Iterator<Candidate, void>[], count: number): Past[] {
  const heads = lists.map((list) => ({ list, candidate: list.next().value }));
  const items: Past[] = [];
  while (items.length < count) {
    const head = heads.reduce((a, b) => ((b.candidate?.place ?? '') > (a.candidate?.place ?? '') ? b : a));
    if (!head.candidate) break;
    const item = head.candidate.read();
    if (item) items.push(item);
    head.candidate = head.list.next().value;
  }
  return items;
}
