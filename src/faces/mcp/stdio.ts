import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Context } from '../../app/context/context';
import { ServedAgent } from '../../app/needs/served-agent';
import { mcpServer, servedTools } from './server';

/** Serves until the client closes stdin. Stdout carries the protocol and nothing else. */
export function serveMcpOnStdio(open: () => Context): void {
  const agent = new ServedAgent();
  const { close } = serveStdio(() => mcpServer(servedTools(), open, agent));
  // A wait that outlived its client would record a ruling as seen when nobody saw it.
  process.stdin.once('end', () => setTimeout(close, 0).unref());
}
