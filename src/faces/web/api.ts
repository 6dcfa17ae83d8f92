import { type Context as Exchange, Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod/mini';
import { version } from '../../../package.json';
import { filePartSchema } from '../../../schemas/evidence';
import { FORMAT } from '../../../schemas/store';
import { boardItems, openBoard } from '../../app/board/read';
import type { Context } from '../../app/context/context';
import { answerDialog } from '../../app/dialogs/answer';
import { isAway, setAway } from '../../app/dialogs/away';
import { showDialog } from '../../app/dialogs/show';
import { showSession } from '../../app/dialogs/show-wait';
import { withoutBlocking } from '../../app/events/gates';
import { commentOnNeed } from '../../app/needs/comment';
import { listNeeds } from '../../app/needs/list';
import { readPicture } from '../../app/needs/pictures';
import { holdNeed, ruleOnNeed } from '../../app/needs/rule';
import { ruleRecommended } from '../../app/needs/rule-many';
import { showNeed } from '../../app/needs/show';
import { snoozeNeed } from '../../app/needs/snooze';
import { clearReply, replyToSession } from '../../app/replies/reply';
import { type Access, accessOf } from '../../app/serve/access';
import { dismissSession, undismissSession } from '../../app/status/dismiss';
import { snoozeSession } from '../../app/status/snooze';
import { fleetStatus } from '../../app/status/status';
import { showSet } from '../../app/substates/read';
import { answerInputSchema } from '../../domain/dialogs/answer';
import { checkedArguments } from '../../domain/shape/validate';
import { answerBoardRequest, answerSetRequest } from '../requests';
import { answerChange, answerSetAside, answerUndo } from './board';
import { boundedBody, jsonBody, readOnlyRefusal, type Web } from './guard';
import { answerHistory, answerSeen } from './history';
import { HEARTBEAT_MS, type Info } from './info';
import { Live } from './live';
import { Writes } from './writes';

const text = z.optional(z.string());
const holdSchema = z.strictObject({ note: text, digest: text });
const ruleSchema = z.extend(holdSchema, {
  key: text,
  done: z.optional(z.boolean()),
  change: z.optional(z.boolean()),
  only: z.optional(z.array(z.union([z.string(), filePartSchema]))),
});
const manySchema = z.strictObject({
  needs: z.array(z.strictObject({ id: z.string(), digest: z.string(), note: text })),
});
const holdOrReleaseSchema = z.extend(holdSchema, { release: z.optional(z.boolean()) });
const snoozeSchema = z.strictObject({ until: text, tz: text, clear: z.optional(z.boolean()) });
const snoozeNeedSchema = z.extend(snoozeSchema, { digest: text });
const snoozeSessionSchema = z.extend(snoozeSchema, { host: text, since: text });
const replySchema = z.strictObject({ host: text, text: z.string() });
const commentSchema = z.strictObject({ text: z.string() });
const awaySchema = z.strictObject({ away: z.boolean() });
const dismissSchema = z.strictObject({ host: text, since: text, clear: z.optional(z.boolean()) });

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

/** The routes under `/v1`. Only the person's token may write. */
export function api(open: () => Context, env: Context['env']): Hono<Web> {
  const live = new Live(open);
  const writes = new Writes();
  const routes = new Hono<Web>();
  routes.use(async (exchange, next) => {
    const isRead = exchange.req.method === 'GET' || exchange.req.method === 'HEAD';
    return isRead || exchange.get('access') === 'person' ? next() : readOnlyRefusal(exchange);
  }, boundedBody(1));
  const write = (path: string, act: (context: Context, body: unknown, id: string) => object): void => {
    routes.post(path, (exchange) => {
      const outcome = withoutBlocking(open, (context) =>
        act(context, jsonBody(exchange), exchange.req.param('id') ?? ''),
      );
      return writes.answer(exchange, outcome);
    });
  };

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
  routes.get('/needs', (exchange) => exchange.json<object>(listNeeds(open(), exchange.req.query())));
  routes.get('/needs/:id', (exchange) => exchange.json<object>(showNeed(open(), exchange.req.param('id'))));
  routes.get('/needs/:id/pictures/:hash', (exchange) => {
    const { type, bytes } = readPicture(open(), exchange.req.param('id'), exchange.req.param('hash'));
    return exchange.body(new Uint8Array(bytes), 200, { 'content-type': type });
  });
  routes.get('/dialogs/:id', (exchange) => exchange.json<object>(showDialog(open(), exchange.req.param('id'))));
  routes.get('/sessions/:id', (exchange) => exchange.json<object>(showSession(open(), exchange.req.param('id'))));
  routes.get('/history', (exchange) => exchange.json<object>(answerHistory(open(), exchange)));
  routes.get('/writes/:id', (exchange) => writes.outcome(exchange, exchange.req.param('id')));
  routes.get('/away', (exchange) => exchange.json({ away: isAway(open()) }));
  routes.get('/substates', (exchange) => exchange.json<object>(showSet(open())));
  routes.get('/board', (exchange) =>
    exchange.json(boardItems(openBoard(open(), { board: exchange.req.query('board') }))),
  );

  write('/needs/:id/rule', (context, body, id) => ruleOnNeed(context, id, checkedArguments(ruleSchema, body)).view);
  write('/needs/rule-recommended', (context, body) =>
    ruleRecommended(
      context,
      checkedArguments(manySchema, body).needs.map(({ id, ...shown }) => ({ need: id, ...shown })),
    ),
  );
  write(
    '/needs/:id/hold',
    (context, body, id) => holdNeed(context, id, checkedArguments(holdOrReleaseSchema, body)).view,
  );
  write('/needs/:id/snooze', (context, body, id) => snoozeNeed(context, id, checkedArguments(snoozeNeedSchema, body)));
  write('/sessions/:id/snooze', (context, body, id) => {
    const { host, ...options } = checkedArguments(snoozeSessionSchema, body);
    return snoozeSession(context, host ? `${host}:${id}` : id, options);
  });
  write('/needs/:id/comment', (context, body, id) =>
    commentOnNeed(context, id, checkedArguments(commentSchema, body).text),
  );
  write('/sessions/:id/dismiss', (context, body, id) => {
    const { host, since, clear } = checkedArguments(dismissSchema, body);
    return (clear ? undismissSession : dismissSession)(context, host ? `${host}:${id}` : id, since);
  });
  write('/sessions/:id/reply', (context, body, id) => {
    const { host, text } = checkedArguments(replySchema, body);
    return replyToSession(context, host ? `${host}:${id}` : id, text);
  });
  write('/replies/:id/clear', (context, _body, id) => clearReply(context, id));
  write('/dialogs/:id/answer', (context, body, id) =>
    answerDialog(context, id, checkedArguments(answerInputSchema, body)),
  );
  write('/away', (context, body) => setAway(context, checkedArguments(awaySchema, body).away));
  write('/history/seen', answerSeen);
  write('/board', answerBoardRequest);
  write('/board/change', answerChange);
  write('/board/undo', answerUndo);
  write('/board/set-aside', answerSetAside);
  write('/substates', answerSetRequest);
  return routes;
}
