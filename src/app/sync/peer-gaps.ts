import { basename, dirname } from 'node:path';
import type { Override } from '../../../schemas/fleet';
import { orNothing } from '../../domain/errors';
import { firstIdOf } from '../../domain/needs/ids';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { isStopped } from '../../domain/sessions/mark';
import { listFolder } from '../../store/files/read';
import { SAFE_NAME, safeName } from '../../store/files/safe-name';
import { RULINGS } from '../../store/kinds/needs';
import type { Unreadable } from '../../store/records/collection';
import { readPeerNote, writePeerNote } from '../../system/peer-notes';
import type { Context } from '../context/context';
import type { SyncReport } from './report';

/** The files of other stores that a sync could not read, by their whole paths. */
export function unreadableAtPeers({ store }: Context, { unreadable }: SyncReport): Unreadable[] {
  const theirs = unreadable.filter(({ dir }) => dir !== store.root);
  return theirs.map(({ dir, file, problem }) => ({ file: `${dir}/${file}`, problem }));
}

export function notePeerGaps(context: Context, report: SyncReport): void {
  const { env, store, config } = context;
  const atPeers = unreadableAtPeers(context, report);
  for (const { dir, error } of report.peers.filter(({ dir }) => dir !== store.root && config.peers.includes(dir))) {
    const listed = error ? undefined : orNothing(() => listFolder({ ...store, root: dir }, 'events'));
    const writers = listed?.filter((name) => SAFE_NAME.test(name)) ?? readPeerNote(env, store.root, dir)?.writers ?? [];
    const unreadable = atPeers.filter(({ file }) => file.startsWith(`${dir}/`));
    writePeerNote(env, store.root, dir, { writers, failure: error?.message ?? null, unreadable });
  }
}

/** Peers that may hold an ask which has not reached us. One whose hosts were all stopped on purpose does not count. */
export function peerGaps({ env, store, config }: Context, overrides: readonly Override[]): Unreadable[] {
  const isSwitchedOff = (writer: string): boolean =>
    overrides.some(({ host }) => safeName(host) === writer && isStopped(overrides, { host }));
  return config.peers.flatMap((dir) => {
    const note = readPeerNote(env, store.root, dir);
    if (!note?.failure) return note?.unreadable ?? [];
    if (note.writers.length > 0 && note.writers.every(isSwitchedOff)) return [];
    return [{ file: dir, problem: `could not be synced: ${note.failure}` }];
  });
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
