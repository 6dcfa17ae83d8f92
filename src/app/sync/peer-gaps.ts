import { basename, dirname } from 'node:path';
import type { Override } from '../../../schemas/fleet';
import { firstIdOf } from '../../domain/needs/ids';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { isStopped } from '../../domain/sessions/mark';
import { type BlindSpot, type Fleet, SILENT_AFTER } from '../../domain/sessions/rows';
import { iso, MINUTE, millis } from '../../domain/time';
import { EMPTIED, type PeerState } from '../../peers/peer';
import { RULINGS } from '../../store/kinds/all';
import type { Unreadable } from '../../store/records/collection';
import { safeName } from '../../system/files/rooted-files';
import { isLive, LIVE_FOR_MS, readPeerNote, writePeerNote } from '../../system/state/notes';
import type { Context } from '../context/context';

/** The files of other stores that a sync could not read, by their whole paths. */
export function unreadableAtPeers(
  { store }: Context,
  { unreadable }: { unreadable: (Unreadable & { dir: string })[] },
): Unreadable[] {
  const theirs = unreadable.filter(({ dir }) => dir !== store.root);
  return theirs.map(({ dir, file, problem }) => ({ file: `${dir}/${file}`, problem }));
}

/** How a sync with one peer ended. */
export interface Outcome {
  state?: PeerState | undefined;
  failure?: string | undefined;
  /** By their paths in the peer's store. */
  unreadable?: Unreadable[];
  /** Whether a link keeps the peer in step. Absent after a single sync. */
  isLive?: boolean;
  /** When the sync began. */
  startedAt?: number;
}

export function notePeer({ env, store, now }: Context, target: string, outcome: Outcome): void {
  const { state, failure, unreadable = [] } = outcome;
  const known = readPeerNote(env, store.root, target);
  const at = iso(now());
  const stillLive = outcome.isLive === undefined && isLive(known, now()) ? known?.liveUntil : undefined;
  if (known && failure && stillLive) {
    // Cron may lack the ssh agent that the link has. If the peer is really lost, `liveUntil` passes by itself.
    writePeerNote(env, store.root, target, { ...known, lastFailure: { at, cause: failure } });
    return;
  }
  writePeerNote(env, store.root, target, {
    writers: state?.writers ?? known?.writers ?? [],
    failure: failure ?? null,
    lastFailure: failure ? { at, cause: failure } : known?.lastFailure,
    liveUntil: outcome.isLive ? iso(now() + LIVE_FOR_MS) : stillLive,
    unreadable: unreadable.map(({ file, problem }) => ({ file: `${target}/${file}`, problem })),
    syncedAt: failure ? known?.syncedAt : at,
    sentUpTo: failure || state?.isBehind ? known?.sentUpTo : iso(outcome.startedAt ?? now()),
    // A link passes a change on at once, so it may have done so just before it was lost.
    reachedUntil: !failure || known?.liveUntil ? at : (known?.reachedUntil ?? known?.syncedAt),
    heldStore: known?.heldStore === true || state?.hasRecords === true,
  });
}

/** A link that stops on purpose has not lost its peer. Where the peer was lost already, the note stays. */
export function noteLinkStopped({ env, store, now }: Context, target: string): void {
  const known = readPeerNote(env, store.root, target);
  if (known && isLive(known, now()))
    writePeerNote(env, store.root, target, { ...known, liveUntil: undefined, reachedUntil: iso(now()) });
}

interface Gaps {
  unreadable: Fleet['unreadable'];
  blindSpots: BlindSpot[];
}

const isFresh = (age: number): boolean => age <= SILENT_AFTER && age > -MINUTE;

/** Peers that may have an ask which has not reached us. One whose hosts were all stopped on purpose does not count. */
export function peerGaps({ env, store, config, now }: Context, overrides: readonly Override[]): Gaps {
  const isSwitchedOff = (writer: string): boolean =>
    overrides.some(({ host }) => safeName(host) === writer && isStopped(overrides, { host }));
  const { unreadable, blindSpots }: Gaps = { unreadable: [], blindSpots: [] };
  const mend = 'needs sync';
  for (const dir of config.peers.filter((each) => each !== store.root)) {
    const note = readPeerNote(env, store.root, dir);
    const isOff = note?.writers.length && note.writers.every(isSwitchedOff);
    if (isOff || !note?.failure) for (const each of note?.unreadable ?? []) unreadable.push(each);
    if (isOff) continue;
    if (note?.failure) {
      const cause = note.failure.includes(EMPTIED) ? 'peer-empty' : 'peer-unreachable';
      unreadable.push({ file: dir, problem: `could not be synced: ${note.failure}`, cause, mend });
    } else if (note?.liveUntil && !isLive(note, now())) {
      const problem = `is out of reach: the link has not heard from it since ${note.syncedAt}.`;
      unreadable.push({ file: dir, problem, cause: 'peer-unreachable', mend: 'needs link' });
    } else if (!note?.syncedAt) {
      blindSpots.push({ cause: 'peer-never-synced', message: `The peer ${dir} has never been synced.`, mend });
    } else if (!isFresh(now() - millis(note.syncedAt))) {
      blindSpots.push({ cause: 'peer-stale', message: `The peer ${dir} was last synced at ${note.syncedAt}.`, mend });
    }
  }
  return { unreadable, blindSpots };
}

/** The need, with any ruling of it that the last sync could not read at a peer. */
export function withUnreadAtPeers({ env, store, config }: Context, found: NeedWithRulings): NeedWithRulings {
  const noted = config.peers.flatMap((dir) => readPeerNote(env, store.root, dir)?.unreadable ?? []);
  const isOurs = (file: string): boolean =>
    basename(dirname(file)) === RULINGS.folder &&
    basename(file).includes(firstIdOf(found.need)) &&
    ![...found.rulings, ...(found.remarks ?? [])].some(({ id }) => file.includes(id));
  const theirs = noted.map(({ file }) => file).filter(isOurs);
  return theirs.length === 0 ? found : { ...found, unreadableRulings: [...found.unreadableRulings, ...theirs] };
}
