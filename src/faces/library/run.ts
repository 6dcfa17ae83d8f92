import type { Context } from '../../app/context/context';
import { NeedsError } from '../../domain/errors';
import { isMapping } from '../../domain/shape/values';
import { nearest } from '../../domain/text/nearest';

/** Runs an operation as the command line would, and throws only our own error type. */
export type Run = <T>(operation: (context: Context) => T) => T;

export interface Waiting {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Refuses a mistyped option, as the command line does: a lost `dryRun` or `digest` would write what was not meant. */
export function known<Options extends object | undefined>(
  options: Options,
  keys: (keyof NonNullable<Options> & string)[],
): Options {
  const unknown = Object.keys(isMapping(options) ? options : {}).find((key) => !keys.some((each) => each === key));
  if (unknown === undefined) return options;
  const hint = `Did you mean "${nearest(unknown, keys)}"? The options are ${keys.join(', ')}.`;
  throw new NeedsError('usage', `"${unknown}" is not an option.`, hint);
}
