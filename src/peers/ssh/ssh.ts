import { EventEmitter, on } from 'node:events';
import { NeedsError, orNothing } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { MINUTE, SECOND } from '../../domain/time';
import { childProcess, type Environment } from '../../system/programs/run';
import type { Link, Local, PeerState } from '../peer';
import { type Address, orFolder, parseAddress, SSH_FAILED, sshCommand } from './address';
import { Client, type Talk } from './client';
import { encodeFrame, type Frame, FrameReader, GREETING } from './frames';
import { refusalIn } from './unattended';

// A store on an ssh host, where `needs serve-peer` is the other end.

/** A peer that sends nothing for this long is frozen, or cut off. */
const SILENCE_MS = 20 * SECOND;
/** How the ssh process ended. */
interface Ending {
  status: number | null;
  /** The end of its stderr, or why it could not start. */
  said: string;
}

function serveCommand(env: Environment, address: Address, viaMaster: boolean): ReturnType<typeof sshCommand> {
  const { command = 'needs', path } = address;
  const remote = `${command} serve-peer${path ? ` ${shellWord(`--dir=${path}`)}` : ''}`;
  // No ssh agent or X display is forwarded.
  return sshCommand(env, address, remote, { viaMaster, extra: ['-a', '-x'] });
}

function wasRefused(error: unknown): boolean {
  return error instanceof NeedsError && refusalIn(error.message) !== undefined;
}

function lastLines(text: string): string {
  const lines = text.split('\n').map((line) => line.replace(/\p{Cc}/gu, '').trim());
  return lines.filter(Boolean).slice(-3).join(' ').slice(-500);
}

/** What comes from the serving end: its frames, or the cause of their end. */
export class Incoming extends FrameReader {
  constructor(host: string) {
    super('this machine', host);
  }

  override next(): Frame | undefined {
    const frame = super.next();
    if (frame?.type !== 'failed') return frame;
    throw new NeedsError('fault', `On ${this.there}: ${lastLines(frame.message)}`, lastLines(frame.hint));
  }

  silent(): NeedsError {
    const message = `${this.there} has sent nothing for ${SILENCE_MS / SECOND} s.`;
    return new NeedsError('fault', message, 'It may be asleep, or cut off. Nothing is lost.');
  }

  ended({ status, said }: Ending): NeedsError {
    const host = this.there;
    const cause =
      lastLines(refusalIn(said) ?? said) || lastLines(this.banner) || `ssh ended with ${status ?? 'a signal'}.`;
    const fault = (message: string, hint: string): NeedsError => new NeedsError('fault', message, hint);
    if (this.isGreeted) return fault(`The connection to ${host} was lost: ${cause}`, 'Nothing is lost. Sync again.');
    if (status === SSH_FAILED || status === null) {
      const hint = `Check that \`ssh ${host}\` logs in without a question.${orFolder(cause)}`;
      return fault(`ssh could not reach ${host}: ${cause}`, hint);
    }
    if (said.includes('is not a command'))
      return fault(`\`needs\` on ${host} is too old to sync over ssh.`, `Upgrade needs on ${host}.`);
    const hint = `Run \`needs setup launcher\` on ${host}, and then \`needs peer add\` here.`;
    return fault(`\`needs\` did not start on ${host}: ${cause}`, hint);
  }
}

/** Node has no blocking pipe to a child. So a thread owns ssh and relays its bytes, while the main thread waits. */
const RELAY = `
const { program, args, env, port, posted } = require('node:worker_threads').workerData;
const child = require('node:child_process').spawn(program, args, { env, detached: true });
const post = (message) => {
  port.postMessage(message);
  Atomics.add(posted, 0, 1);
  Atomics.notify(posted, 0);
};
let said = '';
child.stdout.on('data', post);
child.stderr.on('data', (text) => { said = (said + text).slice(-4096); });
child.stdin.on('error', () => {});
child.on('error', (error) => { said = error.message; });
child.on('close', (status) => post({ status: child.pid ? status : null, said }));
port.on('message', (bytes) => {
  if (bytes) return child.stdin.write(bytes);
  try {
    if (child.exitCode === null && !child.signalCode) process.kill(-child.pid, 'SIGKILL');
  } catch {}
  for (const pipe of child.stdio) pipe.destroy();
  post({ status: null, said });
  port.close();
});`;
const CLOSE_MS = 1000;

