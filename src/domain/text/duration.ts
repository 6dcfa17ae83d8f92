import { DAY, HOUR, MINUTE, SECOND, WEEK } from '../time';

const UNITS: [names: string[], size: number][] = [
  [['ms', 'msec', 'millisecond', 'milliseconds'], 1],
  [['s', 'sec', 'secs', 'second', 'seconds'], SECOND],
  [['m', 'min', 'mins', 'minute', 'minutes'], MINUTE],
  [['h', 'hr', 'hrs', 'hour', 'hours'], HOUR],
  [['d', 'day', 'days'], DAY],
  [['w', 'wk', 'week', 'weeks'], WEEK],
];
const LONGEST = 100;

/** Milliseconds in `90m`, `1h30m`, `1.5s` or `2 hours`. A bare number has no unit, so it is no duration. */
export function parseDuration(text: string): number | undefined {
  const typed = text.trim().toLowerCase();
  if (typed === '' || typed.length > LONGEST) return undefined;
  const part = /(\d+(?:\.\d+)?|\.\d+) *([a-z]+),? *(?:and +)?/y;
  let total = 0;
  while (part.lastIndex < typed.length) {
    const [, amount, name = ''] = part.exec(typed) ?? [];
    const unit = UNITS.find(([names]) => names.includes(name));
    if (!unit) return undefined;
    total += Number(amount) * unit[1];
  }
  return Math.round(total);
}

/** At most two units, rounded down. A negative span, as when two clocks disagree, is `0s`. */
export function formatDuration(ms: number): string {
  const pair = (large: number, largeName: string, small: number, smallName: string): string => {
    const rest = Math.floor((ms % large) / small);
    return `${Math.floor(ms / large)}${largeName}${rest > 0 ? ` ${rest}${smallName}` : ''}`;
  };
  if (ms >= DAY) return pair(DAY, 'd', HOUR, 'h');
  if (ms >= HOUR) return pair(HOUR, 'h', MINUTE, 'm');
  if (ms >= MINUTE) return `${Math.floor(ms / MINUTE)}m`;
  return `${ms > 0 ? Math.floor(ms / SECOND) : 0}s`;
}
