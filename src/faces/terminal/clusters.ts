/** What a terminal draws as one character, or one of our own colour sequences (of width 0). */
export interface Cluster {
  text: string;
  width: number;
}

interface Tables {
  zeroWidth: RegExp;
  emoji: RegExp;
  widthOfPoint: (point: number) => number;
}

export const ESCAPE = '\x1b';
const JOINER = 0x200d;
const EMOJI_STYLE = 0xfe0f;
const COLOUR_TAIL = /\[[\d;]{0,64}m/y;

let loaded: Tables | undefined;

/** Built on first use: a `\p` literal would cost every start-up, even for plain text. */
function tables(): Tables {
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
