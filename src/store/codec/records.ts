import type * as z from 'zod/mini';
import { NeedsError } from '../../domain/errors';
import { summarise, validate } from '../../domain/shape/validate';
import { decodeText } from './decode-text';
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
export function decodeRecord<T>(bytes: Buffer, schema: z.ZodMiniType<T>, extension: Extension): T {
  const text = decodeText(bytes);
  return checked(schema, extension === '.json' ? readJson(text) : readYaml(text, { isRecord: true }));
}

/** Passing through the schema puts the keys in their order, and keeps us from writing what we could not read. */
export function encodeRecord<T extends object>(record: T, schema: z.ZodMiniType<T>, extension: Extension): Buffer {
  const ordered = checked(schema, record);
  return Buffer.from(extension === '.json' ? `${JSON.stringify(ordered, null, 2)}\n` : writeYaml(ordered));
}
