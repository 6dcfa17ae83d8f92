// An MCP server. `look` returns at once. `order` shows a form, and returns once there is a file `go-on` in the home folder.
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const tools = ['look', 'order'].map((name) => ({ name, description: name, inputSchema: { type: 'object' } }));
const requestedSchema = { type: 'object', properties: { size: { type: 'string', enum: ['Small', 'Large'] } } };
const serverInfo = { name: 'shop', version: '1' };

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (!method || id === undefined) return;
  if (method === 'initialize')
    return send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  if (method === 'tools/list') return send({ id, result: { tools } });
  if (method !== 'tools/call') return send({ id, error: { code: -32601, message: 'No such method' } });
  if (params.name === 'order') {
    send({ id: 'form', method: 'elicitation/create', params: { message: 'Which size?', requestedSchema } });
    while (!existsSync(`${process.env.HOME}/go-on`)) await sleep(200);
  }
  send({ id, result: { content: [{ type: 'text', text: 'Done.' }] } });
});
