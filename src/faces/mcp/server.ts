import { type CallToolResult, McpServer, type StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import * as z from 'zod/mini';
import { version } from '../../../package.json';
import { STORED_WORDS } from '../../../schemas/fields';
import type { Context } from '../../app/context/context';
import { withoutBlocking } from '../../app/events/gates';
import type { ServedAgent } from '../../app/needs/served-agent';
import { asNeedsError } from '../../domain/errors';
import { errorLines } from '../words/errors';
import { withMcpAdvice } from './advice';
import { HISTORY_TOOL } from './history-tool';
import { withJsonTextRead } from './json-text';
import { NEED_TOOLS } from './need-tools';
import { SHARED_TOOLS } from './shared-tools';

type Validate = StandardSchemaWithJSON['~standard']['validate'];

const TOOLS = [...NEED_TOOLS, HISTORY_TOOL, ...SHARED_TOOLS];

const INSTRUCTIONS =
  'Ask the person with needs_add when a decision is theirs, and bring the evidence to decide it in seconds. ' +
  'Ask before you make an edit, then call needs_wait. Silence is not consent: go on only with a ruling or a default.';

/** Whether a call may write. One that cannot be understood counts as a write. */
export function isWriteCall(name: unknown, args: unknown): boolean {
  const tool = TOOLS.find((each) => each.name === name);
  try {
    return !(tool?.annotations.readOnlyHint || tool?.onlyReads?.(withJsonTextRead(tool.input, args)));
  } catch {
    return true;
  }
}

/** Lists the words of this release, and allows others: a record of a later one may hold them. */
function nameKnownWords(about: { zodSchema: z.core.$ZodType; jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  const words = STORED_WORDS.get(about.zodSchema);
  if (words) about.jsonSchema.anyOf = [{ enum: [...words] }, { type: 'string' }];
}

function standard(shape: z.ZodMiniType, validate: Validate): StandardSchemaWithJSON {
  const describe = (): Record<string, unknown> => z.toJSONSchema(shape, { io: 'input', override: nameKnownWords });
  return { '~standard': { version: 1, vendor: 'needs', validate, jsonSchema: { input: describe, output: describe } } };
}

async function answer(run: () => unknown): Promise<CallToolResult> {
  try {
    const text = JSON.stringify(await run());
    return { content: [{ type: 'text', text }], structuredContent: JSON.parse(text) };
  } catch (error) {
    return {
      isError: true,
      content: [{ type: 'text', text: errorLines(withMcpAdvice(asNeedsError(error))).join('\n') }],
    };
  }
}

/** Serves both stdio and `/mcp`. `open` gives a fresh context for each call. */
export function mcpServer(open: () => Context, agent: ServedAgent): McpServer {
  const server = new McpServer({ name: 'needs', version }, { instructions: INSTRUCTIONS });
  for (const tool of TOOLS) {
    const { name, title, description, annotations, input, output } = tool;
    // Each tool checks its own arguments, as the SDK's errors would omit our rules and hints.
    const inputSchema = standard(input, (value) => ({ value }));
    const outputSchema = standard(output, output['~standard'].validate);
    server.registerTool(name, { title, description, annotations, inputSchema, outputSchema }, (args, { mcpReq }) =>
      answer(() =>
        withoutBlocking(
          () => agent.acting(open()),
          (context) => tool.run(withJsonTextRead(input, args), { context, agent, signal: mcpReq.signal }),
          mcpReq.signal,
        ),
      ),
    );
  }
  return server;
}