/** Blocks this thread until both ends have merged. */
export function syncSsh(target: string, local: Local, viaMaster = false): PeerState {
  const address = parseAddress(target);
  const threads = require('node:worker_threads') as typeof import('node:worker_threads');
  const { port1: port, port2 } = new threads.MessageChannel();
  const posted = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { ...serveCommand(local.env, address, viaMaster), port: port2, posted };
  new threads.Worker(RELAY, { eval: true, execArgv: [], workerData, transferList: [port2] }).unref();
  const incoming = new Incoming(address.host);

  const receive = (timeoutMs: number): Uint8Array | Ending | undefined => {
    for (;;) {
      const seen = Atomics.load(posted, 0);
      const received = threads.receiveMessageOnPort(port);
      if (received) return received.message;
      if (Atomics.wait(posted, 0, seen, timeoutMs) === 'timed-out') return undefined;
    }
  };

  // A copy, as posting a slice of Node's pool of buffers would clone the whole pool.
  const write = (bytes: Buffer): void => port.postMessage(new Uint8Array(bytes));
  const client = new Client(target, local, (header, body) => write(encodeFrame(header, body)));
  try {
    write(GREETING);
    const talk = client.start({});
    for (let isDone = talk.next().done; !isDone; ) {
      const frame = incoming.next();
      if (frame) {
        isDone = talk.next(frame).done;
        continue;
      }
      const received = receive(SILENCE_MS);
      if (!received) throw incoming.silent();
      if (!(received instanceof Uint8Array)) throw incoming.ended(received);
      incoming.push(Buffer.from(received.buffer, received.byteOffset, received.length));
    }
  } catch (error) {
    if (viaMaster || !wasRefused(error)) throw error;
    return syncSsh(target, local, true);
  } finally {
    const seen = Atomics.load(posted, 0);
    port.postMessage(null);
    Atomics.wait(posted, 0, seen, CLOSE_MS);
    port.close();
  }
  const { onStep } = local.beginMerge();
  for (const each of client.state.unreadable) onStep({ action: 'unreadable', root: target, ...each });
  return client.state;
}

const TICK_MS = SECOND;
const HEARTBEAT_MS = 5 * SECOND;
/** Comparing the whole stores again takes at most one part in this many of the time. */
const COMPARE_SHARE = 1000;

/** Keeps one connection open, over which each end pushes its changes at once. */
export async function keepSshLive(target: string, link: Link, viaMaster = false): Promise<void> {
  const address = parseAddress(target);
  const { program, args, env } = serveCommand(link.env, address, viaMaster);
  // Without a terminal of its own, no jump host can prompt either.
  const child = childProcess().spawn(program, args, { env, detached: true });
  const incoming = new Incoming(address.host);
  const client = new Client(target, link, (header, body) => child.stdin.write(encodeFrame(header, body)));
  let talk: Talk<void> | undefined;
  const changed = new Set<string>();
  let said = '';
  // Counted by the timer and not by the clock, so that a long merge here is not taken for silence of the peer.
  let silentMs = 0;
  let [answeredAt, comparedAt] = [performance.now(), performance.now()];

  const nextTalk = (): Talk<void> | undefined => {
    const now = performance.now();
    if (changed.size > 0 || now - answeredAt >= HEARTBEAT_MS) {
      const files = [...changed];
      changed.clear();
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

  // All that happens goes through one queue, so that nothing starts in the middle of a merge.
  const events = new EventEmitter();
  const post = (event: Buffer | Ending | 'tick' | 'change'): boolean => events.emit('event', event);
  const timer = setInterval(post, TICK_MS, 'tick');
  link.onChange((files) => {
    for (const file of files) changed.add(file);
    post('change');
  });
  child.stdin.on('error', () => {});
  child.stdout.on('data', post);
  child.stderr.on('data', (text: Buffer) => {
    said = (said + text).slice(-4096);
  });
  child.on('error', ({ message }) => post({ status: null, said: message }));
  child.on('close', (status) => post({ status, said }));
  try {
    child.stdin.write(GREETING);
    begin(client.start({ isLive: true }));
    for await (const [event] of on(events, 'event', { signal: link.signal })) {
      child.stdin.cork();
      if (event instanceof Buffer) {
        silentMs = 0;
        incoming.push(event);
        takeFrames();
      } else if (event === 'tick') silentMs += TICK_MS;
      else if (event !== 'change') throw incoming.ended(event);
      if (silentMs >= SILENCE_MS) throw incoming.silent();
      if (!talk) begin();
      child.stdin.uncork();
    }
  } catch (error) {
    if (viaMaster || !wasRefused(error)) throw error;
  } finally {
    clearInterval(timer);
    const { pid, exitCode, signalCode } = child;
    // Its whole group, with any ProxyCommand.
    if (pid && exitCode === null && !signalCode) orNothing(() => process.kill(-pid, 'SIGKILL'));
    for (const pipe of child.stdio) pipe?.destroy();
  }
  return keepSshLive(target, link, true);
}
