import type { Context } from '../../app/context';

/** Runs an operation as the command line would, and throws only our own error type. */
export type Run = <T>(operation: (context: Context) => T) => T;

export interface Waiting {
  timeoutMs?: number;
  signal?: AbortSignal;
}
