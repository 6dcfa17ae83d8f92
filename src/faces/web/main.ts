// The entry of serve.js: `needs serve` puts the site together, listens, and prints the link.
import { AsyncLocalStorage } from 'node:async_hooks';
import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { renderUnicodeCompact } from 'uqr';
import type { Context } from '../../app/context/context';
import { linkInBackground } from '../../app/link/in-background';
import { ServedAgent } from '../../app/needs/served-agent';
import {
  accessOf,
  environmentForRequests,
  handOutTokens,
  inUrl,
  isEverywhere,
  isLoopback,
  ownAddresses,
  ownNames,
  pageLink,
  phoneBase,
} from '../../app/serve/access';
import { openContextByEnvironment } from '../../app/startup/open-context';
import { withAgentNotice } from '../../domain/caller';
import { errnoOf, messageOf, NeedsError } from '../../domain/errors';
import { withoutLogin } from '../../domain/text/url-login';
import { type Cli, mainOf } from '../cli/cli';
import { defineServe } from '../cli/commands/other-faces';
import { isWrite, mcpServer, servedTools } from '../mcp/server';
import { api } from './api';
import {
  bearerOnly,
  boundedBody,
  failure,
  jsonBody,
  type OwnNames,
  ownOriginOnly,
  readOnlyRefusal,
  strictHeaders,
  type Web,
} from './guard';

/** The whole page. It is built into dist/page/, and loads nothing from anywhere else. */
const ASSETS: [path: string, file: string, type: string][] = [
  ['/', 'index.html', 'text/html; charset=utf-8'],
  ['/app.js', 'app.js', 'text/javascript; charset=utf-8'],
  ['/app.css', 'app.css', 'text/css; charset=utf-8'],
  ['/icon.svg', 'icon.svg', 'image/svg+xml; charset=utf-8'],
  ['/icon.png', 'icon.png', 'image/png'],
  ['/manifest.json', 'manifest.json', 'application/manifest+json'],
];

export function site(open: () => Context, env: Context['env'], names: OwnNames): Hono<Web> {
  const app = new Hono<Web>();
  const bearer = bearerOnly((token) => accessOf(env, token));
  const agent = new ServedAgent();
  const tools = servedTools();
  const mcp = createMcpHandler(() => mcpServer(tools, open, agent));
  app.use(strictHeaders, ownOriginOnly(names));
  app.use('/v1/*', bearer);
  app.route('/v1', api(open, env));
  app.all('/mcp', bearer, boundedBody(4), async (exchange) => {
    const parsedBody = exchange.req.method === 'POST' ? jsonBody(exchange) : undefined;
    const isReadOnly = exchange.get('access') !== 'person';
    if (isReadOnly && [parsedBody].flat().some((message) => isWrite(tools, message))) return readOnlyRefusal(exchange);
    return mcp.fetch(exchange.req.raw, { parsedBody });
  });
  for (const [path, file, type] of ASSETS) {
    const bytes = (): Uint8Array<ArrayBuffer> => new Uint8Array(readFileSync(`${__dirname}/page/${file}`));
    app.get(path, compress(), (exchange) => exchange.body(bytes(), 200, { 'content-type': type }));
  }
  app.notFound((exchange) =>
    failure(exchange, new NeedsError('not-found', 'There is no such route.', 'GET /v1/info is one.')),
  );
  app.onError((error, exchange) => failure(exchange, error));
  return app;
}

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

function cannotListen(error: unknown, host: string, port: number): NeedsError {
  const isTaken = errnoOf(error) === 'EADDRINUSE';
  const reason = isTaken ? 'the port is in use' : messageOf(error);
  const hint = isTaken ? 'Stop the other server, or pick another port with --port.' : 'Check --host and --port.';
  return new NeedsError('fault', `Cannot listen on ${inUrl(host)}:${port}: ${reason}.`, hint);
}

/** Whether `needs serve` has the port. No token is sent, as the port may be a stranger's. */
async function isOurs(origin: string): Promise<boolean> {
  try {
    const reply = await fetch(`${origin}/v1/info`, { redirect: 'error', signal: AbortSignal.timeout(3000) });
    return reply.status === 401 && (await reply.text()).includes('`needs serve`');
  } catch {
    return false;
  }
}

/** Node also says `finish` of a response whose last write failed, so the socket is asked. */
function afterReplyOf(response: ServerResponse): Context['afterReply'] {
  const { socket } = response.req;
  return (then) => {
    const onClose = (): void => then(false);
    if (socket.destroyed) return onClose();
    socket.once('close', onClose);
    response.once('finish', () => {
      if (socket.destroyed || socket.errored) return;
      socket.off('close', onClose);
      then(true);
    });
  };
}

