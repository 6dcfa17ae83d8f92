import * as z from 'zod/mini';
import type { Field, Question } from '../../../schemas/dialog';
import { NeedsError, orNothing } from '../errors';
import { plural } from '../text/words';

// The fields of an MCP server's form. Each rule is declared once, so what is shown is what is checked.

type Value = string | number | boolean | string[];

interface Rule {
  words: string;
  holds(value: Value): boolean;
}

const FORMATS = new Map([
  ['email', 'an email address'],
  ['uri', 'an address such as https://example.com'],
  ['date', 'a date such as 2027-01-31'],
  ['date-time', 'a time such as 2027-01-31T09:30:00Z'],
]);

/** Apart from the words, so that the page, which only shows the rules, loads no zod. */
function hasFormat(format: string, value: Value): boolean {
  const schemas: Record<string, () => z.ZodMiniType> = {
    email: () => z.email(),
    uri: () => z.url().check(z.regex(/^[!-~]+$/)),
    date: () => z.iso.date(),
    'date-time': () => z.iso.datetime({ offset: true }).check(z.regex(/T..:..:/)),
  };
  return schemas[format]?.().safeParse(value).success === true;
}

const MATCH_WITHIN_MS = 1000;
/** A number keeps this many digits for sure. */
const SAFE_DIGITS = 15;

function regexOf(pattern: string): RegExp | undefined {
  return orNothing(() => new RegExp(pattern, 'u')) ?? orNothing(() => new RegExp(pattern));
}

/** A server's pattern can backtrack for hours, and only a script can be given a time limit. */
function matches(pattern: string, text: string): boolean {
  const { runInNewContext } = process.getBuiltinModule('node:vm');
  const given = { regex: regexOf(pattern), text };
  return orNothing(() => runInNewContext('regex.test(text)', given, { timeout: MATCH_WITHIN_MS })) === true;
}

export function isCheckable({ format, pattern = '' }: Pick<Field, 'format' | 'pattern'>): boolean {
  return (format === undefined || FORMATS.has(format)) && regexOf(pattern) !== undefined;
}

/** The rules that count for a field's type, as in JSON Schema. */
export function rulesOf(field: Field, checksFormat?: typeof hasFormat): Rule[] {
  const { type, format = '', pattern } = field;
  const rule = <T>(limit: T | undefined, words: (limit: T) => string, holds: (value: Value, limit: T) => boolean) =>
    limit === undefined ? [] : [{ words: words(limit), holds: (value: Value) => holds(value, limit) }];
  const size = (value: Value): number => (typeof value === 'object' ? value : [...String(value)]).length;
  const sized = (least: number | undefined, most: number | undefined, unit: string): Rule[] => [
    ...rule(
      least,
      (n) => `at least ${plural(n, unit)}`,
      (value, n) => size(value) >= n,
    ),
    ...rule(
      most,
      (n) => `at most ${plural(n, unit)}`,
      (value, n) => size(value) <= n,
    ),
  ];
  if (type === 'boolean') return [];
  if (type === 'array') return sized(field.minItems, field.maxItems, 'choice');
  if (type === 'string')
    return [
      ...rule(FORMATS.get(format), String, (value) => checksFormat?.(format, value) === true),
      ...sized(field.minLength, field.maxLength, 'character'),
      ...rule(
        pattern,
        (source) => `a match for ${source}`,
        (value, source) => matches(source, String(value)),
      ),
    ];
  return [
    type === 'integer'
      ? { words: 'a whole number', holds: Number.isSafeInteger }
      : { words: 'a number', holds: Number.isFinite },
    ...rule(
      field.minimum,
      (n) => `at least ${n}`,
      (value, n) => Number(value) >= n,
    ),
    ...rule(
      field.exclusiveMinimum,
      (n) => `over ${n}`,
      (value, n) => Number(value) > n,
    ),
    ...rule(
      field.maximum,
      (n) => `at most ${n}`,
      (value, n) => Number(value) <= n,
    ),
    ...rule(
      field.exclusiveMaximum,
      (n) => `under ${n}`,
      (value, n) => Number(value) < n,
    ),
  ];
}

/** NaN for a text that is no decimal number, or that would arrive as another number than was typed. */
function numberIn(text: string): number {
  const digits = /^[+-]?(\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?$/i.exec(text)?.[1];
  const isExact = digits && (digits.replace(/^[0.]+|\.|0+$/g, '').length <= SAFE_DIGITS || `${Number(text)}` === text);
  return isExact ? Number(text) : Number.NaN;
}

/** What the server gets for a pick; nothing for a field that is left out. It throws where the pick breaks a rule. */
export function fieldValue({ question, options, field }: Question, pick: readonly string[]): Value | undefined {
  const sent = pick.map((label) => options.find((option) => option.label === label)?.sentAs ?? label);
  const [first] = sent;
  if (field?.required && first === undefined)
    throw new NeedsError('usage', `"${question}" is required.`, 'Fill it in, or deny the form.');
  if (!field || first === undefined) return undefined;
  const value = { string: first, array: sent, boolean: first === 'true' }[field.type as string] ?? numberIn(first);
  const broken = rulesOf(field, hasFormat).find(({ holds }) => !holds(value));
  if (broken) throw new NeedsError('usage', `"${question}" takes ${broken.words}.`, `Change "${pick.join(', ')}".`);
  return value;
}
