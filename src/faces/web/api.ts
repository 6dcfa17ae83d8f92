import { type Context as Exchange, Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import { version } from '../../../package.json';
import { FORMAT } from '../../../schemas/store';
import { boardItems, openBoard } from '../../app/board/read';
import type { Context } from '../../app/context/context';
import { awayOf } from '../../app/dialogs/away';
import { showDialog } from '../../app/dialogs/show';
import { showSession } from '../../app/dialogs/show-wait';
import { withoutBlocking } from '../../app/events/gates';
import { listNeeds } from '../../app/needs/list';
import { readPicture } from '../../app/needs/pictures';
import { showNeed } from '../../app/needs/show';
import { noteFirstShown, noteShown } from '../../app/needs/shown';
import { type Access, accessOf } from '../../app/serve/access';
import { fleetStatus } from '../../app/status/status';
import { showSet } from '../../app/substates/read';
import type { NeedRow } from '../../domain/needs/view';
import { boundedBody, jsonBody, readOnlyRefusal, type Web } from './guard';
import { answerHistory } from './history';
import { HEARTBEAT_MS, type Info } from './info';
import { Live } from './live';
import { WRITE_ROUTES } from './write-routes';
import { Writes } from './writes';

function infoOf({ store, config }: Context, access: Access): Info {
  const capabilities = ['status', 'needs', 'substates', 'board', 'events', 'mcp', 'dialogs', 'history'];
  if (access === 'person') capabilities.push('write');
  return { version, format: FORMAT, host: store.host, capabilities, turnCheck: config.turnCheck.provider };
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

/** A browser fetches again by itself, with nobody looking. It sends the digest with a ruling, where a script may not. */
function noteRead(exchange: Exchange<Web>, context: Context, needs: readonly NeedRow[]): void {
  if (exchange.get('access') !== 'person') return;
  if (exchange.req.header('user-agent')?.startsWith('Mozilla')) noteFirstShown(context, needs);
  else noteShown(context, needs);
}

/** The routes under `/v1`. Only the person's token may write. */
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
  routes.get('/needs', (exchange) => {
    const context = open();
    const listing = listNeeds(context, exchange.req.query());
    noteRead(exchange, context, listing.needs);
    return exchange.json<object>(listing);
  });
  routes.get('/needs/:id', (exchange) => {
    const context = open();
    const need = showNeed(context, exchange.req.param('id'));
    noteRead(exchange, context, [need]);
    return exchange.json<object>(need);
  });
  routes.get('/needs/:id/pictures/:hash', (exchange) => {
    const { type, bytes } = readPicture(open(), exchange.req.param('id'), exchange.req.param('hash'));
    return exchange.body(new Uint8Array(bytes), 200, { 'content-type': type });
  });
  routes.get('/dialogs/:id', (exchange) => exchange.json<object>(showDialog(open(), exchange.req.param('id'))));
  routes.get('/sessions/:id', (exchange) => exchange.json<object>(showSession(open(), exchange.req.param('id'))));
  routes.get('/history', (exchange) => exchange.json<object>(answerHistory(open(), exchange)));
  routes.get('/writes/:id', (exchange) => writes.outcome(exchange, exchange.req.param('id')));
  routes.get('/away', (exchange) => exchange.json(awayOf(open())));
  routes.get('/substates', (exchange) => exchange.json<object>(showSet(open())));
  routes.get('/board', (exchange) =>
    exchange.json(boardItems(openBoard(open(), { board: exchange.req.query('board') }))),
  );

  for (const [path, act] of Object.entries(WRITE_ROUTES)) {
    routes.post(path, (exchange) => {
      const outcome = withoutBlocking(open, (context) =>
        act(context, jsonBody(exchange), exchange.req.param('id') ?? ''),
      );
      return writes.answer(exchange, outcome);
    });
  }
  return routes;
}
