import { cut } from './visible';

// The search for secrets builds its tables as it loads, which costs a millisecond. What a tool's hook imports must
// reach it through here, as that hook nearly never has a text to search.

export function secrets(): typeof import('./secrets') {
  return require('./secrets');
}

const KEPT_AT_EACH_END = 1000;

/** Shortens text for an error message. It redacts first, as a cut could leave half a token. */
export function clipped(text: string): string {
  const safe = secrets().redact(text);
  if (safe.length <= 2 * KEPT_AT_EACH_END) return safe;
  return `${safe.slice(0, KEPT_AT_EACH_END)}…${safe.slice(-KEPT_AT_EACH_END)}`;
}

export function quoted(text: string): string {
  return JSON.stringify(cut(text, 61));
}
