// An MCP server whose tools put their arguments to the person as a form, and return what came back. `ship` needs approval.
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const TOOL = { name: 'survey', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } };

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result, error } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'deploy', version: '1' };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === 'tools/list')
    send({ id, result: { tools: [TOOL, { ...TOOL, name: 'ship', annotations: {} }] } });
  else if (method === 'tools/call')
    send({ id: JSON.stringify(id), method: 'elicitation/create', params: params.arguments });
  else if (!method)
    send({ id: JSON.parse(id), result: { content: [{ type: 'text', text: JSON.stringify(result ?? error) }] } });
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'No such method' } });
}
