// A model for every client. Its reply depends on what was said since its last one: the first rule that fits gives it.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

let serial = 0;

function blockEvents({ text, tool, input }, index) {
  const [block, delta] = tool
    ? [
        { type: 'tool_use', id: `toolu_${++serial}`, name: tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ];
  return [
    { type: 'content_block_start', index, content_block: block },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

/** A reply is a text, a tool call, or several `calls` at once. `said` is text before a call. */
function partsOf({ said, calls, ...only }) {
  return [...(said ? [{ text: said }] : []), ...(calls ?? [only])];
}

function messagesEvents(reply) {
  const blocks = partsOf(reply);
  const usage = { input_tokens: 12_000, output_tokens: 20 };
  const message = { id: `msg_${++serial}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage };
  return [
    { type: 'message_start', message },
    ...blocks.flatMap(blockEvents),
    { type: 'message_delta', delta: { stop_reason: blocks.at(-1).tool ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function responseItem({ text, tool, namespace, input }) {
  serial++;
  return tool
    ? { type: 'function_call', call_id: `call_${serial}`, name: tool, namespace, arguments: JSON.stringify(input) }
    : { type: 'message', role: 'assistant', id: `msg_${serial}`, content: [{ type: 'output_text', text }] };
}

/** `beside` holds more calls, made in the same response. */
function responsesEvents(reply) {
  const id = `resp_${++serial}`;
  const items = [...partsOf(reply), ...(reply.beside ?? [])].map(responseItem);
  return [
    { type: 'response.created', response: { id } },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    {
      type: 'response.completed',
      response: { id, usage: { input_tokens: 100, output_tokens: 20, total_tokens: 120 } },
    },
  ];
}

function chatToolCall({ tool, input, callId }, index) {
  return {
    index,
    id: callId ?? `call_${++serial}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  };
}

/** Chat completions. These events have no `type`, and so no name in the stream. */
function chatEvents(reply) {
  const calls = (reply.calls ?? [reply]).filter(({ tool }) => tool).map(chatToolCall);
  const chunk = { id: `chat_${++serial}`, object: 'chat.completion.chunk', created: 1, model: 'mock' };
  const delta = {
    role: 'assistant',
    ...(calls.length > 0 ? { content: reply.said, tool_calls: calls } : { content: reply.text }),
  };
  const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
  return [
    { ...chunk, choices: [{ index: 0, delta, finish_reason: null }] },
    { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }], usage },
  ];
}

function geminiEvents(reply) {
  const parts = partsOf(reply).map(({ text, tool, input }) =>
    tool ? { functionCall: { name: tool, args: input } } : { text },
  );
  const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 };
  return [{ candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata }];
}

const ROUTES = {
  '/v1beta/models/MODEL:streamGenerateContent': geminiEvents,
  '/v1/messages': messagesEvents,
  '/v1/responses': responsesEvents,
  '/v1/chat/completions': chatEvents,
};

function newsIn({ messages, input, contents }) {
  const items = messages ?? input ?? contents;
  const last = items.findLastIndex(
    ({ role, type }) => ['assistant', 'model'].includes(role) || type === 'function_call',
  );
  return JSON.stringify(items.slice(last + 1));
}

export async function startModel() {
  const model = { rules: [], heard: [] };
  const server = createServer(async (request, response) => {
    const events = request.method === 'POST' && ROUTES[request.url.split('?')[0].replace(/[^/]+:/, 'MODEL:')];
    if (!events) return response.writeHead(404).end();
    const body = await json(request);
    // A client asks for a title by itself. That request has no tools, except in Codex.
    const isForTitle = !body.tools?.length || newsIn(body).includes('single-line task title');
    const news = isForTitle ? '' : newsIn(body);
    if (news) model.heard.push({ news, whole: JSON.stringify(body), userAgent: request.headers['user-agent'] });
    const reply = model.rules.find(({ on }) => news.includes(on)) ?? { text: 'That is all.' };
    if (reply.limit) return response.writeHead(429, reply.limit.headers).end(JSON.stringify(reply.limit.body));
    if (reply.error) return response.writeHead(400).end(JSON.stringify({ error: { code: 400, message: reply.error } }));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      events(reply)
        .map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
        .join(''),
    );
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}
