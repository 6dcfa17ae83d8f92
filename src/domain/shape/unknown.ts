import type * as z from 'zod/mini';
import { STORED_WORDS } from '../../../schemas/fields';
import type { Problem } from '../errors';
import { quoted } from '../text/on-demand';
import { definitionOf } from './validate';
import { isMapping } from './values';

function collect(shape: z.core.$ZodType, value: unknown, field: string, problems: Problem[]): void {
  const words = STORED_WORDS.get(shape);
  if (value === undefined || value === null || words?.includes(String(value))) return;
  const definition = definitionOf(shape);
  if (words) {
    const message = `is ${quoted(String(value))}, which this release does not know`;
    const mend = `Upgrade needs on this host. If it is a slip of the hand, write one of ${words.join(', ')}.`;
    problems.push({ rule: 'schema', field, message, mend });
  } else if ('innerType' in definition) {
    collect(definition.innerType, value, field, problems);
  } else if (definition.type === 'array' && Array.isArray(value)) {
    for (const [at, item] of value.entries()) collect(definition.element, item, `${field}[${at}]`, problems);
  } else if (definition.type === 'object' && isMapping(value)) {
    for (const key in definition.shape) {
      const inner = value[key] !== undefined && definition.shape[key];
      if (inner) collect(inner, value[key], field ? `${field}.${key}` : key, problems);
    }
  }
}

/** Each stored field of a record that holds a word which this release does not know. */
export function unknownValuesIn(shape: z.core.$ZodType, value: unknown, field = ''): Problem[] {
  const problems: Problem[] = [];
  collect(shape, value, field, problems);
  return problems;
}

/** The first of them in words, as a reason not to act on the record; nothing where all of it is understood. */
export function whyNotUnderstood(shape: z.core.$ZodType, record: object): string | undefined {
  const [first] = unknownValuesIn(shape, record);
  return first && `its "${first.field}" ${first.message}`;
}
