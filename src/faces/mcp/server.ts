// The MCP server. It reads a tool's arguments as clients really send them, and words a refusal in terms of them.
import {
  type CallToolResult,
  McpServer,
  type RequestId,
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
import { asNeedsError, errorLines, NeedsError, orNothing } from '../../domain/errors';
import { checkedArguments } from '../../domain/shape/validate';
import { isMapping, mappingIn } from '../../domain/shape/values';

/** Each wrapper between the model and us may have encoded the value once more. */
function decoded(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const inner = decoded(orNothing<unknown>(() => JSON.parse(value)));
  return typeof inner === 'object' ? inner : value;
}

function unpacked(schema: unknown, given: unknown): unknown {
  const { type, items, properties, additionalProperties, anyOf } = mappingIn(schema);
  if (Array.isArray(anyOf)) return anyOf.reduce((value: unknown, choice) => unpacked(choice, value), given);
  if (type !== 'array' && type !== 'object') return given;
  const value = decoded(given);
  if (Array.isArray(value)) return value.map((item) => unpacked(items, item));
  if (!isMapping(value)) return value;
  const schemaOf = (key: string): unknown => mappingIn(properties)[key] ?? additionalProperties;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unpacked(schemaOf(key), item)]));
}

/** Some clients send a list or an object as JSON text. Only where `shape` wants one is it read so: text stays text. */
function withJsonTextRead(shape: z.ZodMiniType, args: unknown): unknown {
  return unpacked(z.toJSONSchema(shape, { io: 'input' }), args);
}

/** The argument that stands for each flag that a mend can name. */
const ARGUMENTS: Record<string, string> = {
  '--change': 'change: true',
  '--decide-by': 'decideBy',
  '--default': 'default',
  '--diff': 'diff',
  '--dry-run': 'dryRun',
  '--from': 'evidence.files',
  '--if-revision': 'ifRevision',
  '--kind': 'kind',
  '--level': 'level',
  '--note': 'note',
  '--pop-on': 'popOn',
  '--recommend': 'recommendation',
  '--title': 'title',
  '--tz': 'tz',
  '--why': 'why',
};

const PHRASES: [forCommandLine: string | RegExp, forMcp: string][] = [
  ['Write each entry on a line that begins with "- ".', 'Send a JSON array: [ … ].'],
  ['Write it as "key: value" lines:', 'Send a JSON object with these keys:'],
  ['Put it in quotes, or write it as a | block.', 'Send a JSON string.'],
  ["--option 'key|label|consequence'", '{"key", "label", "consequence"} in options'],
  ['for example --note', 'for example evidence.note'],
  [/`--diff change\.diff`|--diff FILE/g, 'the text of a unified diff in diff'],
  ['`needs list --all`', 'needs_list with all: true'],
  [/`needs (status|list|show|wait|comment|withdraw)`/g, 'needs_$1'],
];

function reworded(advice: string): string {
  const phrased = PHRASES.reduce((text, [from, to]) => text.replaceAll(from, to), advice);
  // A whole command in backticks is for a shell, and keeps its flags.
  return phrased.replace(/`[^`]*`|(?<![\w-])--[a-z-]+/g, (word) => ARGUMENTS[word] ?? word);
}

/** Mends are written for the command line. A caller of a tool has arguments in JSON, and no flags or YAML. */
function withMcpAdvice({ code, message, hint, problems }: NeedsError): NeedsError {
  const mended = problems.map((problem) => ({ ...problem, mend: reworded(problem.mend) }));
  return new NeedsError(code, message, reworded(hint), mended);
}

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

/** Whether a message of the protocol may write. A tool's call that cannot be understood counts as a write. */
export function isWrite(tools: readonly ServedTool[], message: unknown): boolean {
  const { method, params } = mappingIn(message);
  if (method !== 'tools/call') return false;
  const { name, arguments: args } = mappingIn(params);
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
    const text = errorLines(withMcpAdvice(asNeedsError(error))).join('\n');
    return { isError: true, content: [{ type: 'text', text }] };
  }
}

export type McpRequest = { id: RequestId; signal: AbortSignal };

/** Serves both stdio and `/mcp`. `open` gives a fresh context for each call. */
export function mcpServer(
  tools: readonly ServedTool[],
  open: (request: McpRequest) => Context,
  agent: ServedAgent,
): McpServer {
  const server = new McpServer({ name: 'needs', version }, { instructions: INSTRUCTIONS });
  for (const tool of tools) {
    const { name, title, description, input, output } = tool;
    const annotations = annotationsOf(tool);
    // Each tool checks its own arguments, as the SDK's errors would omit our rules and hints.
    const inputSchema = standard(input, (value) => ({ value }));
    const outputSchema = standard(output, output['~standard'].validate);
    server.registerTool(name, { title, description, annotations, inputSchema, outputSchema }, (given, { mcpReq }) => {
      const { signal } = mcpReq;
      const call = (context: Context): unknown => {
        const args = withJsonTextRead(input, given);
        const perform = (fields: unknown): unknown => performOperation(context, tool.operation, fields);
        if (tool.call) return tool.call(args, { context, perform, agent, signal });
        const result = perform(checkedArguments(input, args));
        return tool.answer ? tool.answer(result) : result;
      };
      return answer(() => withoutBlocking(() => agent.acting(open(mcpReq)), call, signal));
    });
  }
  return server;
}
