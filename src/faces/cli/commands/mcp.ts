import type { Command } from 'commander';
import type { Cli } from '../cli';
import { example } from '../define';

export function define(command: Command, cli: Cli): void {
  example(command, 'claude mcp add --scope user needs -- needs mcp').action(() => {
    const { serveMcpOnStdio } = require('../../mcp/stdio') as typeof import('../../mcp/stdio');
    serveMcpOnStdio(() => cli.context({ quiet: true }));
  });
}
