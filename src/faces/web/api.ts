import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { type Context as Exchange, Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod/mini';
import { version } from '../../../package.json';
import { FORMAT } from '../../../schemas/store';
import type { Context } from '../../app/context/context';
import { withoutBlocking } from '../../app/events/events';
import { noteFirstShown, noteShown } from '../../app/needs/shown';
import { fieldsOf, type Operation } from '../../app/operations/operation';
import { allOperations, performOperation } from '../../app/operations/table';
import { type Access, accessOf } from '../../app/serve/access';
import { fleetStatus } from '../../app/status/status';
import { type StatusWatch, watchStatus } from '../../app/status/watch';
import { NeedsError } from '../../domain/errors';
import type { PictureFile } from '../../domain/needs/attachments';
import { checkedArguments } from '../../domain/shape/validate';
import { mappingIn } from '../../domain/shape/values';
import { boundedBody, jsonBody, readOnlyRefusal, type Web } from './guard';
import { type Deciding, HEARTBEAT_MS, type Info } from './info';

interface StatusReply {
  text: string;
  gzipped(): Uint8Array<ArrayBuffer>;
}

const GATHER_MS = 10;

/** All open pages share one watch on the store, and requests that arrive together share one read. */
class Live {
  private readonly listeners = new Set<() => void>();
  private watch: StatusWatch | undefined;
  private coming: Promise<StatusReply> | undefined;

  constructor(private readonly open: () => Context) {}

  /** The read starts after the request arrives, so the reply is never older than the request. */
  status(): Promise<StatusReply> {
    this.coming ??= sleep(GATHER_MS).then(() => {
      this.coming = undefined;
      const text = JSON.stringify(fleetStatus(this.open(), { slow: true }));
      let zipped: Uint8Array<ArrayBuffer> | undefined;
      return { text, gzipped: () => (zipped ??= new Uint8Array(gzipSync(text, { level: 1 }))) };
    });
    return this.coming;
  }

  /** Returns a function that unsubscribes. The last one to do so ends the watch. */
  listen(onChange: () => void): () => void {
    this.watch ??= watchStatus(this.open, () => {
      for (const listener of this.listeners) listener();
    });
    this.listeners.add(onChange);
    return () => {
      this.listeners.delete(onChange);
      if (this.listeners.size > 0) return;
      this.watch?.stop();
      this.watch = undefined;
    };
  }
}

/** A write that ends within this time gets its outcome at once, and no 202. */
const FIRST_WAIT_MS = 300;
/** How long a later request waits for the outcome. It is well within the page's time limit. */
const LATER_WAIT_MS = 2000;
/** A phone may sleep before it fetches an outcome. */
const KEPT_MS = 10 * 60_000;

/** Answers writes. With `Prefer: respond-async`, one that waits for a hook gets a 202, and its outcome is kept. */
class Writes {
  private readonly outcomes = new Map<string, Promise<object>>();

  async answer(exchange: Exchange, outcome: object | Promise<object>): Promise<Response> {
    if (!(outcome instanceof Promise) || !/\brespond-async\b/.test(exchange.req.header('prefer') ?? ''))
      return exchange.json(await outcome);
    const id = randomUUID();
    const forget = (): unknown => setTimeout(() => this.outcomes.delete(id), KEPT_MS).unref();
    this.outcomes.set(id, outcome);
    outcome.then(forget, forget);
    return this.outcome(exchange, id, FIRST_WAIT_MS);
  }

  async outcome(exchange: Exchange, id: string, waitMs = LATER_WAIT_MS): Promise<Response> {
    const outcome = this.outcomes.get(id);
    if (!outcome) {
      const hint = 'Look again before you repeat it: it may have got through.';
      throw new NeedsError('not-found', 'The server no longer knows how that change ended.', hint);
    }
    const done = await Promise.race([outcome, sleep(waitMs)]);
    return done ? exchange.json(done) : exchange.json({ deciding: id } satisfies Deciding, 202);
  }
}

function infoOf({ store, config }: Context, access: Access): Info {
  const capabilities = ['status', 'needs', 'substates', 'board', 'events', 'mcp', 'dialogs', 'history'];
  if (access === 'person') capabilities.push('write');
  const paths: Info['paths'] = {};
  for (const { group, verb, route } of allOperations()) {
    if (route?.at.startsWith('POST ')) paths[`${group}.${verb}`] = route.at.slice('POST '.length);
  }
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

/** The input of an operation: what the path names, and what its route takes of the query or the body. */
function inputOf(exchange: Exchange<Web>, { input, route }: Operation, given: unknown): object {
  const inPath = exchange.req.param();
  const rest = Object.entries(fieldsOf(input)).filter(([name]) => !(name in inPath));
  if (rest.length === 0) return inPath;
  return { ...mappingIn(checkedArguments(route?.takes ?? z.strictObject(Object.fromEntries(rest)), given)), ...inPath };
}

function answerRead(exchange: Exchange<Web>, open: () => Context, entry: Operation): Response {
  const isPerson = exchange.get('access') === 'person';
  if (!isPerson && entry.who) return readOnlyRefusal(exchange);
  const context = open();
  const input = inputOf(exchange, entry, exchange.req.query());
  const isSeen = isPerson && exchange.req.method === 'GET';
  const result = performOperation(context, entry, isSeen ? input : { ...input, ...entry.route?.whenUnseen });
  // A browser refetches while nobody looks, so only its first fetch counts as shown. Its rulings name their digest anyway.
  const note = exchange.req.header('user-agent')?.startsWith('Mozilla') ? noteFirstShown : noteShown;
  if (isPerson && entry.shows) note(context, entry.shows(result).needs);
  if (!entry.route?.isFile) return exchange.json(result as object);
  const { type, bytes } = result as PictureFile;
  return exchange.body(new Uint8Array(bytes), 200, { 'content-type': type });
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

  for (const entry of allOperations()) {
    const [method, path = ''] = entry.route?.at.split(' ') ?? [];
    if (method === 'GET') routes.get(path, (exchange) => answerRead(exchange, open, entry));
    if (method !== 'POST') continue;
    routes.post(path, (exchange) => {
      const write = (context: Context) =>
        performOperation(context, entry, inputOf(exchange, entry, jsonBody(exchange)));
      return writes.answer(exchange, withoutBlocking(open, write) as object);
    });
  }
  return routes;
}
