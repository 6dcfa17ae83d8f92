import * as z from 'zod/mini';
import type { DialogAnswer, DialogContent, Question } from '../../../schemas/dialog';
import { fieldValue, isCheckable } from '../../domain/dialogs/fields';
import { orNothing } from '../../domain/errors';
import { mappingIn, textIn } from '../../domain/shape/values';
import { partsOf, roleOfName } from '../../domain/text/secret-settings';
import type { Payload } from '../client';
import { detailsOf } from './dialog-content';
import { MCP_FORM } from './hook-protocol';

// An MCP server's request for input (`elicitation/create`) as one of our forms, whichever client passes it on.

const text = z.optional(z.string());
const limit = z.optional(z.number());
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const titled = z.optional(z.array(z.strictObject({ const: scalar, title: text, description: text })));
const choices = {
  enum: z.optional(z.array(scalar)),
  enumNames: z.optional(z.array(z.string())),
  oneOf: titled,
  anyOf: titled,
};

// Both are strict, as a keyword that we do not know may be a rule that we would neither show nor check.
const propertySchema = z.strictObject({
  type: z.enum(['string', 'number', 'integer', 'boolean', 'array']),
  title: text,
  description: text,
  default: z.nullish(z.union([scalar, z.array(z.string())])),
  minimum: limit,
  maximum: limit,
  exclusiveMinimum: limit,
  exclusiveMaximum: limit,
  minLength: limit,
  maxLength: limit,
  minItems: limit,
  maxItems: limit,
  uniqueItems: z.optional(z.boolean()),
  format: text,
  pattern: text,
  items: z.optional(z.strictObject({ type: z.optional(z.literal('string')), ...choices })),
  ...choices,
});
const formSchema = z.strictObject({
  $schema: text,
  type: z.optional(z.literal('object')),
  title: text,
  description: text,
  properties: z.optional(z.record(z.string(), z.unknown())),
  required: z.optional(z.array(z.string())),
  additionalProperties: z.optional(z.boolean()),
});

const YES_OR_NO = { enum: [true, false], enumNames: ['Yes', 'No'] };

/** Nothing where the field offers no choices, and an empty list where they cannot be told apart. */
function optionsOf(from: z.infer<z.ZodMiniObject<typeof choices>>): Question['options'] | undefined {
  const plain = from.enum?.map((value, at) => ({ const: value, title: from.enumNames?.[at], description: '' }));
  const [offered, second] = [plain, from.oneOf, from.anyOf].filter((list) => list !== undefined);
  const options = offered?.map(({ const: value, title, description = '' }) => {
    const sentAs = String(value);
    if (!title?.trim()) return { label: sentAs.trim() ? sentAs : `"${sentAs}"`, description, sentAs };
    if (offered.some((other) => other.title === title && other.const !== value))
      return { label: `${title} (${sentAs})`, description, sentAs };
    const sent = title === sentAs || from === YES_OR_NO ? '' : `sent as "${sentAs}"`;
    return { label: title, description: [description, sent].filter(Boolean).join('; '), sentAs };
  });
  return second || new Set(options?.map(({ label }) => label)).size < (options?.length ?? 0) ? [] : options;
}

const SECRET_WORD = /\b(?:pass(?:word|code|phrase)|secret|token|pin|t?otp|cv[cv])\b/i;

function asksForSecret(name: string, { title }: Payload): boolean {
  const isSecret = (words: string): boolean =>
    /password|secret/.test(roleOfName(words) ?? '') || SECRET_WORD.test(partsOf(words).join(' '));
  return [name, textIn(title)].some(isSecret);
}

/** The scan for credentials would miss a secret's default, which stands apart from its name. */
function withoutSecretDefault(name: string, value: unknown): unknown {
  return mappingIn(value).default && asksForSecret(name, mappingIn(value))
    ? { ...mappingIn(value), default: '…' }
    : value;
}

/** It gives the reason where the property cannot be asked from outside. */
function questionOf(name: string, property: unknown, required: boolean): Question | string {
  const unknown = `its field "${name}" has a type or a rule that needs cannot check`;
  const { data } = propertySchema.safeParse(property);
  if (!data) return unknown;
  const { title, description, default: preset, items, uniqueItems, enum: _, enumNames, oneOf, anyOf, ...rules } = data;
  const multiSelect = rules.type === 'array';
  const options = optionsOf(multiSelect ? (items ?? {}) : data) ?? (rules.type === 'boolean' && optionsOf(YES_OR_NO));
  if ((options ? options.length === 0 : multiSelect) || !isCheckable(rules)) return unknown;
  if (!options && asksForSecret(name, data)) return `its field "${name}" asks for a secret, and answers get synced`;
  const labelOf = (value: unknown): string =>
    (options || []).find(({ sentAs }) => sentAs === String(value))?.label ?? String(value);
  const presets = [preset ?? []].flat().map(labelOf).filter(Boolean);
  return {
    question: title?.trim() || name,
    header: '',
    multiSelect,
    ...(options && { onlyOptions: true }),
    options: options || [],
    field: { name, required, ...rules, ...(description && { description }), ...(presets[0] && { default: presets }) },
  };
}

function questionsOf(schema: unknown): Question[] | string {
  const { data } = formSchema.safeParse(schema);
  if (!data) return 'its schema has a rule that needs cannot check';
  const { required = [] } = data;
  const properties = mappingIn(mappingIn(schema).properties);
  const missing = required.find((name) => !Object.hasOwn(properties, name));
  if (missing !== undefined) return `its schema requires "${missing}", and has no such field`;
  const read = Object.entries(properties).map(([name, each]) => questionOf(name, each, required.includes(name)));
  return read.find((each) => typeof each === 'string') ?? read.filter((each) => typeof each !== 'string');
}

/** `request` has the parameters under MCP's own names. With `whyNot`, the form may be shown but not answered. */
export function readElicitation(
  server: string,
  request: Payload,
  cwd: string,
): { content: DialogContent; whyNot?: string } {
  const { requestedSchema: schema, url } = request;
  const mode = request.mode ?? (url ? 'url' : 'form');
  const about = { type: 'form' as const, tool: MCP_FORM, cwd, server, message: textIn(request.message) };
  if (mode === 'url' && /^https?:$/.test(orNothing(() => new URL(textIn(url)).protocol) ?? ''))
    return { content: { ...about, url: textIn(url), questions: [] } };
  const other = mode === 'url' ? 'its address is no web address' : 'it is of a kind that needs does not know';
  const questions = mode === 'form' ? questionsOf(schema) : other;
  const given = (all: Payload): DialogContent['details'] =>
    detailsOf(Object.fromEntries(Object.entries(all).filter(([, value]) => value)));
  if (typeof questions === 'string')
    return {
      content: { ...about, details: given({ url, schema: schema && JSON.stringify(schema, withoutSecretDefault, 2) }) },
      whyNot: questions,
    };
  const { title, description } = mappingIn(schema);
  return { content: { ...about, message: [about.message, title, description].filter(Boolean).join('\n'), questions } };
}

/** MCP's result for an answer. It has only the fields that the person filled in, each in its own type. */
export function elicitationResult(
  { questions = [], url }: DialogContent,
  { decision, picks = [] }: DialogAnswer,
): { action: 'accept' | 'decline'; content?: Payload } {
  if (decision !== 'allow') return { action: 'decline' };
  const values = questions.map((each, at) => [each.field?.name, fieldValue(each, picks[at] ?? [])]);
  const content = Object.fromEntries(values.filter(([, value]) => value !== undefined));
  return { action: 'accept', ...(!url && { content }) };
}
