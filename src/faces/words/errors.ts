import type { NeedsError, Problem } from '../../domain/errors';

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
