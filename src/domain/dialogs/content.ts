import type { DialogContent, DialogRecord } from '../../../schemas/dialog';
import { LIMITS } from '../../../schemas/limits';
import { canonical, sha256 } from '../hash';
import { isMapping } from '../shape/values';
import { maskLiterals } from '../text/secrets';

export function dialogIdOf({
  host,
  sessionId,
  since,
  nonce,
  content,
}: Pick<DialogRecord, 'host' | 'sessionId' | 'since' | 'nonce' | 'content'>): string {
  return `d-${sha256(canonical([host, sessionId, since, nonce, content])).slice(0, 24)}`;
}

function masked<T>(value: T): T {
  if (typeof value === 'string') return maskLiterals(value) as T;
  if (Array.isArray(value)) return value.map(masked) as T;
  return isMapping(value)
    ? (Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item)])) as T)
    : value;
}

/** A value such as a password is a secret only by its name, so the two are scanned together. */
function withMaskedValue({ name, value }: { name: string; value: string }): { name: string; value: string } {
  const lead = `${name}=`;
  const pair = maskLiterals(lead + value);
  return { name, value: pair.startsWith(lead) ? pair.slice(lead.length) : value };
}

/** A dialog as it may be stored and shown: with its secrets masked, or without its text where that is too large. */
export function storableContent(content: DialogContent): DialogContent {
  const text = canonical(content);
  if (Buffer.byteLength(text) > LIMITS.dialogBytes) {
    return { type: content.type, tool: content.tool.slice(0, 200), cwd: content.cwd.slice(0, 4096), tooLarge: true };
  }
  const shown = masked({ ...content, details: content.details?.map(withMaskedValue) });
  return canonical(shown) === text ? shown : { ...shown, masked: true };
}
