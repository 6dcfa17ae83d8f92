import type picocolors from 'picocolors';
import { visibleLines, withDestinations } from '../../domain/text/visible';
import type { Tone } from '../../domain/words/needs';
import { clustersOf, ESCAPE, widthOf, wrap } from './text';

export type Colours = ReturnType<typeof picocolors.createColors>;
export type Colour = Exclude<keyof Colours, 'isColorSupported'>;

/** No colours. It stands in for picocolors, which opens `process.stdout` and so costs a tenth of Node's own start. */
const PLAIN = new Proxy({} as Colours, { get: (_, name) => (name === 'isColorSupported' ? false : String) });

export function coloursFor(isTerminal: boolean, env: Readonly<Record<string, string | undefined>>): Colours {
  const wantsColour = isTerminal && !env.NO_COLOR && env.TERM !== 'dumb';
  return wantsColour ? (require('picocolors') as typeof picocolors).createColors(true) : PLAIN;
}

const TONE_COLOURS = {
  calm: 'dim',
  waiting: 'yellow',
  asking: 'yellow',
  due: 'yellow',
  urgent: 'red',
  news: 'cyan',
  doubt: 'magenta',
  danger: 'red',
} as const;

export function painted(text: string, tone: Tone | undefined, colours: Colours): string {
  if (!tone || tone === 'plain') return text;
  const coloured = colours[TONE_COLOURS[tone]](text);
  return tone === 'due' || tone === 'news' ? colours.bold(coloured) : coloured;
}

/** How lines are to be drawn. */
export interface Display {
  colours: Colours;
  /** Infinite when piped: nothing is cut or wrapped for a program. */
  width: number;
  now: number;
  /** Set where the lines are for the person alone, and so may say "you". */
  reader?: 'person';
}

type Texts = string | string[] | false | null | undefined;

const MOST_PROSE_WIDTH = 100;

/** Text that an agent wrote, made safe, wrapped and indented. */
export function prose(text: string, width: number, indent = ''): string[] {
  const lines = visibleLines(withDestinations(text)).join('\n').trimEnd().split('\n');
  const room = Math.max(10, Math.min(width, MOST_PROSE_WIDTH) - indent.length);
  return (Number.isFinite(width) ? lines.flatMap((line) => wrap(line, room)) : lines).map((line) => indent + line);
}

/** Each text as prose in one colour. A text that is missing or empty gives no line. */
export function paragraph(texts: Texts, display: Display, colour?: Colour, indent = ''): string[] {
  const lines = [texts].flat().flatMap((text) => (text ? prose(text, display.width, indent) : []));
  return colour ? lines.map(display.colours[colour]) : lines;
}

/** Nothing where there are no lines to go under the heading. */
export function titled(heading: string, lines: string[], { colours }: Display): string[] {
  return lines.length > 0 ? [colours.bold(heading), ...lines] : [];
}

/** Puts a blank line between the sections that have anything in them. */
export function sections(...parts: (readonly string[])[]): string[] {
  return parts.filter((part) => part.length > 0).flatMap((part, index) => (index === 0 ? part : ['', ...part]));
}

/** Parts joined on as many lines as they need. */
export function flowed(parts: readonly string[], joint: string, width: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const longer = `${lines.at(-1)}${joint}${part}`;
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(part);
  }
  return lines;
}

/** Wraps a long line, keeping its colour. Cutting it off would hide evidence. */
export function folded(line: string, { colours, width }: Display): string[] {
  if (line.length <= width / 2 || widthOf(line) <= width) return [line];
  const lines: string[] = [];
  let [text, used, colour] = ['', 0, ''];
  for (const cluster of clustersOf(line)) {
    if (cluster.text.startsWith(ESCAPE)) colour = cluster.text;
    if (used + cluster.width > width && used > 1) {
      lines.push(text);
      [text, used] = [`${colours.dim('↪')}${colour}`, 1];
    }
    text += cluster.text;
    used += cluster.width;
  }
  return [...lines, text];
}
