import * as z from 'zod/mini';
import { orNothing } from '../../domain/errors';
import { isMapping, mappingIn } from '../../domain/shape/values';

/** Each wrapper between the model and us may have encoded the value once more. */
function decoded(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const inner = decoded(orNothing<unknown>(() => JSON.parse(value)));
  return typeof inner === 'object' ? inner : value;
}

function unpacked(schema: unknown, given: unknown): unknown {
  const { type, items, properties, additionalProperties, anyOf } = mappingIn(schema);
  if (Array.isArray(anyOf)) return anyOf.reduce((value: unknown, choice) => unpacked(choice, value), given);
  if (type !== 'array' && type !== 'object') return given;
  const value = decoded(given);
  if (Array.isArray(value)) return value.map((item) => unpacked(items, item));
  if (!isMapping(value)) return value;
  const schemaOf = (key: string): unknown => mappingIn(properties)[key] ?? additionalProperties;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unpacked(schemaOf(key), item)]));
}

/** Some clients send a list or an object as JSON text. Only where `shape` wants one is it read so: text stays text. */
export function withJsonTextRead(shape: z.ZodMiniType, args: unknown): unknown {
  return unpacked(z.toJSONSchema(shape, { io: 'input' }), args);
}
