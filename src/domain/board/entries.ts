/** For each of `lines`, the place of an equal one in `old`. Each is taken once, and a run is followed where it can be. */
function placesOfEqual(old: string[], lines: string[]): (number | undefined)[] {
  const lastFirst = new Map<string, number[]>(old.map((text) => [text, []]));
  for (let at = old.length - 1; at >= 0; at--) lastFirst.get(old[at] as string)?.push(at);
  const taken = new Set<number | undefined>();
  let next = 0;
  return lines.map((text) => {
    let place = old[next] === text && !taken.has(next) ? next : undefined;
    const equal = text.trim() === '' ? [] : (lastFirst.get(text) ?? []);
    while ((place === undefined || taken.has(place)) && equal.length > 0) place = equal.pop();
    if (place === undefined || taken.has(place)) return undefined;
    taken.add(place);
    next = place + 1;
    return place;
  });
}

/** A line that was reworded takes the free place beside its neighbour's: first within one entry, then anywhere. */
function placeReworded(places: (number | undefined)[], entryAt: number[]): void {
  const free = new Set(entryAt.keys());
  for (const place of places) free.delete(place ?? -1);
  for (let at = places.length - 2; at >= 0; at--) {
    const below = places[at + 1];
    if (places[at] !== undefined || below === undefined || entryAt[below - 1] !== entryAt[below]) continue;
    if (free.delete(below - 1)) places[at] = below - 1;
  }
  for (let at = 0; at < places.length; at++) {
    const above = at === 0 ? -1 : places[at - 1];
    if (places[at] === undefined && above !== undefined && free.delete(above + 1)) places[at] = above + 1;
  }
}

/**
 * The entries of a text that was edited as a whole. The lines of one entry stay together, with those that were
 * reworded or put between them. Any other new line is an entry of its own.
 */
export function entriesAfterEdit(before: string[], lines: string[]): string[] {
  const entryAt = before.flatMap((entry, at) => entry.split('\n').map(() => at));
  const places = placesOfEqual(
    before.flatMap((entry) => entry.split('\n')),
    lines,
  );
  placeReworded(places, entryAt);
  const entries: string[][] = [];
  let last: { entry: number | undefined; at: number } | undefined;
  for (const [at, text] of lines.entries()) {
    const entry = entryAt[places[at] ?? -1];
    if (entry !== undefined && entry === last?.entry) {
      for (const between of entries.splice(last.at + 1).flat()) entries[last.at]?.push(between);
      entries[last.at]?.push(text);
    } else {
      entries.push([text]);
      if (entry !== undefined) last = { entry, at: entries.length - 1 };
    }
  }
  return entries.map((entry) => entry.join('\n'));
}
