import picocolors from 'picocolors';

export type Colours = ReturnType<typeof picocolors.createColors>;

export function coloursFor(isTerminal: boolean, env: Readonly<Record<string, string | undefined>>): Colours {
  return picocolors.createColors(isTerminal && !env.NO_COLOR && env.TERM !== 'dumb');
}

/** How lines are to be drawn. */
export interface Look {
  colours: Colours;
  /** Infinite when piped: nothing is cut or wrapped for a program. */
  width: number;
  now: number;
}
