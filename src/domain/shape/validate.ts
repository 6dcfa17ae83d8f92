import * as z from 'zod/mini';
import { STORED_WORDS, time, timeOrEmpty } from '../../../schemas/fields';
import { LIMITS } from '../../../schemas/limits';
import { NeedsError, type Problem } from '../errors';
import { quoted } from '../text/on-demand';
import { nearest } from '../text/words';
import { isMapping, TypedScalar } from './values';

type Shape = z.core.$ZodType;
type Definition = z.core.$ZodTypes['_zod']['def'];

const TRUTH: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };

/** A value that no schema speaks for keeps the type that YAML gave it. */
function plain(value: unknown): unknown {
  if (value instanceof TypedScalar) return value.value;
  if (Array.isArray(value)) return value.map(plain);
  return isMapping(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)])) : value;
}

function textOf(value: unknown): string | undefined {
  if (value === null) return '';
  if (value instanceof TypedScalar) return value.source;
  return typeof value === 'object' ? undefined : String(value);
}

function wordIn(words: readonly string[], text: string): string | undefined {
  const wanted = text.trim().toLowerCase();
  return words.find((word) => word.toLowerCase() === wanted);
}

/** Most schemas are lazy, so that a command builds only those that it uses. */
export function definitionOf(shape: Shape): Definition {
  const { _zod: inside } = shape as z.core.$ZodTypes;
  return 'innerType' in inside && inside.def.type === 'lazy' ? definitionOf(inside.innerType) : inside.def;
}

/**
 * Reads a value the way its writer meant it, guided by the schema: a scalar in a text field is the text as typed,
 * null is empty, and a word of an enum may come in any case. What cannot be read so is reported and left out.
 */
export function conform(shape: Shape, value: unknown, field: string, problems: Problem[]): unknown {
  if (value === undefined) return undefined;
  const definition = definitionOf(shape);
  const reject = (message: string, mend: string): undefined => {
    if (problems.length < LIMITS.problems) problems.push({ rule: 'schema', field, message, mend });
  };
  switch (definition.type) {
    case 'optional':
    case 'default':
    case 'prefault': {
      const isText = definition.type === 'optional' && definitionOf(definition.innerType).type === 'string';
      return value === null && !isText ? undefined : conform(definition.innerType, value, field, problems);
    }
    case 'nullable':
      return value === null ? null : conform(definition.innerType, value, field, problems);
    case 'string': {
      const text = textOf(value) ?? reject('must be text', 'Put it in quotes, or write it as a | block.');
      const words = STORED_WORDS.get(shape);
      if (words && text?.trim() === '') return reject('is empty', `Write one of ${words.join(', ')}.`);
      if (words && text) return wordIn(words, text) ?? text;
      // Python's YAML writer, among others, puts a space for the T.
      return shape === time || shape === timeOrEmpty ? text?.replace(' ', 'T') : text;
    }
    case 'boolean':
      return TRUTH[textOf(value)?.toLowerCase() ?? ''] ?? reject('must be true or false', 'Write true or false.');
    case 'number': {
      const text = textOf(plain(value))?.trim();
      return text && !Number.isNaN(Number(text)) ? Number(text) : reject('must be a number', 'Write it in digits.');
    }
    case 'enum': {
      const words = Object.values(definition.entries).map(String);
      const text = textOf(value)?.trim() ?? '';
      const word = wordIn(words, text);
      if (word !== undefined) return word;
      return reject(`${quoted(text)} is not one of ${words.join(', ')}`, `Did you mean "${nearest(text, words)}"?`);
    }
    case 'array': {
      if (value === null) return [];
      if (!Array.isArray(value)) return reject('must be a list', 'Write each entry on a line that begins with "- ".');
      const items = value.map((item, index) => conform(definition.element, item, `${field}[${index}]`, problems));
      return items.filter((item) => item !== undefined);
    }
    case 'object': {
      if (value === null || isMapping(value)) return conformFields(definition, value ?? {}, field, problems);
      const keys = Object.keys(definition.shape).join(', ');
      return reject('must be a mapping', `Write it as "key: value" lines: ${keys}.`);
    }
    case 'union': {
      const fits = (option: Shape): boolean => (definitionOf(option).type === 'array') === Array.isArray(value);
      const mapping = isMapping(value) && definition.options.find((each) => definitionOf(each).type === 'object');
      const option = mapping || definition.options.find(fits);
      return option ? conform(option, value, field, problems) : plain(value);
    }
    case 'record': {
      if (!isMapping(value)) return plain(value);
      const read = (key: string): unknown => conform(definition.valueType, value[key], `${field}.${key}`, problems);
      return Object.fromEntries(Object.keys(value).map((key) => [key, read(key)]));
    }
    default:
      return plain(value);
  }
}

