// A pop has three steps: it leases an entry, hands it over, and only then removes it. No lock is held in between, so a slow
// reader holds up nobody. Other pops pass over a leased entry, and a killed pop's lease lapses with the entry in its place.
import type { Line, Pop } from '../../../schemas/board';
import {
  assertMayPop,
  assertMayWrite,
  checkedName,
  type Entry,
  entriesOf,
  type LiveLine,
} from '../../domain/board/line';
import { orNothing } from '../../domain/errors';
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

/** Equal lines of one `put` have one name, and any of them may stand for another. */
function leaseName(board: OpenBoard, lineName: string, { text, from }: Entry): string {
  return `pop-${fingerprint([board.name, lineName, from.at, from.writer, from.revision, text])}`;
}

/** Nothing where the line has no entry. */
function lineToPop(board: OpenBoard, key: string, lines: Lines): LiveLine | undefined {
  const found = findLine(lines, checkedName(key, 'key'));
  if (!found) return undefined;
  assertMayWrite(found.line, board.side);
  assertMayPop(found.line, board.context.store.host);
  return entriesOf(found.line).next().done ? undefined : found;
}

/** The first entry that no other pop is handing over. */
function freeEntry(board: OpenBoard, found: LiveLine): { name: string; text: string } | undefined {
  const { store, env } = board.context;
  const leases = listFolder(store, 'locks').filter(
    (file) => file.startsWith('.pop-') && !hasLeaseLapsed(pathOf(store, `locks/${file}`), env, store.host),
  );
  for (const entry of entriesOf(found.line)) {
    const name = leaseName(board, found.name, entry);
    const at = leases.findIndex((file) => file.startsWith(`.${name}.`));
    if (at < 0) return { name, text: entry.text };
    leases.splice(at, 1);
  }
  return undefined;
}

function recordPop({ context, name: board, side }: OpenBoard, key: string, entry: string, id: unknown[]): void {
  const { store, caller } = context;
  const pop = { board, key, entry: entry.slice(0, MOST_TEXT_IN_POP), host: store.host, sessionId: caller.sessionId };
  const signer = { by: side, now: context.now(), startsOver: true };
  withCollection(store, POPS, (pops) => update<Pop>(pops, fingerprint([board, ...id]), signer, () => pop));
}

/** It gives nothing where another write has taken the entry away meanwhile. */
function removeEntry(
  board: OpenBoard,
  lines: StampedCollection<Line>,
  lineName: string,
  name: string,
): Line | undefined {
  let rest: Line | undefined;
  update(lines, lineName, { by: board.side, now: board.context.now() }, (line) => {
    for (const entry of line ? entriesOf(line) : []) {
      if (leaseName(board, lineName, entry) !== name) continue;
      const popped = entry.popped();
      recordPop(board, popped.rest.key, entry.text, [lineName, ...popped.id]);
      rest = { ...popped.rest, by: board.side };
      break;
    }
    return rest;
  });
  return rest;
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
    const free = found && freeEntry(board, found);
    if (!free) return undefined;
    // Named as a temporary file, so that `tick` clears one that a kill has left.
    const lease = temporaryFor(pathOf(store, `locks/${free.name}`));
    writeAtomically(lease, owner, { beforeRename: () => assertLocksOwned(lines.store) });
    const stopRenewing = keepRenewing(lease);
    const release = (): void => orNothing(() => removeIfThere(lease));
    const remove = (now: StampedCollection<Line>): Line | undefined => {
      const rest = removeEntry(board, now, found.name, free.name);
      // Under the lock, or the next pop would count this lease against an equal entry.
      release();
      return rest;
    };
    const settle = (isHandedOver: boolean): void => {
      try {
        const rest = isHandedOver && locked(remove);
        if (rest) announceChange(board, 'pop', rest);
      } finally {
        stopRenewing();
        release();
      }
    };
    return { entry: free.text, settle };
  });
}

export function leaseWhenThere(board: OpenBoard, key: string, options: WaitOptions): Promise<LeasedEntry | undefined> {
  return waitFor(board.context.store, [board.folder], () => leaseEntry(board, key), options);
}
