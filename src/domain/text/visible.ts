import { orNothing } from '../errors';

// The one renderer of text that someone else wrote, for every face. Nothing in its output is invisible, reorders
// what follows or passes for a space, every cut is marked, and a link that misleads says where it leads.

/**
 * Controls, format characters, every space but U+0020, private use, lone surrogates, all that Unicode lets a font
 * ignore, and the few symbols that are drawn blank. Written out, as compiling `\p{…}` would slow every start.
 */
const INVISIBLE =
  '\\x7f-\\xa0\\xad\\u034f\\u0600-\\u0605\\u061c\\u06dd\\u070f\\u0890\\u0891\\u08e2\\u115f\\u1160\\u1680\\u17b4\\u17b5' +
  '\\u180b-\\u180f\\u2000-\\u200f\\u2028-\\u202f\\u205f-\\u206f\\u2800\\u3000\\u303f\\u3164\\ud800-\\uf8ff\\ufe00-\\ufe0f' +
  '\\ufeff\\uffa0\\ufff0-\\ufffc\\ufffe\\uffff\\u{110bd}\\u{110cd}\\u{13430}-\\u{13442}\\u{16fe4}\\u{1bca0}-\\u{1bca3}' +
  '\\u{1d159}\\u{1d173}-\\u{1d17a}\\u{e0000}-\\u{10ffff}';
const NOT_PLAIN = /[^ -~]/;
const NAMED: Record<string, string> = { '\t': '  ', '\n': '\\n', '\r': '\\r' };
const JOINER = '\u200d';
const EMOJI_STYLES = '\ufe0e\ufe0f';

function spell(character: string): string {
  const point = character.codePointAt(0) ?? 0;
  if (point > 0xffff) return `\\u{${point.toString(16)}}`;
  return NAMED[character] ?? (point < 0xa0 ? `\\x${point.toString(16).padStart(2, '0')}` : unicodeEscape(character));
}

/** A joiner or a style that is part of one emoji, and so changes what is drawn. */
function isInEmoji(text: string, at: number): boolean {
  if (text[at] !== JOINER && !EMOJI_STYLES.includes(text.charAt(at))) return false;
  const styled = '(?<=\\p{ExtPict})[\\ufe0e\\ufe0f]|(?<=[\\d#*])\\ufe0f\\u20e3';
  const part = new RegExp(`${styled}|(?<=\\p{ExtPict}[\\ufe0f\\p{EMod}]?)\\u200d\\p{ExtPict}`, 'uy');
  part.lastIndex = at;
  return part.test(text);
}

/** One line that shows each of the text's characters, and cannot move the cursor or recolour the screen. */
export function visible(text: string): string {
  if (!NOT_PLAIN.test(text)) return text;
  // An accent on a space or a quote is easily overlooked, and a shell reads it as the start of a word.
  const strayAccent = '(?<=^|[ -/:-@[-`{-~])[\\u0300-\\u1fff\\u20d0-\\u20ff\\ufe20-\\ufe2f]';
  const suspects = new RegExp(`([\\0-\\x1f${INVISIBLE}])|${strayAccent}`, 'gu');
  return text.replace(suspects, (character, invisible: string | undefined, at: number) => {
    const isHidden = invisible ? !isInEmoji(text, at) : /\p{M}/u.test(character);
    return isHidden ? spell(character) : character;
  });
}

/** The same characters as escapes, which parse to the same text. */
export function visibleJson(json: string): string {
  if (!NOT_PLAIN.test(json)) return json;
  return json.replace(new RegExp(`[${INVISIBLE}]`, 'gu'), (character) =>
    character.split('').map(unicodeEscape).join(''),
  );
}

export function visibleLines(text: string): string[] {
  return text.split(/\r?\n/).map(visible);
}

const BLANK_SIGNS: Record<string, string> = { ' ': '·', '\t': '→ ' };

/** White space as signs, for where it changes the meaning. */
export function blankSigns(blanks: string): string {
  return [...blanks].map((blank) => BLANK_SIGNS[blank] ?? spell(blank)).join('');
}

/** For a command. A space or a carriage return after a closing `\` ends the command, so a line's end is spelt out too. */
export function verbatimLines(text: string): string[] {
  return text.split('\n').map((line) => {
    const shown = visible(line.replaceAll('\t', blankSigns('\t')));
    const ink = shown.trimEnd();
    return ink + blankSigns(shown.slice(ink.length));
  });
}

/** The start of a text, in at most `most` UTF-16 units, with `…` where more followed. */
export function cut(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Without the plain white space around it. `trim` would also drop characters that must be shown. */
export function trimmed(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && ' \t\r\n'.includes(text.charAt(start))) start++;
  while (start < end && ' \t\r\n'.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** All lines in one, with a sign for each break. */
export function inOneLine(text: string): string {
  return visibleLines(text).join(' ⏎ ');
}

const MOST_IN_A_ROW = 200;

/** The start of a text, for a row in a list. Blank lines and runs of spaces cannot push the rest out of sight. */
export function rowOf(text: string): string {
  const lines = text.split('\n').map(trimmed).filter(Boolean);
  return inOneLine(cut(lines.join('\n').replace(/[ \t]+/g, ' '), MOST_IN_A_ROW));
}

/** `split` on it gives the addresses in every second place. */
export const URL_IN_TEXT = /(https?:\/\/[^\s<>"'`]*[^\s<>"'`.,;:!?)\]])/i;

/** The host that an address leads to, where it seems to name another: by a login, a look-alike letter or an escape. */
export function hiddenHostOf(url: string): string | undefined {
  const host = orNothing(() => new URL(url).hostname);
  const seeming = /^\w+:\/\/([^/?#]*?)(?::\d*)?(?:[/?#]|$)/.exec(url)?.[1]?.toLowerCase();
  return host && host !== seeming ? host : undefined;
}

/** What to put after an address; empty where it leads where it seems to. */
export function destinationWords(url: string): string {
  const host = hiddenHostOf(url);
  return host ? ` (leads to ${host})` : '';
}

/** Prose, in which each address that misleads is followed by its true host. */
export function withDestinations(text: string): string {
  if (!text.includes('://')) return text;
  return text.replace(new RegExp(URL_IN_TEXT, 'gi'), (url) => url + destinationWords(url));
}

export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function xmlEscaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function codePointOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}
