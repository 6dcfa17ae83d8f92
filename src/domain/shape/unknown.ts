import type * as z from 'zod/mini';
import { STORED_WORDS } from '../../../schemas/fields';
import type { Problem } from '../errors';
import { quoted } from '../text/clipped';
import { definitionOf } from './conform';
import { isMapping } from './values';

/** Each stored field of a record that holds a word which this release does not know. */
export function unknownValuesIn(shape: z.core.$ZodType, value: unknown, field = ''): Problem[] {
  if (value === undefined || value === null) return [];
  const words = STORED_WORDS.get(shape);
  if (words) {
    if (words.includes(String(value))) return [];
    const message = `is ${quoted(String(value))}, which this release does not know`;
    const mend = `Upgrade needs on this host. If it is a slip of the hand, write one of ${words.join(', ')}.`;
    return [{ rule: 'schema', field, message, mend }];
  }
  const definition = definitionOf(shape);
  if ('innerType' in definition) return unknownValuesIn(definition.innerType, value, field);
  if (definition.type === 'array' && Array.isArray(value)) {
    return value.flatMap((item, at) => unknownValuesIn(definition.element, item, `${field}[${at}]`));
  }
  if (definition.type !== 'object' || !isMapping(value)) return [];
  return Object.entries(definition.shape).flatMap(([key, inner]) =>
    unknownValuesIn(inner, value[key], field ? `${field}.${key}` : key),
  );
}

/** The first of them in words, as a reason not to act on the record; nothing where all of it is understood. */
export function whyNotUnderstood(shape: z.core.$ZodType, record: object): string | undefined {
  const [first] = unknownValuesIn(shape, record);
  return first && `its "${first.field}" ${first.message}`;
}
