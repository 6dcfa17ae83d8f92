// Reads a tool's arguments as clients really send them, and rewords a refusal in terms of those arguments.
import * as z from 'zod/mini';
import { NeedsError, orNothing } from '../../domain/errors';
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
export function withJsonTextRead(shape: z.ZodMiniType, args: unknown): unknown {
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
export function withMcpAdvice({ code, message, hint, problems }: NeedsError): NeedsError {
  const mended = problems.map((problem) => ({ ...problem, mend: reworded(problem.mend) }));
  return new NeedsError(code, message, reworded(hint), mended);
}
