import { orNothing } from '../../domain/errors';
import { MINUTE, SECOND } from '../../domain/time';
import { childProcess } from '../../system/child-process';
import type { Link } from '../peer';
import type { Address } from './address';
import { Client, type Talk } from './client';
import { Incoming, SILENCE_MS, serveCommand } from './connection';
import { encodeFrame, GREETING } from './frames';

const TICK_MS = SECOND;
const HEARTBEAT_MS = 5 * SECOND;
/** Comparing the whole stores again takes at most one part in this many of the time. */
const COMPARE_SHARE = 1000;

/** Holds one connection, over which each end pushes its changes at once. */
export function talkLive(link: Link, target: string, address: Address): Promise<void> {
  const { program, args } = serveCommand(link.env, address);
  // Without a terminal of its own, no jump host can prompt either.
  const child = childProcess().spawn(program, args, { env: link.env, detached: true });
  const incoming = new Incoming(address.host);
  const client = new Client(target, link, (header, body) => child.stdin.write(encodeFrame(header, body)));
  let talk: Talk<void> | undefined;
  let changed = new Set<string>();
  let said = '';
  // Counted in ticks, so that a long merge here is not taken for silence there.
  let silentMs = 0;
  let [answeredAt, comparedAt] = [performance.now(), performance.now()];

  const nextTalk = (): Talk<void> | undefined => {
    const now = performance.now();
    if (changed.size > 0 || now - answeredAt >= HEARTBEAT_MS) {
      const files = [...changed];
      changed = new Set();
      return client.push(files);
    }
    if (now - comparedAt < Math.max(MINUTE, COMPARE_SHARE * client.scanMs)) return undefined;
    comparedAt = now;
    return client.compareAgain();
  };

  const begin = (next = nextTalk()): void => {
    talk = next;
    talk?.next();
  };

  const takeFrames = (): void => {
    for (let frame = incoming.next(); frame; frame = incoming.next()) {
      if (!talk) {
        client.take(frame);
        if (frame.type === 'state' && frame.unreadable) link.inStep(client.state);
      } else if (talk.next(frame).done) {
        answeredAt = performance.now();
        link.inStep(client.state);
        begin();
      }
    }
  };

  return new Promise((resolve, reject) => {
    let isOver = false;
    const end = (settle: () => void): void => {
      isOver = true;
      clearInterval(timer);
      stopWatching();
      link.signal.removeEventListener('abort', stop);
      const { pid, exitCode, signalCode } = child;
      // Its whole group, with any ProxyCommand.
      if (pid && exitCode === null && !signalCode) orNothing(() => process.kill(-pid, 'SIGKILL'));
      for (const pipe of child.stdio) pipe?.destroy();
      settle();
    };
    const stop = (): void => end(resolve);
    const guard = (work: () => void): void => {
      if (isOver) return;
      try {
        child.stdin.cork();
        work();
        child.stdin.uncork();
      } catch (error) {
        end(() => reject(error));
      }
    };
    const stopWatching = link.onChange((files) => {
      for (const file of files) changed.add(file);
      // Not from within the merge that may have made the change.
      setImmediate(guard, () => talk ?? begin());
    });
    const timer = setInterval(guard, TICK_MS, () => {
      silentMs += TICK_MS;
      if (silentMs >= SILENCE_MS) throw incoming.silent();
      if (!talk) begin();
    });
    link.signal.addEventListener('abort', stop);
    child.stdin.on('error', () => {});
    child.stderr.on('data', (text: Buffer) => {
      said = (said + text).slice(-4096);
    });
    child.stdout.on('data', (chunk: Buffer) =>
      guard(() => {
        silentMs = 0;
        incoming.push(chunk);
        takeFrames();
      }),
    );
    child.on('error', ({ message }) => {
      said = message;
    });
    child.on('close', (status) => {
      if (!isOver) end(() => reject(incoming.ended({ status: child.pid ? status : null, said })));
    });
    if (link.signal.aborted) stop();
    guard(() => {
      child.stdin.write(GREETING);
      begin(client.start({ isLive: true }));
    });
  });
}
