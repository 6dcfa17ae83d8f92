import { unicodeEscape } from '../../domain/text/escaped';
import { clustersOf, ESCAPE } from './clusters';

const NOT_PLAIN = /[^ -~]/;
/** C0 and C1 controls, line and paragraph separators, and the marks that reorder text. */
const UNSAFE = /[^ -~\xa0-\uffff]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const NAMED: Record<string, string> = { '\t': '  ', '\n': '\\n', '\r': '\\r' };
const RESET = `${ESCAPE}[0m`;
const NEVER_STARTS_A_LINE = '、。，．！？：；）」』】';

function spell(character: string): string {
  const code = character.charCodeAt(0);
  return NAMED[character] ?? (code > 0xff ? unicodeEscape(character) : `\\x${code.toString(16).padStart(2, '0')}`);
}

/** Someone else's text as one line that cannot move the cursor, recolour the screen or reorder what follows. */
export function visible(text: string): string {
  return text.replace(UNSAFE, spell);
}

export function visibleLines(text: string): string[] {
  return text.split(/\r?\n/).map(visible);
}

/** In a tmux format `#(...)` runs a command, and `##` is a plain `#`. */
export function forTmux(text: string): string {
  return visible(text).replaceAll('#', '##');
}

/** The columns that the text fills. Colour sequences fill none. */
export function widthOf(text: string): number {
  if (!NOT_PLAIN.test(text)) return text.length;
  let width = 0;
  for (const cluster of clustersOf(text)) width += cluster.width;
  return width;
}

export function truncate(text: string, width: number): string {
  if (width < 1) return '';
  if (text.length <= width && !NOT_PLAIN.test(text)) return text;
  let used = 0;
  let kept = '';
  for (const cluster of clustersOf(text)) {
    used += cluster.width;
    if (used > width) return `${kept}…${kept.includes(ESCAPE) ? RESET : ''}`;
    if (used <= width - 1) kept += cluster.text;
  }
  return text;
}

function padding(text: string, width: number): string {
  return ' '.repeat(Math.max(0, width - widthOf(text)));
}

export function padEnd(text: string, width: number): string {
  return text + padding(text, width);
}

export function padStart(text: string, width: number): string {
  return padding(text, width) + text;
}

/** Cut or padded to exactly this width. */
export function cell(text: string, width: number): string {
  return padEnd(truncate(text, width), width);
}

function wrapLine(text: string, width: number): string[] {
  const lines: string[] = [];
  let start = 0;
  let at = 0;
  let used = 0;
  let lastBreak = { at: 0, used: 0 };
  let previous = { text: ' ', width: 1 };
  let hasWord = false;
  for (const cluster of clustersOf(text)) {
    // Spaces may hang past the edge: they are trimmed from the line that they end.
    if (cluster.text !== ' ') {
      const besideWide = (cluster.width > 1 || previous.width > 1) && !NEVER_STARTS_A_LINE.includes(cluster.text);
      if (hasWord && (previous.text === ' ' || besideWide)) lastBreak = { at, used };
      while (used + cluster.width > width && at > start) {
        const cut = lastBreak.at > start ? lastBreak : { at, used };
        if (hasWord) lines.push(text.slice(start, cut.at).trimEnd());
        start = cut.at;
        used -= cut.used;
      }
      hasWord = true;
    }
    at += cluster.text.length;
    used += cluster.width;
    previous = cluster;
  }
  lines.push(text.slice(start).trimEnd());
  return lines;
}

/** Breaks plain text at spaces, beside wide characters, and inside a word that is longer than a line. */
export function wrap(text: string, width: number): string[] {
  return text.split('\n').flatMap((line) => wrapLine(line, Math.max(1, width)));
}
