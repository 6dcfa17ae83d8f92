// The entry of mcp.js.

import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Context } from '../../app/context/context';
import { ServedAgent } from '../../app/needs/served-agent';
import { openContext } from '../../app/startup/open-context';
import { mainOf } from '../cli/cli';
import { mcpServer, servedTools } from './server';

/** Serves until the client closes stdin. Stdout carries the protocol and nothing else. */
export const main = mainOf('mcp', (command, cli) =>
  command.action(() => {
    const open = (): Context => openContext(cli.contextOptions({ quiet: true }));
    const agent = new ServedAgent();
    const tools = servedTools();
    const { close } = serveStdio(() => mcpServer(tools, open, agent));
    // A wait that outlived its client would record a ruling as seen when nobody saw it.
    process.stdin.once('end', () => setTimeout(close, 0).unref());
  }),
);
