import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { orNothing } from '../../domain/errors';
import { SECOND } from '../../domain/time';
import { spawnTethered } from '../../system/programs/self';
import { rest } from '../../system/sleep';
import type { ContextOptions } from '../context/context';
import { notePeer } from '../sync/peer-gaps';
import type { Tell } from './events';
import type { Hub } from './hub';

/** A process that hangs on a mount never gets to its handler of signals. */
const KILL_AFTER_MS = 5 * SECOND;
const RESTART_AFTER_MS = 5 * SECOND;

/** Runs the process for one peer, and gives how it ended. */
function run({ env, cwd, dir }: ContextOptions, target: string, stop: AbortSignal, tell: Tell): Promise<string> {
  const args = ['link', '--json', `--only=${target}`, ...(dir ? [`--dir=${dir}`] : [])];
  const child = spawnTethered(args, env, cwd, 'pipe');
  createInterface(child.stdout as Socket).on('line', (line) => {
    const event = orNothing(() => JSON.parse(line));
    if (event?.type) tell(event);
  });
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    const end = (cause: string): void => {
      clearTimeout(timer);
      stop.removeEventListener('abort', askToStop);
      // Some mounts hold even a killed process, so nothing here waits for it.
      child.kill('SIGKILL');
      for (const pipe of child.stdio) pipe?.destroy();
      child.unref();
      resolve(cause);
    };
    const askToStop = (): void => {
      child.kill('SIGTERM');
      timer = setTimeout(end, KILL_AFTER_MS, 'it hung');
    };
    stop.addEventListener('abort', askToStop);
    child.on('error', ({ message }) => end(message));
    child.on('close', (status, signal) => end(signal ?? `status ${status}`));
  });
}

/**
 * As `keepLive`, but in a process of its own, where a mount that hangs or a long merge holds up no other peer. What it
 * writes to our store reaches the others as any change does.
 */
export async function keepLiveApart(
  options: ContextOptions,
  hub: Hub,
  target: string,
  stop: AbortSignal,
  tell: Tell,
): Promise<void> {
  while (!stop.aborted) {
    const message = `The process that held it has ended (${await run(options, target, stop, tell)}).`;
    if (stop.aborted) return;
    notePeer(hub.context, target, { failure: message, unreadable: [], isLive: false });
    tell({ type: 'lost', peer: target, message, hint: 'Nothing is lost.' });
    await rest(RESTART_AFTER_MS, stop);
  }
}
