import type * as z from 'zod/mini';
import { NeedsError } from '../../domain/errors';
import { summarise, validate } from '../../domain/shape/validate';
import { decodeText } from '../../system/decode-text';
import type * as Comments from './comments';
import { assertShallow, readYaml } from './read-yaml';
import { writeYaml } from './write-yaml';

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

/** An error's message reads on from the name of the file. */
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

function commentCodec(): typeof Comments {
  return require('./comments');
}

/** A diff often holds a `#`, so a file that is just as we would write it is not parsed for comments. */
export function commentsOf({ bytes, record }: Stored, extension: Extension): Comments.Comment[] {
  const text = decodeText(bytes);
  const mayHaveSome = /#|^[ \t]*\/\//m.test(text) && text !== textOf(record, extension);
  return mayHaveSome ? commentCodec().readComments(text) : [];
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
  return Buffer.from(commentCodec().withComments(text, comments, extension === '.json' ? '//' : '#'));
}
