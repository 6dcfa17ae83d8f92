import type picocolors from 'picocolors';
import type { Tone } from '../../domain/words/needs';

export type Colours = ReturnType<typeof picocolors.createColors>;

/** Without loading picocolors, which opens `process.stdout`, and that costs a tenth of Node's own start. */
const PLAIN = new Proxy({} as Colours, { get: (_, name) => (name === 'isColorSupported' ? false : String) });

export function coloursFor(isTerminal: boolean, env: Readonly<Record<string, string | undefined>>): Colours {
  const wantsColour = isTerminal && !env.NO_COLOR && env.TERM !== 'dumb';
  return wantsColour ? (require('picocolors') as typeof picocolors).createColors(true) : PLAIN;
}

/** How lines are to be drawn. */
export interface Display {
  colours: Colours;
  /** Infinite when piped: nothing is cut or wrapped for a program. */
  width: number;
  now: number;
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
