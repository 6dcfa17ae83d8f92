import { type Define, example } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'claude mcp add --scope user needs -- needs mcp').action(() => {
    const { serveMcpOnStdio } = require('../../mcp/stdio') as typeof import('../../mcp/stdio');
    serveMcpOnStdio(() => cli.context({ quiet: true }));
  });
};
