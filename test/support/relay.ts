import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Relay {
  port: number;
  /** Added to each direction. */
  delayMs: number;
  /** All that has passed, either way. */
  bytes: number;
}

/** A line to a port on loopback, for as long as the running test. */
export async function relayTo(port: number): Promise<Relay> {
  const relay: Relay = { port: 0, delayMs: 0, bytes: 0 };
  const sockets: Socket[] = [];
  const later = (work: () => unknown): unknown => (relay.delayMs > 0 ? setTimeout(work, relay.delayMs) : work());
  const carry = (from: Socket, to: Socket): void => {
    sockets.push(from.setNoDelay());
    from.on('data', (chunk) => {
      relay.bytes += chunk.length;
      later(() => to.write(chunk));
    });
    from.on('error', () => {}).on('close', () => later(() => to.end()));
  };
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    carry(near, far);
    carry(far, near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  relay.port = (server.address() as AddressInfo).port;
  return relay;
}