function conformFields(
  { shape, catchall }: z.core.$ZodObjectDef,
  value: Record<string, unknown>,
  parent: string,
  problems: Problem[],
): Record<string, unknown> {
  const isStrict = catchall !== undefined && definitionOf(catchall).type === 'never';
  const result: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    const field = parent ? `${parent}.${key}` : key;
    const known = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (known) {
      const item = conform(known, value[key], field, problems);
      if (item !== undefined) result[key] = item;
    } else if (!isStrict) {
      if (key !== '__proto__') result[key] = plain(value[key]);
    } else if (value[key] !== undefined && problems.length < LIMITS.problems) {
      problems.push({ rule: 'schema', field, message: 'is not a known key', mend: mendForKey(key, shape, parent) });
    }
  }
  return result;
}

/** The nearest valid key, which may lie one level down: `note` for `evidence.note`. */
function mendForKey(key: string, shape: z.core.$ZodShape, parent: string): string {
  const keys = Object.keys(shape);
  const outerKey = keys.find((name) => {
    const outer = definitionOf(shape[name] as Shape);
    const inner = 'innerType' in outer ? definitionOf(outer.innerType) : outer;
    return inner.type === 'object' && Object.hasOwn(inner.shape, key);
  });
  const guess = outerKey ? `${outerKey}.${key}` : nearest(key, keys);
  return `Did you mean "${guess}"? The keys${parent ? ` of ${parent}` : ''} are ${keys.join(', ')}.`;
}

type Validated<T> = { value: T; problems: [] } | { value: undefined; problems: Problem[] };

function problemOf(issue: z.core.$ZodIssue): Problem {
  const parts = issue.path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`));
  const field = parts.join('').replace(/^\./, '');
  if (issue.input === undefined) return { rule: 'schema', field, message: 'is missing', mend: `Add ${field}.` };
  const general = issue.code === 'invalid_type' ? `must be of type ${issue.expected}` : 'is not valid';
  const message = issue.message === 'Invalid input' ? general : issue.message;
  return { rule: 'schema', field, message, mend: `Correct ${field}.` };
}

/** The first problem of each field: a later one only follows from it. */
export function onePerField(problems: readonly Problem[]): Problem[] {
  const seen = new Set<string>();
  return problems.filter(({ field }) => !seen.has(field) && seen.add(field));
}

/** Checks data from outside against a schema, and lists all that is wrong with it. */
export function validate<T>(schema: z.ZodMiniType<T>, data: unknown): Validated<T> {
  const problems: Problem[] = [];
  const result = z.safeParse(schema, conform(schema, data, '', problems), { reportInput: true, jitless: true });
  if (result.success && problems.length === 0) return { value: result.data, problems: [] };
  return { value: undefined, problems: onePerField([...problems, ...(result.error?.issues.map(problemOf) ?? [])]) };
}

export function summarise(problems: readonly Problem[]): string {
  return problems.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join('; ');
}

/** The arguments of a request, or an error with all that is wrong with them. */
export function checkedArguments<T>(schema: z.ZodMiniType<T>, data: unknown): T {
  const { value, problems } = validate(schema, data ?? {});
  if (value === undefined)
    throw new NeedsError('usage', 'The arguments are not valid.', 'Mend each, and try again.', problems);
  return value;
}

/** Each stored field of a record that has a word which this release does not know. */
export function unknownValuesIn(shape: Shape, value: unknown, field = '', problems: Problem[] = []): Problem[] {
  const words = STORED_WORDS.get(shape);
  if (value === undefined || value === null || words?.includes(String(value))) return problems;
  const definition = definitionOf(shape);
  if (words) {
    const message = `is ${quoted(String(value))}, which this release does not know`;
    const mend = `Upgrade needs on this host. If it is a slip of the hand, write one of ${words.join(', ')}.`;
    problems.push({ rule: 'schema', field, message, mend });
  } else if ('innerType' in definition) {
    unknownValuesIn(definition.innerType, value, field, problems);
  } else if (definition.type === 'array' && Array.isArray(value)) {
    for (const [at, item] of value.entries()) unknownValuesIn(definition.element, item, `${field}[${at}]`, problems);
  } else if (definition.type === 'object' && isMapping(value)) {
    for (const key in definition.shape) {
      const inner = value[key] !== undefined && definition.shape[key];
      if (inner) unknownValuesIn(inner, value[key], field ? `${field}.${key}` : key, problems);
    }
  }
  return problems;
}

/** The first of them in words, as a reason not to act on the record; nothing where all of it is understood. */
export function whyNotUnderstood(shape: z.core.$ZodType, record: object): string | undefined {
  const [first] = unknownValuesIn(shape, record);
  return first && `its "${first.field}" ${first.message}`;
}
