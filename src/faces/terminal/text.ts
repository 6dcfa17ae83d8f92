import { visible, visibleLines } from '../../domain/text/visible';
import { clustersOf, ESCAPE } from './clusters';

export { visible, visibleLines };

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

/** Nearly always, one test shows that a whole column is plain. */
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
