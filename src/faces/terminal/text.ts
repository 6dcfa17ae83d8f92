// Measures, cuts and wraps text in the cells of a terminal.
import { visible } from '../../domain/text/visible';

/** What a terminal draws as one character, or one of our own colour sequences (of width 0). */
interface Cluster {
  text: string;
  width: number;
}

export const ESCAPE = '\x1b';
const JOINER = 0x200d;
const EMOJI_STYLE = 0xfe0f;
const COLOUR_TAIL = /\[[\d;]{0,64}m/y;

let loaded: { zeroWidth: RegExp; emoji: RegExp; widthOfPoint: (point: number) => number } | undefined;

/** Built on first use: a `\p` literal would cost every start-up, even for plain text. */
function tables(): NonNullable<typeof loaded> {
  if (loaded) return loaded;
  const { eastAsianWidth } = require('get-east-asian-width') as typeof import('get-east-asian-width');
  const anyOf = (...names: string[]): RegExp => new RegExp(`[${names.map((name) => `\\p{${name}}`).join('')}]`, 'u');
  loaded = { zeroWidth: anyOf('Mn', 'Me', 'Cf'), emoji: anyOf('Emoji'), widthOfPoint: eastAsianWidth };
  return loaded;
}

function isFlagLetter(point: number): boolean {
  return point >= 0x1f1e6 && point <= 0x1f1ff;
}

function isEmoji(point: number): boolean {
  return point > 0x7f && tables().emoji.test(String.fromCodePoint(point));
}

/** Latin letters, and the punctuation, arrows and rules that our own screens are drawn with. */
function isKnownNarrow(point: number): boolean {
  return (
    point < 0x300 ||
    (point >= 0x2010 && point <= 0x2027) ||
    (point >= 0x2190 && point <= 0x22ff) ||
    (point >= 0x2500 && point <= 0x25fc)
  );
}

function pointWidth(point: number): number {
  if (point < 0x20 || (point >= 0x7f && point < 0xa0)) return 0;
  if (isKnownNarrow(point)) return 1;
  const hangulTail = (point >= 0x1160 && point <= 0x11ff) || (point >= 0xd7b0 && point <= 0xd7ff);
  if (hangulTail || tables().zeroWidth.test(String.fromCodePoint(point))) return 0;
  return tables().widthOfPoint(point);
}

function unitsOf(point: number): number {
  return point > 0xffff ? 2 : 1;
}

function clusterAt(text: string, start: number): Cluster {
  if (text[start] === ESCAPE) {
    COLOUR_TAIL.lastIndex = start + 1;
    return { text: ESCAPE + (COLOUR_TAIL.exec(text)?.[0] ?? ''), width: 0 };
  }
  const base = text.codePointAt(start) ?? 0;
  let width = pointWidth(base);
  let end = start + unitsOf(base);
  for (let previous = base; end < text.length; end += unitsOf(previous)) {
    const point = text.codePointAt(end) ?? 0;
    if (point < 0x300) break;
    const flag = end === start + 2 && isFlagLetter(base) && isFlagLetter(point);
    const styled = point === EMOJI_STYLE && (isEmoji(base) || text[end + 1] === '\u20e3');
    const toned = point >= 0x1f3fb && point <= 0x1f3ff && isEmoji(base);
    const joined = previous === JOINER && isEmoji(base) && isEmoji(point);
    if (flag || styled || toned || joined) width = 2;
    else if (pointWidth(point) > 0) break;
    previous = point;
  }
  return { text: text.slice(start, end), width };
}

export function* clustersOf(text: string): Generator<Cluster> {
  for (let at = 0; at < text.length; ) {
    const cluster = clusterAt(text, at);
    yield cluster;
    at += cluster.text.length;
  }
}

const NOT_PLAIN = /[^ -~]/;
const RESET = `${ESCAPE}[0m`;
const NEVER_STARTS_A_LINE = '、。，．！？：；）」』】';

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

/** The width of each text. A whole column is nearly always plain ASCII, which one test shows. */
export function widthsOf(texts: readonly string[]): number[] {
  return NOT_PLAIN.test(texts.join('')) ? texts.map(widthOf) : texts.map(({ length }) => length);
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

export function padEnd(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)));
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
