import { basename, dirname } from 'node:path';
import { codePointOf } from '../text/visible';
import { hunksOf, wholeFile } from './added-code';
import { fileTypeOf, isTranslation } from './file-types';

// Characters that make code read otherwise than it runs: they show as nothing or as a space, or turn the text round.
// The patterns are kept as text: a Unicode class is slow to compile, and plain ASCII needs none.

const UNUSUAL = /[^\t\n\r -~]|\r(?!\n)/;

/** The braille blank, the object placeholder and the null note head are in none of the classes, and draw nothing. */
const HIDDEN = String.raw`(?![\t ])[\p{DI}\p{Cc}\p{Cf}\p{Co}\p{Z}\p{NChar}\u2800\uFFFC\u{1D159}]`;

const PICTURE = String.raw`\p{Extended_Pictographic}(?:[\uFE0E\uFE0F]|\p{Emoji_Modifier})?`;
/** Tag characters can spell anything, so only the flags of England, Scotland and Wales pass. */
const FLAGS = ['gbeng', 'gbsct', 'gbwls'].map((code) =>
  String.fromCodePoint(0x1f3f4, ...[...code].map((letter) => 0xe0000 + letter.charCodeAt(0)), 0xe007f),
);
const EMOJI = [...FLAGS, String.raw`${PICTURE}(?:\u200D${PICTURE}){0,4}`, String.raw`[#*0-9]\uFE0F\u20E3`];

/** A letter or mark of a script that may be spelled with joiners, or written without spaces. */
const LETTER = String.raw`(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{DI}])[\p{L}\p{M}]`;
/** What ordinary writing needs. Each is allowed only by itself, as a run of them could encode a message. */
const TYPOGRAPHY = [
  String.raw`(?<=${LETTER})[\u200B-\u200D\u2060]|(?<!\p{DI})[\u200B-\u200D\u2060](?=${LETTER})`,
  String.raw`(?<=\p{L})\u00AD(?=\p{L})`,
  String.raw`(?<=\p{sc=Han})[\uFE00-\uFE02\u{E0100}-\u{E011F}]|(?<=\p{sc=Mongolian})(?<!\p{DI})[\u180B-\u180F]`,
  String.raw`[\p{Zs}\u0600-\u0605\u06DD]`,
];

/** Both ends of a span that is closed before any quote or tag. */
function closedSpan(opening: string, closing: string): string {
  const words = String.raw`[^\p{Bidi_Control}"'\x60<>]+`;
  return `${opening}(?=${words}${closing})|${closing}(?<=${opening}${words}${closing})`;
}

/** What right-to-left writing needs as well: a mark beside a word, or a closed span. An override is never needed. */
const DIRECTIONS = [
  String.raw`(?<![\w\p{DI}])[\u200E\u200F\u061C]{1,2}|(?<!\p{DI})[\u200E\u200F\u061C]{1,2}(?!\w)`,
  closedSpan('[\u2066-\u2068]', '\u2069'),
  closedSpan('[\u202A\u202B]', '\u202C'),
];
/** A letter of Hebrew, Arabic, Syriac, Thaana or N'Ko. */
const RIGHT_TO_LEFT = /[\u05D0-\u05EA\u0620-\u064A\u0671-\u06D3\u0710-\u07EA]/;

/** Inline code, a tag, a link's target or an address. */
const CODE_IN_PROSE = /`[^`]*`|<[^<>]*>|\]\([^()]*\)|https?:\/\/\S+/g;
const STRING = /(?<!\\)(?:"(?:[^"\\]|\\.){0,2000}"|'(?:[^'\\]|\\.){0,2000}'|`[^`]*`)/g;
const FENCE = /^[\s>]*(`{3,}|~{3,})(.*)/s;
/** Indented code that is no item of a list, or a statement of MDX. */
const CODE_LINE = /^(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)]) )|^(?:import|export) /;

/** The first hidden character that is no part of an emoji, and that none of the `allowed` patterns explains. */
function hiddenIn(text: string, allowed: string[] = []): string | undefined {
  if (!UNUSUAL.test(text)) return undefined;
  const hidden = new RegExp(HIDDEN, 'u');
  if (!hidden.test(text)) return undefined;
  return hidden.exec(text.replace(new RegExp([...EMOJI, ...allowed].join('|'), 'gu'), ''))?.[0];
}

const codeInProse = (line: string): string => line.match(CODE_IN_PROSE)?.join(' ') ?? '';

/** The part of each line that is code. Only a document or a translation has any prose. */
function codeIn(path: string, lines: string[]): string[] {
  const name = basename(path).toLowerCase();
  const type = fileTypeOf(name, dirname(path).toLowerCase().split('/'));
  if (type !== 'docs' && !isTranslation(path)) return lines;
  if (type !== 'docs') return lines.map((line) => (type === 'source' ? line.replace(STRING, '""') : codeInProse(line)));
  let openFence = '';
  return lines.map((line) => {
    const [, fence = '', rest = ''] = FENCE.exec(line) ?? [];
    const isCode = openFence !== '' || fence !== '' || CODE_LINE.test(line);
    if (openFence === '') openFence = fence;
    else if (fence.startsWith(openFence) && rest.trim() === '') openFence = '';
    return isCode ? line : codeInProse(line);
  });
}

interface Change {
  /** From the project's root. */
  path: string;
  diff: string;
  /** The file as it is, which shows whether a hunk lies in a block of code. */
  textBefore(): string;
  /** The file gets another type, so what was prose in it may now be code. */
  isRetyped?: boolean;
}

/** Why the lines that a change adds may not be what they look like; nothing where they hide no character. */
export function whyCodeHides({ path, diff, textBefore, isRetyped }: Change): string | undefined {
  if (!isRetyped && !hiddenIn(diff.replace(/\r?\n/g, ' '))) return undefined;
  const lines = wholeFile(hunksOf(diff), textBefore()).lines.filter(({ kind }) => kind !== 'removed');
  // A byte-order mark belongs at the start of a file, and a page break on a line of its own.
  const texts = lines.map(({ text }, at) => (at === 0 ? text.replace(/^\uFEFF/, '') : text).replace(/^\f$/, ''));
  const code = codeIn(path, texts);
  const allowed = texts.some((text) => RIGHT_TO_LEFT.test(text)) ? [...DIRECTIONS, ...TYPOGRAPHY] : TYPOGRAPHY;
  for (const [at, text] of texts.entries()) {
    const found = (isRetyped || lines[at]?.kind === 'added') && (hiddenIn(code[at] ?? '') ?? hiddenIn(text, allowed));
    if (found)
      return `${path} gets an invisible or direction-changing character, ${codePointOf(found)}, on line ${at + 1}`;
  }
  return undefined;
}

/** Why a path may not be what it looks like. The reason spells the characters out. */
export function whyNameHides(path: string): string | undefined {
  if (!/[\t\n\r]/.test(path) && !hiddenIn(path)) return undefined;
  const spelled = path.replace(new RegExp(`\\t|${HIDDEN}`, 'gu'), (found) => `<${codePointOf(found)}>`);
  return `the name ${spelled} has an invisible or direction-changing character`;
}
