import { once } from 'node:events';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { asNeedsError, messageOf, NeedsError, orNothing } from '../../domain/errors';
import { SECOND } from '../../domain/time';
import { assertNotStuck, giveUpOn, HUNG_AFTER_MS, hungPeer } from '../../peers/hung';
import { carrierOf, type Link } from '../../peers/peer';
import { distinct, type Unreadable } from '../../store/records/collection';
import { spawnTethered } from '../../system/programs/self';
import { rest } from '../../system/sleep';
import type { ContextOptions } from '../context/context';
import { noteLinkStopped, notePeer, type Outcome } from '../sync/peer-gaps';
import { CARRIERS } from '../sync/sync';
import type { Hub } from './hub';

/** A change in the link's state. A state that lasts is reported once. */
export type LinkEvent =
  | { type: 'live' | 'removed'; peer: string }
  | { type: 'lost'; peer: string; message: string; hint: string }
  /** Another link runs for the store. */
  | { type: 'waiting' }
  | { type: 'no-peers' }
  /** The config cannot be read, and the last good one stays in force. */
  | { type: 'problem'; message: string; hint: string };

export type Tell = (event: LinkEvent) => void;

/** The pause before another try doubles. A host that refuses our key must not take us for an attack. */
const PAUSE_MS = { first: SECOND, longest: 20 * SECOND };
/** A busy carrier is in step after every change, and the note need not be written that often. */
const NOTE_EVERY_MS = SECOND;

/** One connection, from its start until the peer is lost or `stop` is aborted. */
async function connect(hub: Hub, target: string, stop: AbortSignal, onInStep: (outcome: Outcome) => void) {
  const { store, env } = hub.context;
  const attempt = new AbortController();
  const signal = AbortSignal.any([stop, attempt.signal]);
  let lastMerge: Unreadable[] = [];
  const link: Link = {
    store,
    env,
    signal,
    beginMerge: () => {
      lastMerge = [];
      return hub.beginMerge(target, lastMerge);
    },
    onChange: (listener) => hub.onChange(listener, signal),
    inStep: (state) => {
      if (!signal.aborted) onInStep({ state, unreadable: distinct(state.unreadable ?? lastMerge), isLive: true });
    },
  };
  await CARRIERS[carrierOf(target)].stayLive(target, link).finally(() => attempt.abort());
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
      notePeer(hub.context, target, { failure: message, isLive: false });
      if (told !== message) tell({ type: 'lost', peer: target, message, hint });
      [told, noted] = [message, { text: '', at: 0 }];
      await rest(pauseMs, stop);
      pauseMs = Math.min(2 * pauseMs, PAUSE_MS.longest);
    }
  }
  noteLinkStopped(hub.context, target);
}

/** A process that hangs on a mount never gets to its handler of signals. */
const KILL_AFTER_MS = 5 * SECOND;
const RESTART_AFTER_MS = 5 * SECOND;

/** Runs the process for one peer until `stop` is aborted. It throws where that ends by itself, or falls silent. */
async function run({ env, cwd, dir }: ContextOptions, target: string, stop: AbortSignal, tell: Tell): Promise<void> {
  assertNotStuck(env, target);
  const args = ['link', '--json', `--only=${target}`, ...(dir ? [`--dir=${dir}`] : [])];
  const child = spawnTethered(args, env, cwd, 'pipe');
  // Counted by the timer and not by the clock, so that a long merge here is not taken for its silence.
  let silentMs = 0;
  createInterface(child.stdout as Socket).on('line', (line) => {
    silentMs = 0;
    const event = orNothing(() => JSON.parse(line));
    if (event?.type) tell(event);
  });
  let cause: string | undefined;
  const ended = once(child, 'close')
    .then(([status, signal]) => signal ?? `status ${status}`, messageOf)
    .then((how) => (cause = how));
  for (; !cause && !stop.aborted && silentMs < HUNG_AFTER_MS; silentMs += SECOND) await rest(SECOND, stop);
  if (stop.aborted && child.kill('SIGTERM')) await Promise.race([ended, sleep(KILL_AFTER_MS, '', { ref: false })]);
  if (!cause) giveUpOn(env, target, child.pid);
  for (const pipe of child.stdio) pipe?.destroy();
  child.unref();
  if (stop.aborted) return;
  if (!cause) throw hungPeer(target);
  throw new NeedsError('fault', `The process that held it has ended (${cause}).`, 'Nothing is lost.');
}

/**
 * As `keepLive`, but in a process of its own, where a mount that hangs or a long merge delays no other peer. What it
 * writes to our store reaches the others as any change does.
 */
export async function keepLiveApart(
  options: ContextOptions,
  hub: Hub,
  target: string,
  stop: AbortSignal,
  tell: Tell,
): Promise<void> {
  let told: string | undefined;
  const tellOnce: Tell = (event) => {
    const text = JSON.stringify(event);
    if (text !== told) tell(event);
    told = text;
  };
  while (!stop.aborted) {
    await run(options, target, stop, tellOnce).catch((error) => {
      const { message, hint } = asNeedsError(error);
      notePeer(hub.context, target, { failure: message, isLive: false });
      tellOnce({ type: 'lost', peer: target, message, hint });
    });
    await rest(RESTART_AFTER_MS, stop);
  }
}
