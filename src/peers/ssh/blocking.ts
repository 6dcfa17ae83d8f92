import type { Environment } from '../../system/programs';
import type { Address } from './address';
import type { Talk } from './client';
import { type Ending, Incoming, SILENCE_MS, serveCommand } from './connection';
import { encodeFrame, GREETING, type Send } from './frames';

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

/** Runs a talk with the serving end to its end, and gives up the thread at no point. */
export function talkBlocking(env: Environment, address: Address, begin: (send: Send) => Talk<void>): void {
  const threads = require('node:worker_threads') as typeof import('node:worker_threads');
  const { port1: port, port2 } = new threads.MessageChannel();
  const posted = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { ...serveCommand(env, address), env: { ...env }, port: port2, posted };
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

  try {
    // A copy, as posting a slice of Node's pool of buffers would clone the whole pool.
    const write = (bytes: Buffer): void => port.postMessage(new Uint8Array(bytes));
    write(GREETING);
    const talk = begin((header, body) => write(encodeFrame(header, body)));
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
  } finally {
    const seen = Atomics.load(posted, 0);
    port.postMessage(null);
    Atomics.wait(posted, 0, seen, CLOSE_MS);
    port.close();
  }
}
