// What an entry of the table of operations consists of, and the pieces that entries are written with.

import * as z from 'zod/mini';
import { NeedsError } from '../../domain/errors';
import type { NeedRow, NeedView } from '../../domain/needs/view';
import { describeOutcome } from '../../domain/rulings/wording';
import type { SessionRow } from '../../domain/sessions/rows';
import { definitionOf } from '../../domain/shape/validate';
import { mappingIn } from '../../domain/shape/values';
import { nearest } from '../../domain/text/words';
import type { Context } from '../context/context';
import type { ServedAgent } from '../needs/served-agent';

export interface Operation<Input = unknown, Result = unknown, Method = unknown> {
  /** One object, with `id` for the thing that the operation is about. */
  input: z.ZodMiniType<Input>;
  /** Completes "Only the person may…". The function checks what depends on the record, such as "only its asker". */
  who?: { person: string | ((input: Input) => string) };
  run(context: Context, input: Input): Result;
  /** What a caller has read in the result. A later ruling or reply that names no version is about that one. */
  shows?(result: Result): { needs: readonly NeedRow[]; sessions?: readonly SessionRow[] };
  route?: Route<Input>;
  /** In a group that the library offers. By default `VERB(id, options)`, or `VERB(options)` if the input has no `id`. */
  method?(call: MethodCall<Input, Result>, run: Run): Method;
  /** By default none, as MCP is the agent's face. Only an MCP server calls this, so nothing else builds its schemas. */
  tool?(outputs: typeof import('./tool-outputs')): Tool<Input, Result>;
}

/** Only infers the types of an entry. The method's type is `unknown` for the default. */
export function operation<Input, Result, Method>(entry: Operation<Input, Result, Method>): typeof entry {
  return entry;
}

export interface Route<Input> {
  /** Under `/v1`. Each `:name` in it is a field of the input. */
  at: `${'GET' | 'POST'} /${string}`;
  /** What the query or the body may have. By default it is the rest of the input; with no rest, it is ignored. */
  takes?: z.ZodMiniType;
  /** Added to the input where the person does not see the answer: for the read-only token, and for a HEAD. */
  whenUnseen?: Partial<Input>;
  /** The result has `type` and `bytes`, and is sent as that file instead of as JSON. */
  isFile?: boolean;
}

/** Performs the operation for the library. `options` is the script's own object, and may have the rest of the input. */
type MethodCall<Input, Result> = (input: Partial<Input>, options?: Partial<Input>) => Result;

/** Runs `work` in a fresh context, as the command line would, and throws only our own error type. */
export type Run = <T>(work: (context: Context) => T) => T;

export interface Waiting {
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface RevisionGuard {
  /** Throws `Refused` unless what is changed is still at this revision. */
  ifRevision?: number;
}

export interface Tool<Input = unknown, Result = unknown> {
  name: string;
  title: string;
  description: string;
  /** The arguments that an agent may give. By default they are the operation's input. */
  input?: z.ZodMiniType;
  output: z.ZodMiniType;
  effect: 'reads' | { destructive: boolean; idempotent: boolean };
  /** For a tool that both reads and writes: whether these arguments only read. */
  onlyReads?(input: Input): boolean;
  /** Gives the tool's answer, where that is not the result. */
  answer?(result: Result): object;
  /** For a tool whose arguments are not laid out as the input is. It gets them unchecked, and gives the answer. */
  call?(args: unknown, call: ToolCall<Input, Result>): object;
}

export interface ToolCall<Input, Result> {
  context: Context;
  perform(input: Input): Result;
  agent: ServedAgent;
  /** Fires when the client gives up on the call. */
  signal: AbortSignal;
}

export const text = z.optional(z.string());
export const flag = z.optional(z.boolean());
export const byId = z.strictObject({ id: z.string() });
export const nothing = z.strictObject({});
export const snoozeFields = { until: text, tz: text, clear: flag };
/** For an undo: the `snoozedUntil` that it replaces, or empty for none. */
export const ifUntil = text;

/** A need's id or a part of it. A screen gives the need's identity, which still finds it after a sync has renamed it. */
export const needRef = z.union([z.string(), z.object({ id: z.string(), firstId: text, createdAt: z.string() })]);

export const AS_GIVEN = z.optional(z.unknown());

/** A field that reaches the function untouched: either the function checks it and has better errors, or it is no data. */
export function asGiven<T>(): z.ZodMiniType<T> {
  return AS_GIVEN as z.ZodMiniType as z.ZodMiniType<T>;
}

export function fieldsOf(schema: z.ZodMiniType): Record<string, z.ZodMiniType> {
  return (definitionOf(schema) as z.core.$ZodObjectDef).shape as Record<string, z.ZodMiniType>;
}

/** Adds a description for the model to a copy of `schema`, which may be shared. */
export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  return schema.check(z.describe(description));
}

/** The arguments of a tool about one need: its id, and those fields of `input` that have a description. */
export function needArguments<Input>(
  input: z.ZodMiniType<Input>,
  descriptions: { [Field in keyof Input]?: string } = {},
): z.ZodMiniObject<{ id: z.ZodMiniString }, z.core.$strict> {
  const fields = Object.entries(descriptions).map(([name, description]) => [
    name,
    described(fieldsOf(input)[name] as z.ZodMiniType, description as string),
  ]);
  const id = described(z.string(), "The need's id, or any unique prefix or suffix of it.");
  return z.strictObject({ id, ...(Object.fromEntries(fields) as object) });
}

/** A tool's answer that `toldShape` describes: a need, and a sentence on where it stands. */
export function withOutcome(view: NeedView): object {
  return { ...view, message: describeOutcome(view) };
}

/** Refuses a mistyped option of a method. Ignoring a `dryRun` or a `digest` would write what was not meant. */
export function knownOptions<Options extends object | undefined>(options: Options, names: readonly string[]): Options {
  const unknown = Object.keys(mappingIn(options)).find((name) => !names.includes(name));
  if (unknown === undefined) return options;
  const hint = `Did you mean "${nearest(unknown, names)}"? The options are ${names.join(', ')}.`;
  throw new NeedsError('usage', `"${unknown}" is not an option.`, hint);
}

/** Refuses a request that lacks one of the fields which its action takes. */
export function assertHas<Request extends { action: string }, Field extends keyof Request & string>(
  request: Request,
  ...fields: Field[]
): asserts request is Request & { [Name in Field]: NonNullable<Request[Name]> } {
  const missing = fields.find((field) => request[field] === undefined);
  if (missing) throw new NeedsError('usage', `The action "${request.action}" takes "${missing}".`, `Add ${missing}.`);
}
