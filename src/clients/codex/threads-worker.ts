// Runs in a worker thread, from a bundle of its own, so that `status` can wait for the daemon without an event loop.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { Daemon, loadedThreadIds, readThread, type Thread } from './daemon';

export interface ThreadsQuery {
  socket: string;
  /** Gets the threads, or nothing where the daemon did not tell. */
  port: MessagePort;
  /** Set to 1 once the port has its message. */
  done: Int32Array;
}

async function loadedThreads(socket: string): Promise<Thread[]> {
  const daemon = await Daemon.open(socket);
  try {
    return await Promise.all((await loadedThreadIds(daemon)).map((id) => readThread(daemon, id)));
  } finally {
    daemon.close();
  }
}

parentPort?.on('message', async ({ socket, port, done }: ThreadsQuery) => {
  port.postMessage(await loadedThreads(socket).catch(() => undefined));
  Atomics.store(done, 0, 1);
  Atomics.notify(done, 0);
});
