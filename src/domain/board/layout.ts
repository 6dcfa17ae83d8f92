import type { Line } from '../../../schemas/board';
import { fingerprint } from '../hash';
import { by } from '../order';
import { millis } from '../time';

/** A line that is up, under the name of its file. */
export interface LineUp {
  name: string;
  line: Line;
  /** Its key, unless an older line has the same: two machines can each move a line to one key. */
  key: string;
}

export function linesUp(lines: ReadonlyMap<string, Line>): LineUp[] {
  const up = [...lines].filter(([, line]) => !line.dropped);
  up.sort(
    by(
      ([, line]) => millis(line.placedAt),
      ([name]) => name,
    ),
  );
  const own = new Set(up.map(([, line]) => line.key));
  const given = new Set<string>();
  return up.map(([name, line]) => {
    let { key } = line;
    for (let number = 2; given.has(key) || (key !== line.key && own.has(key)); number++)
      key = `${line.key} (${number})`;
    given.add(key);
    return { name, line, key };
  });
}

/**
 * The file for a key that is not up. It is drawn from the key, so that two machines which start the same line
 * start the same record; from then on it is only a name, and a moved line keeps it.
 */
export function nameForNewLine(lines: ReadonlyMap<string, Line>, key: string): string {
  for (let attempt = 0; ; attempt++) {
    const name = fingerprint([key, attempt]);
    const line = lines.get(name);
    if (!line || (line.dropped && line.key === key)) return name;
  }
}
