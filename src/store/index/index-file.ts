import type { BriefRow, NeedRow } from '../../domain/needs/view';
import { readCache, writeCache } from '../cache/cache-file';
import type { Unreadable } from '../records/collection';
import type { Store } from '../store';

/** Change it with the shape or the meaning of a row. */
const VERSION = 1;

export interface Entry<Row> {
  signature: number;
  row: Row;
}

/** A row for each open or undelivered need, and only the names of the rest. */
export interface Index<Row> {
  live: Entry<Row>[];
  /** Ids with an unreadable file or a conflict copy. They are read every time. */
  troubled: string[];
  strays: Unreadable[];
  /** The signatures of needs/ and rulings/ from before they were listed. */
  folders: number[];
  /** The files in each of the two, with a "/" between. Decoded only when asked for. */
  names(): string[];
  /** Names the survey that it grew from. Two commands may write at once, and each file alone would look sound. */
  survey: string;
}

export const NO_INDEX: Index<never> = { live: [], troubled: [], strays: [], folders: [], names: () => [], survey: '' };

export interface IndexFile<Row> {
  read(store: Store): Index<Row>;
  write(store: Store, index: Index<Row>): void;
}

/** No file name holds one, and JSON escapes it. */
const PARTITION = '\0';

function indexFile<Row, Packed>(
  name: string,
  pack: (entry: Entry<Row>) => Packed,
  unpack: (packed: Packed) => Entry<Row>,
): IndexFile<Row> {
  const pathIn = ({ cache }: Store): string => `${cache}/${name}-${VERSION}`;
  return {
    read(store) {
      const bytes = readCache(pathIn(store));
      if (!bytes) return NO_INDEX;
      const end = bytes.indexOf(PARTITION);
      const index = JSON.parse(bytes.toString('utf8', 0, end));
      return { ...index, live: index.live.map(unpack), names: () => bytes.toString('utf8', end + 1).split(PARTITION) };
    },
    write(store, index) {
      const parts = (): string[] => [JSON.stringify({ ...index, live: index.live.map(pack) }), ...index.names()];
      writeCache(pathIn(store), () => Buffer.from(parts().join(PARTITION)));
    },
  };
}

/** Lists, not objects: without their keys the rows are half the size. */
function packed({ signature, row }: Entry<BriefRow>) {
  const { id, createdAt, kind, level, impact, title, decideBy, status, ruling, seen, held, pane } = row;
  const { host, loc, sessionId } = pane;
  return [
    signature,
    id,
    createdAt,
    kind,
    level,
    impact,
    title,
    decideBy,
    status,
    ruling,
    seen,
    held,
    host,
    loc,
    sessionId,
  ] as const;
}

/** By position, as destructuring a list is slow in code that runs only once. */
function unpacked(at: ReturnType<typeof packed>): Entry<BriefRow> {
  const pane = { host: at[12], loc: at[13], sessionId: at[14] };
  const row = {
    id: at[1],
    createdAt: at[2],
    kind: at[3],
    level: at[4],
    impact: at[5],
    title: at[6],
    decideBy: at[7],
    status: at[8],
    ruling: at[9],
    seen: at[10],
    held: at[11],
    overdue: false,
    pane,
  };
  return { signature: at[0], row };
}

const asItIs = (entry: Entry<NeedRow>): Entry<NeedRow> => entry;

/** Two indexes of one kind, each kept true by those who read it. */
export const WHOLE_ROWS = indexFile('index', asItIs, asItIs);
export const BRIEF_ROWS = indexFile('brief', packed, unpacked);

export function snapshotFile({ cache }: Store): string {
  return `${cache}/survey-${VERSION}`;
}
