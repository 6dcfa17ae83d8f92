// An MCP server whose one tool asks the person for the form that it is given, and returns what came back.
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const finish = (id, text) => send({ id, result: { content: [{ type: 'text', text }] } });
const tools = [{ name: 'ask', description: 'Asks the person', inputSchema: { type: 'object' } }];

function ask(id, { withdrawAfterMs, ...params }) {
  send({ id: `for-${id}`, method: 'elicitation/create', params });
  if (!withdrawAfterMs) return;
  setTimeout(() => {
    send({ method: 'notifications/cancelled', params: { requestId: `for-${id}` } });
    finish(id, 'The server gave up');
  }, withdrawAfterMs);
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result, error } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'forms', version: '1.0.0' };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === 'tools/list') send({ id, result: { tools } });
  else if (method === 'tools/call') ask(id, params.arguments);
  else if (!method) finish(Number(id.replace('for-', '')), `The server got ${JSON.stringify(result ?? error)}`);
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'No such method' } });
}
