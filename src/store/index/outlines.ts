import { Feed } from '../../system/files/feed';
import type { RecordKind } from '../kinds/kind';
import { Collection, type Unreadable } from '../records/collection';
import type { Store } from '../store';
import { Index } from './index';

// Most sessions, dialogs and replies of a large store are finished. Their index has only an outline of each of those,
// and a copy of each active record, as checking a record against its schema costs more than reading it.

/** A summary is lists, so that those of all pages can be joined. */
type Lists<Summary> = { [Key in keyof Summary]: unknown[] } | null;

interface Outlining<T, Outline, Summary> {
  /** Tells this index from the folder's others. It must contain all that an outline depends on, but for the record. */
  name: string;
  /** Nothing for a record that is active. */
  outlineOf(record: T): Outline | undefined;
  summarise(outlines: Outline[]): Summary;
}

export type Named<Outline> = Outline & { name: string };

export interface IndexedFolder<T, Outline, Summary> {
  active: Map<string, T>;
  damaged: Unreadable[];
  summary: Summary;
  /** In no order. */
  outlines(): Named<Outline>[];
  /** Reads one record, finished or not. Any damage is added to `damaged`. */
  read(name: string): T | undefined;
}

/** A folder's records, with only an outline of those that are finished. */
export function readIndexed<T extends object, V extends T, Outline extends object, Summary extends Lists<Summary>>(
  store: Store,
  kind: RecordKind<T, V>,
  { name, outlineOf, summarise }: Outlining<T, Outline, Summary>,
): IndexedFolder<T, Outline, Summary> {
  const feed = new Feed(store, kind);
  const collection = new Collection(store, kind, kind.folder, feed);
  const copied = collection.namesWithCopies();
  const index = new Index<{ record?: T; outline?: Outline }, Summary>(
    { feeds: [feed], copied },
    {
      name,
      read: (name) => {
        const { record, damaged } = collection.read(name);
        const outline = record && damaged.length === 0 && !copied.includes(name) && outlineOf(record);
        return { value: outline ? { outline } : record && { record }, damaged };
      },
      isActive: ({ record }) => record !== undefined,
      isOutdated: ({ record }) => outlineOf(record as T) !== undefined,
      summarise: (values) => summarise(values.map(({ outline }) => outline as Outline)),
    },
  ).refresh();
  const damaged = [...collection.strays(), ...index.damaged];
  const read = (name: string): T | undefined => {
    const reading = collection.read(name);
    damaged.push(...reading.damaged.filter(({ file }) => !damaged.some((each) => each.file === file)));
    return reading.record;
  };
  const active = new Map<string, T>();
  // A record that was damaged is among the index's active ones until its page next changes, even if it is finished.
  for (const name of [...index.active.keys()].sort())
    active.set(name, (index.active.get(name)?.record ?? read(name)) as T);
  const summary = summarise([]);
  for (const key of index.keys())
    for (const [field, list] of Object.entries(index.summary(key) ?? {}))
      summary?.[field as keyof Summary].push(...(list as unknown[]));
  const outlines = (): Named<Outline>[] =>
    index
      .keys()
      .flatMap((key) => Array.from(index.values(key), ([name, { outline }]) => ({ ...(outline as Outline), name })));
  return { active, damaged, summary, outlines, read };
}
