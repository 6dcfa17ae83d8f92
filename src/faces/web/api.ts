import { type Context as Exchange, Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod/mini';
import { version } from '../../../package.json';
import { FORMAT } from '../../../schemas/store';
import type { Context } from '../../app/context/context';
import { withoutBlocking } from '../../app/events/events';
import { noteFirstShown, noteShown } from '../../app/needs/shown';
import { fieldsOf, type Route } from '../../app/operations/operation';
import { allOperations, type NamedOperation, performOperation } from '../../app/operations/table';
import { type Access, accessOf } from '../../app/serve/access';
import { fleetStatus } from '../../app/status/status';
import type { PictureFile } from '../../domain/needs/attachments';
import type { NeedRow } from '../../domain/needs/view';
import { checkedArguments } from '../../domain/shape/validate';
import { mappingIn } from '../../domain/shape/values';
import { boundedBody, jsonBody, readOnlyRefusal, type Web } from './guard';
import { HEARTBEAT_MS, type Info } from './info';
import { Live } from './live';
import { Writes } from './writes';

function infoOf({ store, config }: Context, access: Access): Info {
  const capabilities = ['status', 'needs', 'substates', 'board', 'events', 'mcp', 'dialogs', 'history'];
  if (access === 'person') capabilities.push('write');
  const writes = served().filter(({ method }) => method === 'POST');
  const paths = Object.fromEntries(writes.map(({ entry, path }) => [`${entry.group}.${entry.verb}`, path]));
  return { version, format: FORMAT, host: store.host, capabilities, turnCheck: config.turnCheck.provider, paths };
}

/** Sends `changed` when the status changes, and `alive` as a heartbeat so that a page notices a lost server. */
function eventStream(exchange: Exchange<Web>, live: Live, isStillAllowed: () => boolean): Response {
  return streamSSE(exchange, async (stream) => {
    const say = (event: string): Promise<void> => stream.writeSSE({ event, data: '{}' });
    const stop = live.listen(() => say('changed'));
    try {
      stream.onAbort(stop);
      await say('changed');
      while (!stream.aborted && isStillAllowed()) {
        await say('alive');
        await stream.sleep(HEARTBEAT_MS);
      }
    } finally {
      stop();
    }
  });
}

/**
 * Records which form of each ask the person was shown. A browser refetches while nobody looks, so only its first
 * fetch counts; its rulings name their digest anyway. A script's fetch always counts.
 */
function noteRead(exchange: Exchange<Web>, context: Context, needs: readonly NeedRow[]): void {
  if (exchange.req.header('user-agent')?.startsWith('Mozilla')) noteFirstShown(context, needs);
  else noteShown(context, needs);
}

function defaultPlaceOf({ group, verb, input }: NamedOperation): string {
  const words = verb.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return `POST /${group}${'id' in fieldsOf(input) ? '/:id' : ''}/${words}`;
}

/** The operations that have a route. */
function served(): { entry: NamedOperation; route: Route<unknown>; method: string; path: string }[] {
  return allOperations().flatMap((entry) => {
    if (entry.route === false) return [];
    const route = entry.route ?? {};
    const [method = '', path = ''] = (route.at ?? defaultPlaceOf(entry)).split(' ');
    return { entry, route, method, path };
  });
}

/** The input of an operation: what the path names, and what `takes` allows of the query or the body. */
function inputOf(exchange: Exchange<Web>, takes: z.ZodMiniType | undefined, given: unknown): object {
  return { ...(takes && mappingIn(checkedArguments(takes, given))), ...exchange.req.param() };
}

function answerRead(
  exchange: Exchange<Web>,
  open: () => Context,
  entry: NamedOperation,
  route: Route<unknown>,
): Response {
  const isPerson = exchange.get('access') === 'person';
  if (!isPerson && entry.who !== 'anyone') return readOnlyRefusal(exchange);
  const context = open();
  const input = inputOf(exchange, route.takes, exchange.req.query());
  const isSeen = isPerson && exchange.req.method === 'GET';
  const result = performOperation(context, entry, isSeen ? input : { ...input, ...route.whenUnseen });
  if (isPerson && entry.shows) noteRead(exchange, context, entry.shows(result).needs);
  if (!route.isFile) return exchange.json(result as object);
  const { type, bytes } = result as PictureFile;
  return exchange.body(new Uint8Array(bytes), 200, { 'content-type': type });
}

/** Gives the result, or a promise of it where a `before:` hook is asked. */
function startWrite(
  exchange: Exchange<Web>,
  open: () => Context,
  entry: NamedOperation,
  route: Route<unknown>,
): object {
  const rest = Object.entries(fieldsOf(entry.input)).filter(([name]) => !(name in exchange.req.param()));
  const takes = route.takes ?? (rest.length > 0 ? z.strictObject(Object.fromEntries(rest)) : undefined);
  return withoutBlocking(
    open,
    (context) => performOperation(context, entry, inputOf(exchange, takes, jsonBody(exchange))) as object,
  );
}

/** The routes under `/v1`: the server's own, and one for each operation. Only the person's token may write. */
export function api(open: () => Context, env: Context['env']): Hono<Web> {
  const live = new Live(open);
  const writes = new Writes();
  const routes = new Hono<Web>();
  routes.use(async (exchange, next) => {
    const isRead = exchange.req.method === 'GET' || exchange.req.method === 'HEAD';
    return isRead || exchange.get('access') === 'person' ? next() : readOnlyRefusal(exchange);
  }, boundedBody(1));
  routes.get('/info', (exchange) => exchange.json(infoOf(open(), exchange.get('access'))));
  routes.get('/status', async (exchange) => {
    const project = exchange.req.query('project');
    if (project !== undefined) return exchange.json<object>(fleetStatus(open(), { slow: true, project }));
    const reply = await live.status();
    const headers = { 'content-type': 'application/json', vary: 'accept-encoding' };
    if (!/\bgzip\b/.test(exchange.req.header('accept-encoding') ?? '')) return exchange.body(reply.text, 200, headers);
    return exchange.body(reply.gzipped(), 200, { ...headers, 'content-encoding': 'gzip' });
  });
  routes.get('/events', (exchange) => {
    // Fail now on a broken config or store: a started stream cannot send an error status.
    open();
    // Nobody reads or ends the body of a HEAD.
    if (exchange.req.method === 'HEAD') return exchange.body(null);
    return eventStream(exchange, live, () => accessOf(env, exchange.get('token')) !== undefined);
  });
  routes.get('/writes/:id', (exchange) => writes.outcome(exchange, exchange.req.param('id')));

  for (const { entry, route, method, path } of served()) {
    if (method === 'GET') routes.get(path, (exchange) => answerRead(exchange, open, entry, route));
    else routes.post(path, (exchange) => writes.answer(exchange, startWrite(exchange, open, entry, route)));
  }
  return routes;
}
