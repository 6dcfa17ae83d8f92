import { fingerprint } from '../../domain/hash';

export const SAFE_NAME = /^[a-z0-9][a-z0-9-]{0,47}$/;
/** Names that Windows or a sync tool will not carry. */
const REFUSED = /^(con|prn|aux|nul|com\d|lpt\d|tmp)$/;

/** A folder name for a host or a board: its own where every file system takes that, else one made from it. */
export function safeName(text: string): string {
  if (SAFE_NAME.test(text) && !REFUSED.test(text)) return text;
  const words = text
    .slice(0, 32)
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
  return [...words, fingerprint(text, 8)].join('-');
}