/** `isServedAlready` says that another `needs serve` has the port, so this process does not listen. */
async function listen(cli: Cli, { host, port }: Flags): Promise<{ origin: string; isServedAlready: boolean }> {
  const { config } = cli.context();
  const options = cli.contextOptions({ quiet: true });
  const env = environmentForRequests(options.env);
  const reply = new AsyncLocalStorage<Context['afterReply']>();
  const open = (): Context => ({ ...openContextByEnvironment({ ...options, env }), afterReply: reply.getStore() });
  const proxy = config.serve.url ? new URL(withoutLogin(config.serve.url)) : undefined;
  // Asked each time: a laptop's addresses change while it serves.
  const hosts = (): string[] => [
    ...LOOPBACK_NAMES,
    ...(isEverywhere(host) ? ownAddresses().map(({ address }) => address) : [host.toLowerCase()]).map(inUrl),
    ...(isLoopback(host) ? [] : ownNames()),
    ...(proxy ? [proxy.hostname] : []),
  ];
  const { fetch } = site(open, env, { hosts, publicOrigin: proxy?.origin });
  const server = createAdaptorServer({
    fetch: (request, node) => reply.run(afterReplyOf(node.outgoing as ServerResponse), fetch, request, node),
  });
  const error = await new Promise<unknown>((resolve) => {
    server.once('error', resolve).listen(port, host, () => resolve(undefined));
  });
  const shown = isEverywhere(host) ? (ownAddresses()[0]?.address ?? '127.0.0.1') : host;
  const origin = `http://${inUrl(shown)}:${error ? port : (server.address() as AddressInfo).port}`;
  if (error && !(errnoOf(error) === 'EADDRINUSE' && (await isOurs(origin)))) throw cannotListen(error, host, port);
  return { origin, isServedAlready: error !== undefined };
}

const MOST_PORT = 65_535;

interface Flags {
  port: number;
  host: string;
  rotate?: boolean;
  quiet?: boolean;
}

async function serve(cli: Cli, flags: Flags): Promise<void> {
  const { host, port, rotate = false, quiet } = flags;
  // An unset shell variable must not open the server to every network.
  if (host.trim() === '') throw new NeedsError('usage', '--host is empty.', 'Name an address, or leave the flag out.');
  if (port > MOST_PORT)
    throw new NeedsError('usage', `--port is over ${MOST_PORT}.`, 'Pick a lower one, or 0 for any.');
  const context = cli.context({ quiet: true });
  const tokens = handOutTokens(context, rotate);
  // Said before listening, which may fail: a server that is running has taken the new tokens already.
  if (rotate) cli.say('Both tokens are replaced: no earlier link works any more.');
  const { origin, isServedAlready } = await listen(cli, flags);
  const linkAt = (base: string): string => (quiet ? base : pageLink(base, tokens.token ?? tokens.readToken));
  const proxy = withoutLogin(context.config.serve.url);
  const base = phoneBase(context.config) || (isLoopback(host) ? '' : origin);
  const forPhone = base ? linkAt(base) : undefined;
  if (isServedAlready && !rotate) {
    const hint = `Its link is ${forPhone ?? linkAt(origin)} . For a second server, pick another port with --port.`;
    throw new NeedsError('fault', `Cannot listen on ${origin}: the port is in use by a running \`needs serve\`.`, hint);
  }
  if (!isServedAlready) linkInBackground(cli.contextOptions());
  if (quiet) return;
  cli.report({ url: linkAt(origin), ...tokens }, () => [
    linkAt(origin),
    ...(proxy ? [linkAt(proxy)] : []),
    ...(forPhone ? renderUnicodeCompact(forPhone, { border: 2 }).split('\n') : []),
  ]);
  cli.say(
    tokens.token
      ? `Whoever has this link can rule as you. ${isServedAlready ? 'It is for the server that is running already.' : 'Ctrl-C stops the server.'}`
      : withAgentNotice('An agent started this, so the link is read-only.', context.caller),
  );
  if (forPhone)
    cli.say("On a phone, use the page. Phone assistants call from their makers' clouds, and cannot reach /mcp.");
  else
    cli.say(
      `It opens on this machine only. For a phone, run \`needs setup phone\`, or forward port ${new URL(origin).port} over ssh.`,
    );
  if (!isLoopback(host)) cli.say('This is plain HTTP beyond loopback: use it only on a private network.');
}

export const main = mainOf('serve', (command, cli) => {
  defineServe(command, cli);
  command.action((flags: Flags) => serve(cli, flags));
});
