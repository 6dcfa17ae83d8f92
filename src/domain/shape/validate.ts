import * as z from 'zod/mini';
import { NeedsError, type Problem } from '../errors';
import { conform } from './conform';

export type Validated<T> = { value: T; problems: [] } | { value: undefined; problems: Problem[] };

function fieldOf(path: readonly PropertyKey[]): string {
  const parts = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`));
  return parts.join('').replace(/^\./, '');
}

function problemOf(issue: z.core.$ZodIssue): Problem {
  const field = fieldOf(issue.path);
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
