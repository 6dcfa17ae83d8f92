import * as z from 'zod/mini';

const ISO = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)`;
const TIME_RULE = 'must be an ISO time with its zone, such as 2027-01-05T09:00:00Z';

function timeMatching(pattern: RegExp): z.ZodMiniString<string> {
  const exists = (text: string): boolean => text === '' || !Number.isNaN(Date.parse(text));
  return z.string().check(z.regex(pattern, TIME_RULE), z.refine(exists, TIME_RULE));
}

export const time = timeMatching(new RegExp(`^${ISO}$`));
export const timeOrEmpty = timeMatching(new RegExp(`^(${ISO})?$`));
export const filled = z.string().check(z.regex(/\S/, 'is empty'));
export const count = z.int().check(z.gte(0, 'must be 0 or more'));
export const singleLine = z.regex(/^[^\n\r\u0085\u2028\u2029]*$/, 'must be one line');

/** Text of 1 to `most` characters. `length` would count UTF-16 units, and so an emoji twice. */
export function characters(most: number): z.ZodMiniString<string> {
  const fits = (text: string): boolean => text.length <= most || (text.length <= 2 * most && [...text].length <= most);
  return filled.check(z.refine(fits, `is longer than ${most} characters`));
}

/** The known words of each `storedEnum`. */
export const STORED_WORDS = new WeakMap<z.core.$ZodType, readonly string[]>();

/**
 * An enum in a stored record. A word that a later release added is read and kept as it is, though the type names only
 * the known ones. `unknownValuesIn` finds it, for those who must not act on such a record.
 */
export function storedEnum<const Word extends string>(words: readonly Word[]): z.ZodMiniType<Word, Word> {
  const schema = z.string();
  STORED_WORDS.set(schema, words);
  return schema as z.ZodMiniType as z.ZodMiniType<Word, Word>;
}
