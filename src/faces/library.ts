// Makes the library's methods, and their types, from the table of operations.
import type { Context } from '../app/context/context';
import { noteShown } from '../app/needs/shown';
import { fieldsOf, knownOptions, type Operation, type Run } from '../app/operations/operation';
import { performOperation } from '../app/operations/table';
import { asNeedsError } from '../domain/errors';
import { isMapping, mappingIn } from '../domain/shape/values';

/** The parameter that takes what remains of an input, if anything does. */
type Options<Rest> = Rest extends Record<string, never> ? [] : object extends Rest ? [options?: Rest] : [options: Rest];

type DefaultMethod<Input, Result> = Input extends { id: NonNullable<unknown> }
  ? (id: string, ...options: Options<Omit<Input, 'id'>>) => Result
  : (...options: Options<Input>) => Result;

type MethodOf<Entry> =
  Entry extends Operation<infer Input, infer Result, infer Method>
    ? unknown extends Method
      ? DefaultMethod<Input, Result>
      : Method
    : never;

/** The methods of one group. Each keeps the doc comment of its entry in the table. */
export type Methods<Group> = { [Verb in keyof Group]: MethodOf<Group[Verb]> };

function rethrow(error: unknown): never {
  throw asNeedsError(error);
}

export function runnerOf(open: () => Context): Run {
  return (work) => {
    try {
      const result = work(open());
      return result instanceof Promise ? (result.catch(rethrow) as typeof result) : result;
    } catch (error) {
      return rethrow(error);
    }
  };
}

function methodOf(entry: Operation, run: Run): unknown {
  const call = (own: unknown, options?: object): unknown =>
    run((context) => {
      const fixed = mappingIn(own);
      const rest = Object.keys(fieldsOf(entry.input)).filter((name) => !(name in fixed));
      // A method that takes no options may be passed as a callback, which gets more arguments than it asked for.
      const given = rest.length > 0 ? mappingIn(knownOptions(options, rest)) : {};
      const input = isMapping(own) ? { ...fixed, ...given } : own;
      const result = performOperation(context, entry, input);
      const shown = entry.shows?.(result);
      if (shown) noteShown(context, shown.needs, shown.sessions);
      return result;
    });
  if (entry.method) return entry.method(call, run);
  if ('id' in fieldsOf(entry.input)) return (id: string, options?: object) => call({ id }, options);
  return (options?: object) => call({}, options);
}

export function methodsOf<Group extends object>(group: Group, run: Run): Methods<Group> {
  const methods = Object.entries(group).map(([verb, entry]) => [verb, methodOf(entry, run)]);
  return Object.fromEntries(methods);
}
