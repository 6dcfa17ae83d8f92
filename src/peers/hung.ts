import { NeedsError, orNothing } from '../domain/errors';
import { fingerprint } from '../domain/hash';
import { SECOND } from '../domain/time';
import { type Environment, runProgram } from '../system/programs/run';
import { StateFolder } from '../system/state/folder';

// A call to a mount that hangs never returns, and on some mounts not even a kill ends it. So only a child process
// touches a peer's mount. Its parent gives up when it falls silent, never waits for its end, and starts no other meanwhile.

export const HUNG_AFTER_MS = 15 * SECOND;
const PULSE_MS = 3 * SECOND;

export function hungPeer(target: string): NeedsError {
  const hint = 'Its mount may hang: unmount it by force, and mount it again. Nothing is lost.';
  return new NeedsError('fault', `The peer ${target} has not answered for ${HUNG_AFTER_MS / SECOND} s.`, hint);
}

/** For the child. Work on a large or slow folder gives no timer a turn, so a file call that returns shows life too. */
export function showLife(pulse: () => void): void {
  let last = performance.now();
  const beat = (): void => {
    if (performance.now() - last < PULSE_MS) return;
    last = performance.now();
    orNothing(pulse);
  };
  setInterval(beat, PULSE_MS / 2).unref();
  const fs = require('node:fs') as Record<'lstatSync' | 'openSync' | 'unlinkSync', (...args: unknown[]) => unknown>;
  for (const name of ['lstatSync', 'openSync', 'unlinkSync'] as const) {
    const call = fs[name];
    fs[name] = (...args) => {
      beat();
      return call(...args);
    };
  }
}

const killedGroups = (env: Environment): StateFolder<number> => new StateFolder(env, 'killed');

/** Kills a detached child with all that it started, and notes it for `assertNotStuck`. */
export function giveUpOn(env: Environment, target: string, group: number | undefined): void {
  if (!group) return;
  orNothing(() => process.kill(-group, 'SIGKILL'));
  orNothing(() => killedGroups(env).write(fingerprint(target), group));
}

/** Throws while the last child that was killed is still held by the mount, which `ps` shows as D, or as U on macOS. */
export function assertNotStuck(env: Environment, target: string): void {
  const [killed, name] = [killedGroups(env), fingerprint(target)];
  const group = killed.read(name);
  if (!group) return;
  const { stdout } = runProgram('ps', ['-A', '-o', 'pgid=', '-o', 'stat='], { env });
  if (new RegExp(`^ *${group} +[DU]`, 'm').test(stdout)) throw hungPeer(target);
  orNothing(() => killed.remove(name));
}
