import type { Line } from '../../../schemas/board';
import { fingerprint } from '../hash';
import { by } from '../order';
import { millis } from '../time';

/** A line that has not been dropped. `name` is its file's. */
export interface LiveLine {
  name: string;
  line: Line;
  /** The key to show. It gets a number if an older line has the same key, as after moves on two machines. */
  key: string;
}

export function liveLines(lines: ReadonlyMap<string, Line>): LiveLine[] {
  const oldestFirst = by<[string, Line]>(
    ([, line]) => millis(line.placedAt),
    ([name]) => name,
  );
  const live = [...lines].filter(([, line]) => !line.dropped).sort(oldestFirst);
  const own = new Set(live.map(([, line]) => line.key));
  const given = new Set<string>();
  return live.map(([name, line]) => {
    let { key } = line;
    for (let number = 2; given.has(key) || (key !== line.key && own.has(key)); number++)
      key = `${line.key} (${number})`;
    given.add(key);
    return { name, line, key };
  });
}

/**
 * The file name for a new line. It is derived from the key, so that two machines which add the same line
 * write the same record. A line keeps its file when its key changes.
 */
export function nameForNewLine(lines: ReadonlyMap<string, Line>, key: string): string {
  for (let attempt = 0; ; attempt++) {
    const name = fingerprint([key, attempt]);
    const line = lines.get(name);
    if (!line || (line.dropped && line.key === key)) return name;
  }
}
