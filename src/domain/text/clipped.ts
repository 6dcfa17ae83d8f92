import { secrets } from './on-demand';
import { cut } from './visible';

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
