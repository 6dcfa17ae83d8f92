import type * as Yaml from 'yaml';
import type * as z from 'zod/mini';
import { NeedsError } from '../../domain/errors';
import { summarise, validate } from '../../domain/shape/validate';
import { unicodeEscape } from '../../domain/text/visible';
import { decodeText } from '../../system/files/read';
import type * as Comments from './comments';
import { assertShallow, readYaml } from './read-yaml';

// We pick the style of each text. Left to itself, the `yaml` package loses the spaces of a blank block such as " \n",
// and writes characters bare that PyYAML refuses. These styles are also the ones that `readSimpleYaml` can read.

const PLAIN = /^[A-Za-z_/][\w ./,()?'-]*$/;
/** What a YAML 1.1 reader takes for another type. The package's `compat` knows too, but costs a hook a millisecond. */
const TYPED_IN_1_1 = /^(?:y|n|yes|no|on|off|e-?\d+)$/i;
/** Legal in JSON strings, but a line break or unprintable to some YAML reader; or reordering text on screen. */
const UNSAFE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;
const CONTROL = /[\0-\x08\x0b-\x1f]|[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]/;

/** Whether every reader gives the same text back from a `|` block. They differ on blank space at a block's edges. */
function fitsBlock(text: string): boolean {
  if (!text.includes('\n') || /^\s/.test(text) || CONTROL.test(text) || text.search(UNSAFE) >= 0) return false;
  const lastLine = text.slice(text.lastIndexOf('\n', text.length - 2) + 1);
  return lastLine.trim() !== '' && !/[ \t]$/.test(text);
}

export function writeYaml(record: object): string {
  const yaml = require('yaml') as typeof Yaml;
  const document = new yaml.Document(record, { aliasDuplicateObjects: false });
  yaml.visit(document, {
    Scalar(place, node) {
      if (typeof node.value !== 'string' || (PLAIN.test(node.value) && !TYPED_IN_1_1.test(node.value))) return;
      node.type = place !== 'key' && fitsBlock(node.value) ? 'BLOCK_LITERAL' : 'QUOTE_DOUBLE';
    },
  });
  const text = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, singleQuote: false });
  return text.replace(UNSAFE, unicodeEscape);
}

export type Extension = '.yaml' | '.json';

function readJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    assertShallow(value);
    return value;
  } catch {
    // Comments and trailing commas are what an edit by hand leaves, and YAML reads them.
    return readYaml(text);
  }
}

function checked<T>(schema: z.ZodMiniType<T>, data: unknown): T {
  if (data === null) throw new NeedsError('usage', 'is empty', 'Restore it from another machine, or remove it.');
  const { value, problems } = validate(schema, data);
  if (value === undefined) throw new NeedsError('usage', summarise(problems), 'Mend each field.', problems);
  return value;
}

/** An error's message is worded to follow the name of the file. */
export function decodeRecord<T>(bytes: Uint8Array, schema: z.ZodMiniType<T>, extension: Extension): T {
  const text = decodeText(bytes);
  return checked(schema, extension === '.json' ? readJson(text) : readYaml(text, { isRecord: true }));
}

/** A record, and the bytes that it was read from. */
export interface Stored<T = object> {
  bytes: Uint8Array;
  record: T;
}

function textOf(record: object, extension: Extension): string {
  return extension === '.json' ? `${JSON.stringify(record, null, 2)}\n` : writeYaml(record);
}

/** A diff often contains a `#`, so a file that is just as we would write it is not parsed for comments. */
export function commentsOf({ bytes, record }: Stored, extension: Extension): Comments.Comment[] {
  const text = decodeText(bytes);
  const mayHaveSome = /#|^[ \t]*\/\//m.test(text) && text !== textOf(record, extension);
  return mayHaveSome ? (require('./comments') as typeof Comments).readComments(text) : [];
}

/**
 * Passing through the schema puts the keys in their order, and keeps us from writing what we could not read. The
 * comments of the `replaced` versions are carried over.
 */
export function encodeRecord<T extends object>(
  record: T,
  schema: z.ZodMiniType<T>,
  extension: Extension,
  replaced: readonly Stored[] = [],
): Uint8Array {
  const text = textOf(checked(schema, record), extension);
  const comments = replaced.map((version) => commentsOf(version, extension));
  if (comments.flat().length === 0) return Buffer.from(text);
  const { withComments } = require('./comments') as typeof Comments;
  return Buffer.from(withComments(text, comments, extension === '.json' ? '//' : '#'));
}
