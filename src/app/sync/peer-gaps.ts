import { basename, dirname } from 'node:path';
import type { Override } from '../../../schemas/fleet';
import { firstIdOf } from '../../domain/needs/ids';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { type BlindSpot, blindSpot } from '../../domain/sessions/causes';
import { type Fleet, SILENT_AFTER } from '../../domain/sessions/rows';
import { isStop } from '../../domain/sessions/stops';
import { iso, MINUTE, millis } from '../../domain/time';
import { carrierOf, EMPTIED, type PeerState, withoutPassword } from '../../peers/peer';
import { RULINGS } from '../../store/kinds/all';
import type { Unreadable } from '../../store/records/collection';
import { safeName } from '../../system/files/rooted-files';
import { withLocalNetworkMend } from '../../system/network/local-network';
import { isLive, LIVE_FOR_MS, type PeerNote, readPeerNote, writePeerNote } from '../../system/state/notes';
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
  const { state, unreadable = [] } = outcome;
  const failure = outcome.failure && withLocalNetworkMend(outcome.failure);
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
    isWorkedIn: (state ?? known)?.isWorkedIn,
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

/**
 * Whether a peer may be out of reach: it is a machine's own store, and that machine was stopped on purpose. A git remote
 * or a shared folder never is, as a host that we have not heard of may join it.
 */
export function isExcused(
  { store }: Context,
  target: string,
  note: PeerNote | undefined,
  marks: readonly Override[],
): boolean {
  const isOverSsh = carrierOf(target) === 'ssh';
  // A store with no log of events lists every host whose record it has, this one too.
  const writers = note?.writers.filter((writer) => !isOverSsh || writer !== safeName(store.host)) ?? [];
  const stops = writers.map((writer) =>
    marks.find((mark) => isStop(mark) && safeName(mark.host) === writer && !mark.target),
  );
  const [stop] = stops;
  if (!note || !stop || stops.includes(undefined)) return false;
  // A machine that has answered since we marked it is back, even if it runs no `tick`.
  if (isOverSsh) return stop.stamp?.host !== store.host || millis(note.syncedAt) <= millis(stop.stamp.at);
  // A host that signs off leaves its folder to the next.
  return note.isWorkedIn === true && stops.length === 1 && stop.stamp?.host !== stop.host;
}

/** Peers that may have an ask which has not reached us. */
export function peerGaps(context: Context, overrides: readonly Override[]): Gaps {
  const { env, store, config, now } = context;
  const { unreadable, blindSpots }: Gaps = { unreadable: [], blindSpots: [] };
  const add = (gap: Gaps['unreadable'][number]): void =>
    void unreadable.push({ ...gap, problem: withoutPassword(gap.problem) });
  for (const file of config.peers.filter((each) => each !== store.root)) {
    const note = readPeerNote(env, store.root, file);
    const isOff = isExcused(context, file, note, overrides);
    if (isOff || !note?.failure) note?.unreadable.forEach(add);
    if (isOff) continue;
    const peer = `The peer ${file}`;
    if (note?.failure) {
      const cause = note.failure.includes(EMPTIED) ? 'peer-empty' : 'peer-unreachable';
      add({ file, problem: `could not be synced: ${note.failure}`, cause });
    } else if (note?.liveUntil && !isLive(note, now())) {
      const problem = `is out of reach: the link has not heard from it since ${note.syncedAt}.`;
      add({ file, problem, cause: 'peer-unreachable', mend: 'needs link' });
    } else if (!note?.syncedAt) {
      blindSpots.push(blindSpot('peer-never-synced', `${peer} has never been synced.`));
    } else if (!isFresh(now() - millis(note.syncedAt))) {
      blindSpots.push(blindSpot('peer-stale', `${peer} was last synced at ${note.syncedAt}.`));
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
