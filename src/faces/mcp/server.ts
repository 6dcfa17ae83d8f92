import {
  type CallToolResult,
  McpServer,
  type StandardSchemaWithJSON,
  type ToolAnnotations,
} from '@modelcontextprotocol/server';
import * as z from 'zod/mini';
import { version } from '../../../package.json';
import { STORED_WORDS } from '../../../schemas/fields';
import type { Context } from '../../app/context/context';
import { withoutBlocking } from '../../app/events/events';
import type { ServedAgent } from '../../app/needs/served-agent';
import type { Operation, Tool } from '../../app/operations/operation';
import { allOperations, performOperation } from '../../app/operations/table';
import * as outputs from '../../app/operations/tool-outputs';
import { asNeedsError, orNothing } from '../../domain/errors';
import { checkedArguments } from '../../domain/shape/validate';
import { derivedLines } from '../words/added';
import { errorLines } from '../words/errors';
import { withJsonTextRead, withMcpAdvice } from './arguments';

type Validate = StandardSchemaWithJSON['~standard']['validate'];

export interface ServedTool extends Tool {
  input: z.ZodMiniType;
  operation: Operation;
}

const INSTRUCTIONS =
  'Ask the person with needs_add when a decision is theirs, and bring the evidence to decide it in seconds. ' +
  'Ask before you make an edit, then call needs_wait. Silence is not consent: go on only with a ruling or a default.';

/** The tools that the table declares. Building their schemas takes time, so a server does it once. */
export function servedTools(): ServedTool[] {
  return allOperations().flatMap((operation) =>
    operation.tool ? { input: operation.input, ...operation.tool(outputs), operation } : [],
  );
}

/** Whether a call may write. One that cannot be understood counts as a write. */
export function isWriteCall(tools: readonly ServedTool[], name: unknown, args: unknown): boolean {
  const tool = tools.find((each) => each.name === name);
  if (!tool?.onlyReads) return tool?.effect !== 'reads';
  return !orNothing(() => tool.onlyReads?.(checkedArguments(tool.input, withJsonTextRead(tool.input, args))));
}

function annotationsOf({ effect }: Tool): ToolAnnotations {
  const { destructive, idempotent } = effect === 'reads' ? { destructive: false, idempotent: true } : effect;
  return {
    readOnlyHint: effect === 'reads',
    destructiveHint: destructive,
    idempotentHint: idempotent,
    openWorldHint: false,
  };
}

function callTool(
  tool: ServedTool,
  given: unknown,
  context: Context,
  agent: ServedAgent,
  signal: AbortSignal,
): unknown {
  const args = withJsonTextRead(tool.input, given);
  const perform = (input: unknown, within = context): unknown => performOperation(within, tool.operation, input);
  if (tool.call) {
    return tool.call(args, {
      context,
      perform,
      agent,
      signal,
      describeAdded: (added) => derivedLines(added, context.now()),
    });
  }
  const result = perform(checkedArguments(tool.input, args));
  return tool.answer ? tool.answer(result) : result;
}

/** Lists the known words of a stored enum, and allows any other, as a later release may have stored a new one. */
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
export function mcpServer(tools: readonly ServedTool[], open: () => Context, agent: ServedAgent): McpServer {
  const server = new McpServer({ name: 'needs', version }, { instructions: INSTRUCTIONS });
  for (const tool of tools) {
    const { name, title, description, input, output } = tool;
    const annotations = annotationsOf(tool);
    // Each tool checks its own arguments, as the SDK's errors would omit our rules and hints.
    const inputSchema = standard(input, (value) => ({ value }));
    const outputSchema = standard(output, output['~standard'].validate);
    server.registerTool(name, { title, description, annotations, inputSchema, outputSchema }, (args, { mcpReq }) =>
      answer(() =>
        withoutBlocking(
          () => agent.acting(open()),
          (context) => callTool(tool, args, context, agent, mcpReq.signal),
          mcpReq.signal,
        ),
      ),
    );
  }
  return server;
}
