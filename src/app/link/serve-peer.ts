import { on } from 'node:events';
import { existsSync } from 'node:fs';
import { asNeedsError, NeedsError, orNothing } from '../../domain/errors';
import { MINUTE } from '../../domain/time';
import { encodeFrame, GREETING } from '../../peers/ssh/frames';
import { Server } from '../../peers/ssh/server';
import type { Context, ContextOptions } from '../context/context';
import { isTerminal, STDIN, STDOUT, writeAll } from '../io/streams';
import { Hub } from './hub';

/** sshd may take hours to notice that a laptop has gone to sleep. A live peer is heard every few seconds. */
const GIVE_UP_MS = 2 * MINUTE;
const MOST_MESSAGE = 1000;

const write = (bytes: Buffer): void => writeAll(STDOUT, bytes);

async function serve(hub: Hub): Promise<void> {
  const { store, env } = hub.context;
  const served = { store, env, beginMerge: () => hub.beginMerge('ssh'), onChange: hub.onChange.bind(hub) };
  const { stdin } = process;
  const server = new Server(served, write, (error) => stdin.destroy(asNeedsError(error)));
  const silence = setTimeout(() => stdin.destroy(), GIVE_UP_MS);
  try {
    for await (const [chunk] of on(stdin, 'data', { close: ['end', 'close'] })) {
      server.receive(chunk);
      silence.refresh();
    }
  } finally {
    clearTimeout(silence);
    stdin.destroy();
    hub.close();
  }
}

/** A mistyped path would become an empty store, and look calm while agents ask in the real one. */
function assertFolder({ store }: Context): void {
  if (existsSync(store.root)) return;
  const hint = 'Leave the path out for the store that `needs` uses there. For a new store, make the folder first.';
  throw new NeedsError('fault', `There is no folder ${store.root}.`, hint);
}

/** Serves one store on stdio until the other end leaves. A failure goes to that end, and gives false. */
export async function servePeer(open: () => Context, { dir }: Pick<ContextOptions, 'dir'>): Promise<boolean> {
  if (isTerminal(STDIN)) {
    const hint = 'Run `needs peer add` on the other machine, with the name of this one.';
    throw new NeedsError('usage', '`serve-peer` talks to another `needs`, and not to a terminal.', hint);
  }
  write(GREETING);
  try {
    const hub = new Hub(open());
    if (dir) assertFolder(hub.context);
    await serve(hub);
    return true;
  } catch (error) {
    const { message, hint } = asNeedsError(error);
    const failed = { message: message.slice(0, MOST_MESSAGE), hint: hint.slice(0, MOST_MESSAGE) };
    orNothing(() => write(encodeFrame({ type: 'failed', ...failed })));
    return false;
  }
}
