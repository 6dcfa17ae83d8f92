import { asNeedsError } from '../../domain/errors';
import { SECOND } from '../../domain/time';
import type { Link, PeerState } from '../../peers/peer';
import { peerAt } from '../../peers/registry';
import { distinct, type Unreadable } from '../../store/records/collection';
import { rest } from '../../system/sleep';
import { noteLinkStopped, notePeer, type Outcome } from '../sync/peer-gaps';
import type { Tell } from './events';
import type { Hub } from './hub';

/** The pause before another try doubles. A host that refuses our key must not take us for an attack. */
const PAUSE_MS = { first: SECOND, longest: 20 * SECOND };
/** A busy carrier is in step after every change, and the note need not be written that often. */
const NOTE_EVERY_MS = SECOND;

/** One connection, from its start until the peer is lost or `stop` is aborted. */
async function connect(hub: Hub, target: string, stop: AbortSignal, onInStep: (outcome: Outcome) => void) {
  const { store, env } = hub.context;
  const attempt = new AbortController();
  const end = (): void => attempt.abort();
  let failure: unknown;
  let lastMerge: Unreadable[] = [];
  const link: Link = {
    store,
    env,
    signal: attempt.signal,
    merge: (work) => {
      lastMerge = [];
      return hub.merge(target, work, lastMerge);
    },
    onChange: (listener) =>
      hub.onChange((files) => {
        try {
          if (!attempt.signal.aborted) listener(files);
        } catch (error) {
          // One peer's failure is its own, and its next connection finds the change again.
          failure = error;
          end();
        }
      }),
    inStep: (state: PeerState) => {
      const unreadable = distinct(state.unreadable ?? lastMerge).map((each) => ({
        ...each,
        file: `${target}/${each.file}`,
      }));
      if (!attempt.signal.aborted) onInStep({ state, unreadable, isLive: true });
    },
  };
  stop.addEventListener('abort', end);
  try {
    await peerAt(target).stayLive(link);
  } finally {
    stop.removeEventListener('abort', end);
    end();
  }
  if (!stop.aborted) throw failure ?? new Error('The connection ended.');
}

/** Keeps one peer in step until `stop` is aborted, and connects again whenever it is lost. */
export async function keepLive(hub: Hub, target: string, stop: AbortSignal, tell: Tell): Promise<void> {
  let pauseMs = PAUSE_MS.first;
  let told: string | undefined;
  let noted = { text: '', at: 0 };
  const onInStep = (outcome: Outcome): void => {
    const text = JSON.stringify(outcome);
    if (text === noted.text && Math.abs(Date.now() - noted.at) < NOTE_EVERY_MS) return;
    notePeer(hub.context, target, outcome);
    if (told !== 'live') tell({ type: 'live', peer: target });
    [told, noted, pauseMs] = ['live', { text, at: Date.now() }, PAUSE_MS.first];
  };
  while (!stop.aborted) {
    try {
      await connect(hub, target, stop, onInStep);
    } catch (error) {
      if (stop.aborted) break;
      const { message, hint } = asNeedsError(error);
      notePeer(hub.context, target, { failure: message, unreadable: [], isLive: false });
      if (told !== message) tell({ type: 'lost', peer: target, message, hint });
      [told, noted] = [message, { text: '', at: 0 }];
      await rest(pauseMs, stop);
      pauseMs = Math.min(2 * pauseMs, PAUSE_MS.longest);
    }
  }
  noteLinkStopped(hub.context, target);
}
