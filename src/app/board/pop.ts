// A pop has three steps: it leases an entry, hands it over, and only then removes it. No lock is held in between, so a slow
// reader holds up nobody. Other pops pass over a leased entry, and a killed pop's lease lapses with the entry in its place.
import type { Line, Pop } from '../../../schemas/board';
import { type Entry, entriesOf, entryIdOf, originOf, withoutEntry } from '../../domain/board/entries';
import { assertMayPop, assertMayWrite, checkedName, type LiveLine } from '../../domain/board/line';
import { orNothing, Refused } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { assertLocksOwned } from '../../store/files/write';
import { LINES, POPS } from '../../store/kinds/all';
import { type StampedCollection, update, withCollection } from '../../store/records/update';
import { removeIfThere, temporaryFor, writeAtomically } from '../../system/files/atomic-write';
import { type WaitOptions, waitFor } from '../../system/files/poll';
import { listFolder, pathOf } from '../../system/files/rooted-files';
import { hasLeaseLapsed, keepRenewing, leaseText } from '../../system/programs/lease';
import { announceChange } from './announce';
import { findLine, type Lines, type OpenBoard, readLines } from './read';

const MOST_TEXT_IN_POP = 500;

function leaseName(board: OpenBoard, lineName: string, entry: Entry): string {
  return `pop-${fingerprint([board.name, lineName, entryIdOf(entry)])}`;
}

/** Tells the entries of a line that a pop is handing over now. */
function leasedAmong(board: OpenBoard, lineName: string): (entry: Entry) => boolean {
  const { store, env } = board.context;
  const leases = listFolder(store, 'locks').filter(
    (file) => file.startsWith('.pop-') && !hasLeaseLapsed(pathOf(store, `locks/${file}`), env, store.host),
  );
  return (entry) => leases.some((file) => file.startsWith(`.${leaseName(board, lineName, entry)}.`));
}

/** For a screen's change, which would otherwise queue anew, or let an undo bring back, what an agent is being handed. */
export function assertNotLeased(board: OpenBoard, lineName: string, entries: Entry[]): void {
  if (entries.some(leasedAmong(board, lineName)))
    throw new Refused('An agent is taking that entry just now.', 'Look at the line again.');
}

/** Nothing where the line has no entry. */
function lineToPop(board: OpenBoard, key: string, lines: Lines): LiveLine | undefined {
  const found = findLine(lines, checkedName(key, 'key'));
  if (!found) return undefined;
  assertMayWrite(found.line, board.side);
  assertMayPop(found.line, board.context.store.host);
  return entriesOf(found.line).length > 0 ? found : undefined;
}

/** Every host gives the pop of one entry the same name. */
function recordPop({ context, name: board, side }: OpenBoard, lineName: string, key: string, entry: Entry): void {
  const { store, caller } = context;
  const { at, writer, revision, place } = originOf(entry);
  const name = fingerprint([board, lineName, at, writer, revision, ...(place === undefined ? [] : [place + 1])]);
  const pop = {
    board,
    key,
    entry: entry.text.slice(0, MOST_TEXT_IN_POP),
    host: store.host,
    sessionId: caller.sessionId,
  };
  const signer = { by: side, now: context.now(), startsOver: true };
  withCollection(store, POPS, (pops) => update<Pop>(pops, name, signer, () => pop));
}

/** It gives nothing where another write has taken the entry away meanwhile. */
function removeEntry(
  board: OpenBoard,
  lines: StampedCollection<Line>,
  lineName: string,
  taken: Entry,
): Line | undefined {
  let rest: Line | undefined;
  update(lines, lineName, { by: board.side, now: board.context.now() }, (line, write) => {
    if (!line || !entriesOf(line).some((entry) => entryIdOf(entry) === entryIdOf(taken))) return undefined;
    recordPop(board, lineName, line.key, taken);
    rest = { ...withoutEntry(line, taken, write), by: board.side };
    return rest;
  });
  return rest;
}

/** Takes one entry out as a pop does, wherever it stands. */
export function takeEntry(board: OpenBoard, key: string, id: string): void {
  const take = (lines: StampedCollection<Line>): Line | undefined => {
    const found = lineToPop(board, key, lines.readAll());
    const entry = found && entriesOf(LINES.merger.prepare(found.line)).find((each) => entryIdOf(each) === id);
    return entry && removeEntry(board, lines, found.name, entry);
  };
  const rest = withCollection(board.context.store, LINES, take, board.folder);
  if (rest) announceChange(board, 'pop', rest);
}

export interface LeasedEntry {
  entry: string;
  /** Ends the lease, and removes the entry if it was handed over. */
  settle(isHandedOver: boolean): void;
}

export function leaseEntry(board: OpenBoard, key: string): LeasedEntry | undefined {
  const { store, env } = board.context;
  const locked = <T>(work: (lines: StampedCollection<Line>) => T): T =>
    withCollection(store, LINES, work, board.folder);
  // Reads before it locks, so that an idle wait writes nothing.
  if (!lineToPop(board, key, readLines(board))) return undefined;
  const owner = leaseText(env, store.host);
  return locked((lines) => {
    const found = lineToPop(board, key, lines.readAll());
    if (!found) return undefined;
    const isLeased = leasedAmong(board, found.name);
    const free = entriesOf(LINES.merger.prepare(found.line)).find((entry) => !isLeased(entry));
    if (!free) return undefined;
    // Named as a temporary file, so that `tick` clears one that a kill has left.
    const lease = temporaryFor(pathOf(store, `locks/${leaseName(board, found.name, free)}`));
    writeAtomically(lease, owner, { beforeRename: () => assertLocksOwned(lines.store) });
    const stopRenewing = keepRenewing(lease);
    const settle = (isHandedOver: boolean): void => {
      try {
        const rest = isHandedOver && locked((now) => removeEntry(board, now, found.name, free));
        if (rest) announceChange(board, 'pop', rest);
      } finally {
        stopRenewing();
        orNothing(() => removeIfThere(lease));
      }
    };
    return { entry: free.text, settle };
  });
}

export function leaseWhenThere(board: OpenBoard, key: string, options: WaitOptions): Promise<LeasedEntry | undefined> {
  return waitFor(board.context.store, [board.folder], () => leaseEntry(board, key), options);
}
