import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import type { Context, ContextOptions } from '../../app/context/context';
import { environmentForRequests } from '../../app/serve/access';
import { ownAddresses, ownNames } from '../../app/serve/own-addresses';
import { openContextByEnvironment } from '../../app/startup/open-context';
import { errnoOf, messageOf, NeedsError } from '../../domain/errors';
import { site } from './site';

export interface Listening {
  /** With no final slash. */
  origin: string;
  isLoopback: boolean;
  /** Another `needs serve` has the port, and this process does not listen. */
  isServedAlready: boolean;
}

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

function inUrl(address: string): string {
  return address.includes(':') ? `[${address}]` : address;
}

function cannotListen(error: unknown, host: string, port: number): NeedsError {
  const isTaken = errnoOf(error) === 'EADDRINUSE';
  const reason = isTaken ? 'the port is in use' : messageOf(error);
  const hint = isTaken ? 'Stop the other server, or pick another port with --port.' : 'Check --host and --port.';
  return new NeedsError('fault', `Cannot listen on ${inUrl(host)}:${port}: ${reason}.`, hint);
}

/** Asked with no token: whatever has the port may be a stranger's. */
async function isOurs(origin: string): Promise<boolean> {
  try {
    const reply = await fetch(`${origin}/v1/info`, { redirect: 'error', signal: AbortSignal.timeout(3000) });
    return reply.status === 401 && (await reply.text()).includes('`needs serve`');
  } catch {
    return false;
  }
}

export async function listen(
  options: ContextOptions,
  { config }: Context,
  host: string,
  port: number,
): Promise<Listening> {
  const env = environmentForRequests(options.env);
  const open = (): Context => openContextByEnvironment({ ...options, env });
  const isLoopback = /^(localhost|127(\.\d+){3}|::1)$/i.test(host);
  const isEverywhere = host === '0.0.0.0' || host === '::';
  const proxy = config.serve.url ? new URL(config.serve.url) : undefined;
  // Asked each time: a laptop's addresses change while it serves.
  const hosts = (): string[] => [
    ...LOOPBACK_NAMES,
    ...(isEverywhere ? ownAddresses() : [host.toLowerCase()]).map(inUrl),
    ...(isLoopback ? [] : ownNames()),
    ...(proxy ? [proxy.hostname] : []),
  ];
  const server = createAdaptorServer({ fetch: site(open, env, { hosts, publicOrigin: proxy?.origin }).fetch });
  const error = await new Promise<unknown>((resolve) => {
    server.once('error', resolve).listen(port, host, () => resolve(undefined));
  });
  const shown = isEverywhere ? (ownAddresses()[0] ?? '127.0.0.1') : host;
  const origin = `http://${inUrl(shown)}:${error ? port : (server.address() as AddressInfo).port}`;
  if (error && !(errnoOf(error) === 'EADDRINUSE' && (await isOurs(origin)))) throw cannotListen(error, host, port);
  return { origin, isLoopback, isServedAlready: error !== undefined };
}
