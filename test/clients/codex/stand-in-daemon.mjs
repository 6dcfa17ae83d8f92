// Speaks as Codex's daemon does, for one thread, on the socket that it is given. `test/…` methods play the session.
import { createServer } from 'node:http';
import { WebSocketServer } from 'ws';

const THREAD = 's1';
const state = { status: 'active', turnId: 't1', items: [], refuses: [], heard: [], paneAnswersOn: undefined };
const pending = new Map();
const subscribers = new Set();
const server = createServer();
const { clients } = new WebSocketServer({ server }).on('connection', (client) =>
  client.on('message', (data) => receive(client, JSON.parse(data))),
);
let serial = 0;

function tell(whom, message) {
  for (const client of whom) client.send(JSON.stringify(message));
}

const statusNow = () => ({ type: state.status, activeFlags: pending.size > 0 ? ['waitingOnApproval'] : [] });

function resolve(requestId) {
  pending.delete(requestId);
  tell(subscribers, { method: 'serverRequest/resolved', params: { threadId: THREAD, requestId } });
}

const METHODS = {
  initialize: () => ({}),
  'config/read': () => ({ config: { model_reasoning_effort: 'high' } }),
  'thread/loaded/list': () => ({ data: state.status === 'notLoaded' ? [] : [THREAD], nextCursor: null }),
  'thread/read': () => ({ thread: { id: THREAD, model: 'mock', status: statusNow() } }),
  'thread/turns/list': () => ({ data: [{ id: state.turnId }] }),
  'thread/resume'(_, client) {
    subscribers.add(client);
    for (const request of pending.values()) tell([client], request);
    return { initialTurnsPage: { data: [{ items: state.items }] } };
  },
  'turn/start': (params) => ({ turn: { id: state.heard.push(params) } }),
  'test/set'(change) {
    Object.assign(state, change);
    tell(clients, { method: 'thread/status/changed', params: { threadId: THREAD, status: statusNow() } });
    return state;
  },
  'test/ask'({ method, params }) {
    const request = { id: serial++, method, params: { threadId: THREAD, turnId: state.turnId, ...params } };
    pending.set(request.id, request);
    tell(subscribers, request);
    return request;
  },
  'test/answerInPane': ({ id }) => resolve(id),
  'test/heard': () => ({ heard: state.heard }),
};

function receive(client, { id, method, params, result }) {
  if (!method) {
    if (pending.has(id)) state.heard.push({ id, ...result });
    return resolve(id);
  }
  if (method === state.paneAnswersOn) for (const requestId of pending.keys()) resolve(requestId);
  if (id === undefined) return;
  const isRefused = !METHODS[method] || state.refuses.includes(method);
  const response = isRefused ? { error: { message: 'no' } } : { result: METHODS[method](params, client) ?? {} };
  tell([client], { id, ...response });
}

server.listen(process.argv[2], () => console.log('listening'));
