import { existsSync, readSync } from 'node:fs';
import { errnoOf, NeedsError } from '../../domain/errors';
import { MINUTE } from '../../domain/time';
import { assertNotStuck, giveUpOn, HUNG_AFTER_MS, hungPeer } from '../../peers/hung';
import type { Local, Peer, PeerState } from '../../peers/peer';
import type { Store } from '../../store/store';
import type { Step } from '../../store/sync/reconcile';
import { childProcess, type Environment } from '../../system/programs/run';
import { scriptPath } from '../../system/programs/self';
import { pause } from '../../system/sleep';

// One sync with a peer that may lie on a mount, in a child process. `apart-main.ts` is that child.

export type Request = { target: string; store: Store } & Partial<Record<'refill' | 'dryRun' | 'waits', boolean>>;

/** A line of the child's output. An empty line only shows life. */
export type Message =
  | { step: Step }
  | { progress: [done: number, total: number] }
  | { waiting: string }
  | { failed: { message: string; hint: string } }
  | { done: PeerState | null };

/** A child that hangs cannot notice that its parent has ended, so a shell waits for that and kills it. */
const TETHER = '"$@" & exec >&-; read -r _; kill -9 $!; wait';

/** Blocks for each line, until the child ends or falls silent. */
function* linesFrom(request: Request, env: Environment): Generator<string> {
  const withoutEnv = JSON.stringify(request, (key, value) => (key === 'env' ? undefined : value));
  const args = ['-c', TETHER, 'needs', process.execPath, scriptPath(), 'sync-apart', withoutEnv];
  const child = childProcess().spawn('/bin/sh', args, { env, detached: true, stdio: ['pipe', 'pipe', 'ignore'] });
  child.on('error', () => {}).unref();
  // Node has no blocking read from a child, and a thread to relay it would cost as much as the sync.
  const { fd } = (child.stdout as unknown as { _handle: { fd: number } })._handle;
  const [chunk, decoder] = [Buffer.allocUnsafe(65_536), new TextDecoder()];
  try {
    // Counted, and not read off a clock, so that a sleep of this machine is not taken for silence.
    for (let silentMs = 0, rest = ''; silentMs < HUNG_AFTER_MS; ) {
      const length = readReady(fd, chunk);
      if (length === 0) return;
      if (length === undefined) {
        const ms = 2 + silentMs / 100;
        pause(ms);
        silentMs += ms;
        continue;
      }
      const lines = (rest + decoder.decode(chunk.subarray(0, length), { stream: true })).split('\n');
      [silentMs, rest] = [0, lines.pop() ?? ''];
      yield* lines.filter(Boolean);
    }
    giveUpOn(env, request.target, child.pid);
    throw hungPeer(request.target);
  } finally {
    for (const pipe of child.stdio) pipe?.destroy();
  }
}

function readReady(descriptor: number, into: Buffer): number | undefined {
  try {
    return readSync(descriptor, into);
  } catch (error) {
    if (errnoOf(error) === 'EAGAIN') return undefined;
    throw error;
  }
}

function syncInChild(target: string, { store, env, refill, onWait, beginMerge }: Local): PeerState | undefined {
  assertNotStuck(env, target);
  const { dryRun, onStep, onProgress } = beginMerge();
  let last: Message | undefined;
  for (const line of linesFrom({ target, store, refill, dryRun, waits: !!onWait }, env)) {
    last = JSON.parse(line) as Message;
    if ('step' in last) onStep(last.step);
    else if ('progress' in last) onProgress?.(...last.progress);
    else if ('waiting' in last) onWait?.(last.waiting);
  }
  if (last && 'done' in last) return last.done ?? undefined;
  if (last && 'failed' in last) throw new NeedsError('fault', last.failed.message, last.failed.hint);
  throw new NeedsError('fault', `The process that synced ${target} ended early.`, 'Nothing is lost. Sync again.');
}

/** When this process last gave up on each peer. `tick` syncs twice, and must not wait twice. */
const hungAt = new Map<string, number>();

/** `here` does the same in this process, for code that has no `needs` beside it to start, as in somebody's own bundle. */
export function syncApart(target: string, local: Local, here: Peer['syncOnce']): PeerState | undefined {
  if (!existsSync(scriptPath())) return here(target, local);
  const hung = hungPeer(target);
  if (performance.now() - (hungAt.get(target) ?? -MINUTE) < MINUTE) throw hung;
  try {
    return syncInChild(target, local);
  } catch (error) {
    if ((error as Error).message === hung.message) hungAt.set(target, performance.now());
    throw error;
  }
}
