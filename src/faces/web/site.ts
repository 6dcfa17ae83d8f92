import { readFileSync } from 'node:fs';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import type { Context } from '../../app/context/context';
import { ServedAgent } from '../../app/needs/served-agent';
import { accessOf } from '../../app/serve/access';
import { NeedsError } from '../../domain/errors';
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
