import { redact } from '../text/secrets';

function whole(text: string): string {
  return text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
}

/** The end of a text, with its secrets taken out first: a cut could split one, and hide it from the scan. */
export function redactedEnd(text: string, characters: number): string {
  return whole(redact(text).slice(-characters));
}

export function redactedStart(text: string, characters: number): string {
  return whole(redact(text).slice(0, characters));
}

/** What a session record keeps of a message: enough to read it, and to sort it again later. */
export function excerptOf(text: string): string {
  return redactedEnd(text.trim(), 2000);
}
