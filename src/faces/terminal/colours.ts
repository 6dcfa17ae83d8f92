import type picocolors from 'picocolors';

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
