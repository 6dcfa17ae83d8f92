export type ErrorCode = 'fault' | 'usage' | 'refused' | 'not-found' | 'ambiguous' | 'nothing-yet';

/** One thing that is wrong, with the way to put it right. */
export interface Problem {
  /** The rule that was broken, such as `needEvidenceRule`, `diffCheck` or `schema`. */
  rule: string;
  field: string;
  message: string;
  mend: string;
}

/** The one error type. Each face turns `code` into its own signal: an exit code, an HTTP status, a tool error. */
export class NeedsError extends Error {
  override name = 'NeedsError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }
}

/** A rule said no, and nothing was written. */
export class Refused extends NeedsError {
  override name = 'Refused';

  constructor(message: string, hint: string, problems: Problem[] = []) {
    super('refused', message, hint, problems);
  }
}

/** The code of a failed system call, such as `ENOENT`. */
export function errnoOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function describeUnreadable({ file, problem }: { file: string; problem: string }): string {
  return `Unreadable: ${file}: ${problem}`;
}

const SYSTEM_HINTS: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space and run the command again.',
  EDQUOT: 'The disk quota is used up. Free some space and run the command again.',
  EROFS: 'The location is read-only. In a sandbox, allow writes to the store.',
  EACCES: 'Check the permissions of that path. In a sandbox, allow writes to the store.',
  EPERM: 'Check the permissions of that path. In a sandbox, allow writes to the store.',
};

export function asNeedsError(error: unknown): NeedsError {
  if (error instanceof NeedsError) return error;
  const hint = SYSTEM_HINTS[errnoOf(error) ?? ''] ?? 'Run `needs check` to see whether the store is sound.';
  return new NeedsError('fault', messageOf(error), hint);
}

/** Nothing where `work` throws: for the cases in which the reason is of no use to anyone. */
export function orNothing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** `warning` is something that is missing or in doubt; `broken` is something that is meant to work and cannot. */
export interface CheckResult {
  status: 'ok' | 'skipped' | 'warning' | 'broken';
  message: string;
  /** Empty where there is nothing to do. */
  mend: string;
}

export function ok(message: string): CheckResult {
  return { status: 'ok', message, mend: '' };
}

export function skipped(message: string, mend = ''): CheckResult {
  return { status: 'skipped', message, mend };
}

export function warning(message: string, mend: string): CheckResult {
  return { status: 'warning', message, mend };
}

export function broken(message: string, mend: string): CheckResult {
  return { status: 'broken', message, mend };
}

export interface ErrorJson {
  error: { code: string; message: string; hint: string; problems: Problem[] };
}

export function errorJson({ code, message, hint, problems }: NeedsError): ErrorJson {
  return { error: { code, message, hint, problems } };
}

/** The message, each problem with its mend, and the hint. */
export function errorLines({ message, hint, problems }: Pick<NeedsError, 'message' | 'hint' | 'problems'>): string[] {
  const listed = problems.flatMap(({ rule, field, message, mend }, index) => [
    ...`  ${index + 1}. ${field ? `${field}: ` : ''}${message} [${rule}]`.replaceAll('\n', '\n     ').split('\n'),
    ...`     Mend: ${mend}`.replaceAll('\n', '\n     ').split('\n'),
  ]);
  return [message, ...listed, ...(hint ? [hint] : [])];
}
