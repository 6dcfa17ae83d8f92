import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';

export async function connected(transport) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  // The client checks results against the output schemas that it has listed.
  const { tools } = await client.listTools();
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  return {
    tools,
    close: () => client.close(),
    async ok(name, args) {
      const result = await call(name, args);
      if (result.isError) throw new Error(result.content[0].text);
      return result.structuredContent;
    },
    async refusal(name, args) {
      const result = await call(name, args);
      if (!result.isError) throw new Error(`${name} was not refused: ${result.content[0].text}`);
      return result.content[0].text;
    },
  };
}

/** The SDK's own client, on `needs mcp`. */
export function mcpIn(box, { script = box.needs, ...options } = {}) {
  return connected(
    new StdioClientTransport({ command: process.execPath, args: [script, 'mcp'], ...box.optionsFor(options) }),
  );
}

/** The SDK's own client, on a server's `/mcp`. */
export function mcpOver({ origin, token }, as = token) {
  const requestInit = { headers: { authorization: `Bearer ${as}` } };
  return connected(new StreamableHTTPClientTransport(new URL('/mcp', origin), { requestInit }));
}
