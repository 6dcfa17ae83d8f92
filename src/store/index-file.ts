import type { BriefRow, NeedRow } from '../domain/needs/view';
import { readCache, writeCache } from './cache';
import type { Unreadable } from './shelf';
import type { Store } from './store';

/** Change it with the shape or the meaning of a row. */
const VERSION = 1;

export interface Entry<Row = NeedRow> {
  signature: number;
  row: Row;
}

/** A row for each open or undelivered need, and what it takes to tell that they are all still true. */
export interface Rows<Row> {
  live: Entry<Row>[];
  /** Ids with an unreadable file or a conflict copy. They are read every time. */
  troubled: string[];
  strays: Unreadable[];
  /** The signatures of needs/ and rulings/ from before they were listed. */
  folders: number[];
}

export interface Index extends Rows<NeedRow> {
  /** Every file in those folders, with a "/" between. Decoded only when asked for. */
  names(): string;
  /** Names the survey that it grew from. Two commands may write at once, and each file alone would look sound. */
  survey: string;
}

export const NO_INDEX: Index = { live: [], troubled: [], strays: [], folders: [], names: () => '', survey: '' };

function indexFile({ cache }: Store): string {
  return `${cache}/index-${VERSION}`;
}

export function surveyFile({ cache }: Store): string {
  return `${cache}/survey-${VERSION}`;
}

export function readIndex(store: Store): Index {
  const bytes = readCache(indexFile(store));
  if (!bytes) return NO_INDEX;
  const end = bytes.indexOf('\n');
  return { ...JSON.parse(bytes.toString('utf8', 0, end)), names: () => bytes.toString('utf8', end + 1) };
}

function briefFile({ cache }: Store): string {
  return `${cache}/brief-${VERSION}`;
}

/** Lists, not objects: without their keys the rows are half the size. */
function packed({ signature, row }: Entry) {
  const { id, createdAt, kind, level, impact, title, decideBy, status, ruling, seen, held, pane } = row;
  const origin = [pane.host, pane.loc, pane.sessionId] as const;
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
    ...origin,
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

export function readBrief(store: Store): Rows<BriefRow> {
  const bytes = readCache(briefFile(store));
  if (!bytes) return NO_INDEX;
  const brief = JSON.parse(bytes.toString());
  return { ...brief, live: brief.live.map(unpacked) };
}

export function writeBrief(store: Store, { live, troubled, strays, folders }: Index): void {
  writeCache(briefFile(store), () =>
    Buffer.from(JSON.stringify({ live: live.map(packed), troubled, strays, folders })),
  );
}

export function writeIndex(store: Store, index: Index): void {
  writeCache(indexFile(store), () => Buffer.from(`${JSON.stringify(index)}\n${index.names()}`));
  writeBrief(store, index);
}
