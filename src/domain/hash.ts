/** SHA-256 in hex. `node:crypto` is loaded on first use, because commands that only read seldom need it. */
export function sha256(data: string | Uint8Array): string {
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(data).digest('hex');
}

/** JSON with sorted keys, so that equal values give equal text on every machine. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  if (value === null || typeof value !== 'object') return JSON.stringify(value) ?? 'null';
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  entries.sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${canonical(item)}`).join(',')}}`;
}

export function same(a: unknown, b: unknown): boolean {
  // Equal values mostly have their keys in one order, and then the native text is enough.
  return JSON.stringify(a) === JSON.stringify(b) || canonical(a) === canonical(b);
}

function scramble(lane: number): string {
  const once = Math.imul(lane ^ (lane >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return ((twice ^ (twice >>> 16)) >>> 0).toString(16).padStart(8, '0');
}

/**
 * A short name for a value's content, of up to 16 hex digits. It is no defence against an attacker, but saves
 * hooks from loading `node:crypto`. File names and stamps contain its results, so it can never change.
 */
export function fingerprint(value: unknown, digits = 16): string {
  const text = canonical(value);
  let left = 0x811c9dc5;
  let right = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    left = Math.imul(((left << 5) | (left >>> 27)) ^ unit, 0x9e3779b1);
    right = Math.imul(((right << 11) | (right >>> 21)) + unit, 0x27d4eb2f);
  }
  return (scramble(left + Math.imul(right, 3)) + scramble(right ^ (left >>> 7))).slice(0, digits);
}
