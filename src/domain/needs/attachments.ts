import { LIMITS } from '../../../schemas/limits';
import type { Problem } from '../errors';
import { secrets } from '../text/on-demand';
import { limitProblem, schemaProblem } from './rules';

// Pictures and links are stored as the last lines of the note. That puts them in the digest, so a ruling covers them.

type PictureType = 'image/png' | 'image/jpeg' | 'image/webp';

export interface Picture {
  name: string;
  type: PictureType;
  /** SHA-256 of its bytes. */
  hash: string;
}

export interface PictureView extends Picture {
  /** `missing`: it has not reached this store. `damaged`: what is stored is not this picture. */
  state: 'present' | 'missing' | 'damaged';
}

export interface PictureFile extends Picture {
  bytes: Uint8Array;
}

export interface Attachments {
  pictures: Picture[];
  links: string[];
}

const PICTURE_LINE = /^\[picture\] (\S{1,200}) (image\/(?:png|jpeg|webp)) sha256:([0-9a-f]{64})$/;
const LINK_LINE = /^\[link\] (https?:\/\/[!-~]+)$/;

export function pictureTypeOf(bytes: Uint8Array): PictureType | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 16));
  if (start.startsWith('\x89PNG\r\n\x1a\n')) return 'image/png';
  if (start.startsWith('\xff\xd8\xff')) return 'image/jpeg';
  return start.startsWith('RIFF') && start.startsWith('WEBP', 8) ? 'image/webp' : undefined;
}

export function pictureName(fileName: string): string {
  return [...fileName.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_')].slice(-80).join('');
}

export function noteWith(note: string, { pictures, links }: Attachments): string {
  const lines = [
    ...pictures.map(({ name, type, hash }) => `[picture] ${name} ${type} sha256:${hash}`),
    ...links.map((link) => `[link] ${link}`),
  ];
  return [note, lines.join('\n')].filter(Boolean).join('\n\n');
}

/** The inverse of `noteWith`. A last paragraph that is anything else, or is over the limits, stays text. */
export function splitNote(stored: string): Attachments & { note: string } {
  const cut = stored.lastIndexOf('\n\n[');
  const paragraph = stored.slice(cut < 0 ? 0 : cut + 2);
  const lines = paragraph.trimEnd().split('\n');
  const pictures = lines.flatMap((line) => {
    const [, name, type, hash] = PICTURE_LINE.exec(line) ?? [];
    return name && hash ? { name, type: type as PictureType, hash } : [];
  });
  const links = lines.flatMap((line) => LINK_LINE.exec(line)?.[1] ?? []);
  const isWithinLimits = pictures.length <= LIMITS.pictures && links.length <= LIMITS.links;
  return isWithinLimits && pictures.length + links.length === lines.length
    ? { note: stored.slice(0, Math.max(cut, 0)), pictures, links }
    : { note: stored, pictures: [], links: [] };
}

export function typedAttachmentProblems(note: string): Problem[] {
  if (splitNote(note).note === note) return [];
  const mend = 'Give those with --attach and --link.';
  return [schemaProblem('evidence.note', 'ends in [picture] or [link] lines, which are written for you', mend)];
}

function linkProblems(text: string, field: string): Problem[] {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:\/\//i.test(text.trim()) || !LINK_LINE.test(`[link] ${url.href}`)) {
    const mend = 'Give the whole address: --link https://example.com/a';
    return [schemaProblem(field, 'is not an http or https URL', mend)];
  }
  if (url.href.length > LIMITS.linkCharacters)
    return [limitProblem(field, `${LIMITS.linkCharacters} characters`, 'Give a shorter address.')];
  const mend = 'Records get synced. Give an address that holds no login or token.';
  if (url.username || url.password) return [{ rule: 'noSecrets', field, message: 'holds a login', mend }];
  return secrets().secretProblems(field, url.href, mend);
}

/** Each link once, as a browser would read it. */
export function readLinks(given: readonly string[]): { links: string[]; problems: Problem[] } {
  const problems =
    given.length > LIMITS.links
      ? [limitProblem('links', `${LIMITS.links} links`, 'Give the best few.')]
      : given.flatMap((text, at) => linkProblems(text, `links[${at}]`));
  return { links: problems.length > 0 ? [] : [...new Set(given.map((text) => new URL(text).href))], problems };
}
