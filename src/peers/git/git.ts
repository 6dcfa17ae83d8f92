import { join } from 'node:path';
import { NeedsError } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { shellWord } from '../../domain/text/shell-words';
import { SECOND } from '../../domain/time';
import { DIALOGS } from '../../store/kinds/dialogs';
import { NEEDS, RULINGS } from '../../store/kinds/needs';
import { SIGNED } from '../../store/kinds/trust';
import { assertUsable, storeAt } from '../../store/store';
import { readPeerNote } from '../../system/peer-notes';
import { expandPath, homeOf, ourFolder } from '../../system/places';
import { rest } from '../../system/rest';
import { EMPTIED, stateOfFolder } from '../directory';
import type { Link, Local, Peer, PeerState } from '../peer';
import { blockOn, waitOn } from './commands';
import { type Clone, exchange, remoteTip } from './exchange';

/** The remote is asked this often, and a change that is not pressing waits this long to be pushed. */
const POLL_MS = 5 * SECOND;
const PRESSING_MS = SECOND / 2;

/** An ask or an answer, for which somebody waits. */
function isPressing(file: string): boolean {
  return [NEEDS, RULINGS, DIALOGS, SIGNED].some(({ folder }) => file.startsWith(`${folder}/`));
}

/** A branch of a git remote, by way of a private clone in the cache. */
export function gitPeer(target: string): Peer {
  const named = target.slice('git+'.length);

  const cloneFor = ({ store, env }: Pick<Local, 'store' | 'env'>): Clone => ({
    url: /^[~.]/.test(named) ? expandPath(named, homeOf(env), env) : named,
    folder: join(store.cache, 'git', fingerprint(target)),
    env,
    host: store.host,
  });

  const mergeWithClone = (local: Local, isEmpty: boolean): PeerState => {
    const { store, env } = local;
    if (isEmpty && !local.refill && readPeerNote(env, store.root, target)?.heldStore) {
      const hint = `If its branch was removed on purpose, run \`needs sync --refill ${shellWord(target)}\`.`;
      throw new NeedsError('fault', `The peer ${target} ${EMPTIED}.`, hint);
    }
    const copy = storeAt(cloneFor(local).folder, store.host, ourFolder(env, 'CACHE'), true);
    assertUsable(copy);
    local.mergeWith(copy);
    return stateOfFolder(copy);
  };

  const syncOnce = (local: Local): PeerState | undefined => {
    const clone = cloneFor(local);
    let state: PeerState | undefined;
    const merge = (isEmpty: boolean): void => {
      state = mergeWithClone(local, isEmpty);
    };
    blockOn(clone, exchange(clone, merge, local.options.dryRun));
    return state;
  };

  const stayLive = async (link: Link): Promise<void> => {
    const clone = cloneFor(link);
    const { signal } = link;
    let [tip, hasChanged, mustHurry] = ['', true, false];
    let state: PeerState | undefined;
    const merge = (isEmpty: boolean): void => {
      [hasChanged, mustHurry] = [false, false];
      state = link.merge((local) => mergeWithClone(local, isEmpty));
    };
    const stopWatching = link.onChange((files) => {
      hasChanged = true;
      mustHurry ||= files.some(isPressing);
    });
    try {
      while (!signal.aborted) {
        if (hasChanged || tip !== (await waitOn(clone, remoteTip(clone), signal)))
          tip = await waitOn(clone, exchange(clone, merge), signal);
        if (state) link.inStep(state);
        const pollAt = performance.now() + POLL_MS;
        do await rest(PRESSING_MS, signal);
        while (!mustHurry && !signal.aborted && performance.now() < pollAt);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      stopWatching();
    }
  };

  return { syncOnce, stayLive };
}
