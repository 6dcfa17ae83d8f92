/** A plain YAML scalar that reads as something other than it was typed, such as `0012` or `1e10`. */
export class TypedScalar {
  constructor(
    readonly source: string,
    readonly value: unknown,
  ) {}
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof TypedScalar);
}

// For what other programs write: they add fields that their docs lack, and may drop others.
export function textIn(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function mappingIn(value: unknown): Record<string, unknown> {
  return isMapping(value) ? value : {};
}

export function mappingsIn(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.map(mappingIn) : [];
}

/** Whether every key that is set is among these, which are parted by spaces. */
export function hasOnly(input: Record<string, unknown>, keys: string): boolean {
  return Object.entries(input).every(
    ([key, value]) => keys.split(' ').includes(key) || value === false || value === null,
  );
}
