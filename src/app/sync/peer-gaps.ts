import { basename, dirname } from 'node:path';
import type { Override } from '../../../schemas/fleet';
import { orNothing } from '../../domain/errors';
import { firstIdOf } from '../../domain/needs/ids';
import type { NeedWithRulings } from '../../domain/rulings/state';
import type { BlindSpot, Fleet } from '../../domain/sessions/fleet';
import { isStopped } from '../../domain/sessions/mark';
import { SILENT_AFTER } from '../../domain/sessions/rows';
import { iso, MINUTE, millis } from '../../domain/time';
import { listFolder } from '../../store/files/read';
import { SAFE_NAME, safeName } from '../../store/files/safe-name';
import { HOSTS } from '../../store/kinds/fleet';
import { RULINGS } from '../../store/kinds/needs';
import { Collection, type Unreadable } from '../../store/records/collection';
import type { Store } from '../../store/store';
import { type PeerNote, readPeerNote, writePeerNote } from '../../system/peer-notes';
import type { Context } from '../context/context';
import { EMPTIED, holdsRecords } from './peers';
import type { SyncReport } from './report';

/** The files of other stores that a sync could not read, by their whole paths. */
export function unreadableAtPeers({ store }: Context, { unreadable }: SyncReport): Unreadable[] {
  const theirs = unreadable.filter(({ dir }) => dir !== store.root);
  return theirs.map(({ dir, file, problem }) => ({ file: `${dir}/${file}`, problem }));
}

/** The hosts that work in a peer's own folder. For a folder that only passes records on, those whose records it has. */
function hostsAt(peer: Store): string[] {
  const writers = listFolder(peer, 'events').filter((name) => SAFE_NAME.test(name));
  if (writers.length > 0) return writers;
  return new Collection(peer, HOSTS).records().flatMap(({ host }) => (host === peer.host ? [] : safeName(host)));
}

export function notePeerGaps(context: Context, report: SyncReport): void {
  const { env, store } = context;
  const atPeers = unreadableAtPeers(context, report);
  for (const { dir, error } of report.peers.filter(({ dir }) => dir !== store.root)) {
    const known = readPeerNote(env, store.root, dir);
    writePeerNote(env, store.root, dir, {
      writers: (error ? undefined : orNothing(() => hostsAt({ ...store, root: dir }))) ?? known?.writers ?? [],
      failure: error?.message ?? null,
      unreadable: atPeers.filter(({ file }) => file.startsWith(`${dir}/`)),
      syncedAt: error ? known?.syncedAt : iso(context.now()),
      heldStore: known?.heldStore === true || (!error && holdsRecords(dir)),
    });
  }
}

interface Gaps {
  unreadable: Fleet['unreadable'];
  blindSpots: BlindSpot[];
}

function gapsOf({ now }: Context, dir: string, note: PeerNote | undefined): Partial<Gaps> {
  const mend = 'needs sync';
  const spot = (cause: BlindSpot['cause'], what: string): BlindSpot[] => [
    { cause, message: `The peer ${dir} ${what}`, mend },
  ];
  if (note?.failure) {
    const isEmpty = note.failure.includes(EMPTIED);
    const cause = isEmpty ? 'peer-empty' : 'peer-unreachable';
    return { unreadable: [{ file: dir, problem: `could not be synced: ${note.failure}`, cause, mend }] };
  }
  if (!note?.syncedAt) return { ...note, blindSpots: spot('peer-never-synced', 'has never been synced.') };
  const age = now() - millis(note.syncedAt);
  const isFresh = age <= SILENT_AFTER && age > -MINUTE;
  return { ...note, blindSpots: isFresh ? [] : spot('peer-stale', `was last synced at ${note.syncedAt}.`) };
}

/** Peers that may hold an ask which has not reached us. One whose hosts were all stopped on purpose does not count. */
export function peerGaps(context: Context, overrides: readonly Override[]): Gaps {
  const { env, store, config } = context;
  const isSwitchedOff = (writer: string): boolean =>
    overrides.some(({ host }) => safeName(host) === writer && isStopped(overrides, { host }));
  const gaps = config.peers
    .filter((dir) => dir !== store.root)
    .map((dir): Partial<Gaps> => {
      const note = readPeerNote(env, store.root, dir);
      return note?.writers.length && note.writers.every(isSwitchedOff)
        ? { unreadable: note.unreadable }
        : gapsOf(context, dir, note);
    });
  return {
    unreadable: gaps.flatMap(({ unreadable = [] }) => unreadable),
    blindSpots: gaps.flatMap(({ blindSpots = [] }) => blindSpots),
  };
}

/** The need, with any ruling of it that the last sync could not read at a peer. */
export function withUnreadAtPeers({ env, store, config }: Context, found: NeedWithRulings): NeedWithRulings {
  const noted = config.peers.flatMap((dir) => readPeerNote(env, store.root, dir)?.unreadable ?? []);
  const isOurs = (file: string): boolean =>
    basename(dirname(file)) === RULINGS.folder &&
    basename(file).includes(firstIdOf(found.need)) &&
    !found.rulings.some(({ id }) => file.includes(id));
  const theirs = noted.map(({ file }) => file).filter(isOurs);
  return theirs.length === 0 ? found : { ...found, unreadableRulings: [...found.unreadableRulings, ...theirs] };
}
