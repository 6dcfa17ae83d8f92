import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { asNeedsError, orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { showLife } from '../../peers/hung';
import { carrierOf } from '../../peers/peer';
import { ourFolder } from '../../system/files/places';
import { onParentEnd } from '../../system/programs/self';
import { rest } from '../../system/sleep';
import { tryProcessLock } from '../../system/state/folder';
import type { Context, ContextOptions } from '../context/context';
import { STDOUT, writeAll } from '../io/streams';
import { openContext } from '../startup/open-context';
import { Hub } from './hub';
import { keepLive, keepLiveApart, type Tell } from './keep-live';

const LOOK_EVERY_MS = 1000;

function tryLock({ env, store }: Context): (() => void) | undefined {
  const root = orNothing(() => realpathSync(store.root)) ?? store.root;
  return tryProcessLock(join(ourFolder(env, 'STATE'), 'links', fingerprint(root)), env);
}

/** Gives the present context, or the last good one while the config is broken, as it is in the middle of an edit. */
function following(options: ContextOptions, tell: Tell): () => Context {
  let context = openContext(options);
  let told = '';
  return () => {
    try {
      [context, told] = [openContext(options), ''];
    } catch (error) {
      const { message, hint } = asNeedsError(error);
      if (told !== message) tell({ type: 'problem', message, hint });
      told = message;
    }
    return context;
  };
}

/** Keeps the config's peers live, until `stop` is aborted or the config names another store or host. */
async function keepPeersLive(
  options: ContextOptions,
  first: Context,
  current: () => Context,
  stop: AbortSignal,
  tell: Tell,
): Promise<void> {
  const hub = new Hub(first);
  const running = new Map<string, { controller: AbortController; ended: Promise<void>; isApart: boolean }>();
  const drop = async (target: string): Promise<void> => {
    running.get(target)?.controller.abort();
    await running.get(target)?.ended;
    running.delete(target);
  };
  let hadPeers = true;
  for (let context = first; !stop.aborted && context.store.writer === first.store.writer; context = current()) {
    hub.context = context;
    const targets = new Set(context.config.peers.filter((target) => target !== context.store.root));
    for (const peer of [...running.keys()].filter((target) => !targets.has(target))) {
      await drop(peer);
      tell({ type: 'removed', peer });
    }
    for (const target of targets) {
      // A folder may hang. A long merge with a git remote matters only where there is another peer to delay.
      const isApart = carrierOf(target) === 'directory' || (targets.size > 1 && carrierOf(target) === 'git');
      if (running.get(target)?.isApart === isApart) continue;
      await drop(target);
      const controller = new AbortController();
      const { signal } = controller;
      const ended = isApart ? keepLiveApart(options, hub, target, signal, tell) : keepLive(hub, target, signal, tell);
      running.set(target, { controller, ended, isApart });
    }
    if (hadPeers && targets.size === 0) tell({ type: 'no-peers' });
    hadPeers = targets.size > 0;
    await rest(LOOK_EVERY_MS, stop);
  }
  await Promise.all([...running.keys()].map(drop));
  hub.close();
}

/** Keeps every peer in step until `stop` is aborted. While another link runs for the store, it waits to take over. */
async function runLink(options: ContextOptions, stop: AbortSignal, tell: Tell): Promise<void> {
  const current = following(options, tell);
  let isWaiting = false;
  while (!stop.aborted) {
    const context = current();
    const release = tryLock(context);
    if (!release && !isWaiting) tell({ type: 'waiting' });
    isWaiting = !release;
    await (release ? keepPeersLive(options, context, current, stop, tell).finally(release) : rest(LOOK_EVERY_MS, stop));
  }
}

/** The part of a link that `keepLiveApart` starts. That link owns the lock, and tells of a broken config. */
async function runOnePeer(options: ContextOptions, target: string, stop: AbortSignal, tell: Tell): Promise<void> {
  showLife(() => writeAll(STDOUT, '\n'));
  const hub = new Hub(openContext(options));
  const timer = setInterval(() => {
    const context = orNothing(() => openContext(options));
    if (context?.store.writer === hub.context.store.writer) hub.context = context;
  }, LOOK_EVERY_MS);
  await keepLive(hub, target, stop, tell).finally(() => clearInterval(timer));
  hub.close();
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface LinkMode {
  /** Stop with the parent process. */
  tethered?: boolean;
  /** Keep just this peer live, for the link that is the parent process. */
  only?: string;
}

/** Runs the link as this process's whole job. A signal stops it between two merges, and a second one kills it. */
export async function linkUntilStopped(
  options: ContextOptions,
  { tethered, only }: LinkMode,
  tell: Tell,
): Promise<void> {
  const controller = new AbortController();
  const stop = (): void => {
    for (const signal of SIGNALS) process.off(signal, stop);
    controller.abort();
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  if (tethered) onParentEnd(stop);
  // The link was killed, so its peer must not be noted as left on purpose.
  if (only) onParentEnd(() => process.exit(1));
  await (only ? runOnePeer(options, only, controller.signal, tell) : runLink(options, controller.signal, tell));
}
