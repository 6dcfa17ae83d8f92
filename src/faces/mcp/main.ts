// The entry of mcp.js.

import { type JSONRPCMessage, type RequestId, serializeMessage } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Context } from '../../app/context/context';
import { ServedAgent } from '../../app/needs/served-agent';
import { openContext } from '../../app/startup/open-context';
import { mainOf } from '../cli/cli';
import { type McpRequest, mcpServer, servedTools } from './server';

/** Tells a call whether its reply was written. The SDK's own `send` is content once a reply is queued. */
class ConfirmingTransport extends StdioServerTransport {
  private readonly waiting = new Map<RequestId, (isSent: boolean) => void>();

  afterReply({ id, signal }: McpRequest, then: (isSent: boolean) => void): void {
    this.waiting.set(id, then);
    // A call that is cancelled gets no reply.
    const giveUp = (): unknown => this.waiting.delete(id) && then(false);
    if (signal.aborted) giveUp();
    else signal.addEventListener('abort', giveUp);
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    const id = 'method' in message ? undefined : message.id;
    const then = id === undefined ? undefined : this.waiting.get(id);
    if (id === undefined || !then) return super.send(message);
    this.waiting.delete(id);
    process.stdout.write(serializeMessage(message), (error) => then(!error && 'result' in message));
  }
}

/** Serves until the client closes stdin. Stdout carries the protocol and nothing else. */
export const main = mainOf('mcp', (command, cli) =>
  command.action(() => {
    const transport = new ConfirmingTransport();
    const open = (request: McpRequest): Context => ({
      ...openContext(cli.contextOptions({ quiet: true })),
      afterReply: (then) => transport.afterReply(request, then),
    });
    const agent = new ServedAgent();
    const tools = servedTools();
    const { close } = serveStdio(() => mcpServer(tools, open, agent), { transport });
    // A wait that outlived its client would record a ruling as seen when nobody saw it.
    process.stdin.once('end', () => setTimeout(close, 0).unref());
  }),
);
