import { LIMITS } from '../../../schemas/limits';
import { masks, secrets } from '../text/on-demand';
import { cut, trimmed } from '../text/visible';

// Secrets are taken out before a text is cut: a cut could split one, and so hide it from the scan.

/** The end of a text, for a provider. */
export function redactedEnd(text: string, characters: number): string {
  return secrets()
    .redact(text)
    .slice(-characters)
    .replace(/^[\udc00-\udfff]/, '');
}

/** The start of a text, with `…` where more followed. */
export function redactedStart(text: string, characters: number): string {
  const start = cut(text, characters + LIMITS.messageBytes);
  // `redact` finds more, and `withoutCredentials` also finds where a value is repeated.
  return cut(
    secrets().redact(start) === start ? start : secrets().redact(masks().withoutCredentials(start)),
    characters,
  );
}

/** Room for the words that mark the cut. */
const MARK_BYTES = 100;

/** `bytes` from each end, in whole characters. */
function endsOf(text: string, bytes: number): [string, string] {
  const head = Buffer.from(text.slice(0, bytes)).subarray(0, bytes).toString();
  const tail = Buffer.from(text.slice(-bytes)).subarray(-bytes).toString();
  return [head.replace(/\ufffd$/, ''), tail.replace(/^\ufffd{1,3}/, '')];
}

/** What a session's record keeps of a message: all of it, or past the limit its start and its end. */
export function keptMessage(message: string): string {
  const text = trimmed(message);
  const size = Buffer.byteLength(text);
  if (size <= LIMITS.messageBytes) return masks().withoutCredentials(text);
  const scanned = size <= 2 * LIMITS.messageBytes ? text : endsOf(text, LIMITS.messageBytes).join('\n');
  const shown = masks().withoutCredentials(scanned);
  if (scanned === text && Buffer.byteLength(shown) <= LIMITS.messageBytes) return shown;
  const half = Math.min(LIMITS.messageBytes, Buffer.byteLength(shown)) / 2;
  const [head, tail] = endsOf(shown, Math.max(1, Math.floor(half) - MARK_BYTES));
  return `${head}\n\n[… cut: the middle of ${Math.ceil(size / 1024)} KiB is left out. All of it is in its pane …]\n\n${tail}`;
}
