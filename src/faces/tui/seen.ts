/** The lines of a detail that a frame shows, out of how many. */
export interface Shown {
  from: number;
  to: number;
  of: number;
}

/** How much of a row's detail has been on the screen, from its top and with no gap. */
export interface Seen {
  rowId: string;
  upTo: number;
  of: number;
}

export function linesUnseen(seen: Seen | undefined, rowId: string): number {
  return seen?.rowId === rowId ? seen.of - seen.upTo : Number.POSITIVE_INFINITY;
}

/** A new layout, as after a zoom, starts the count again, unless all had been seen. */
export function seenAfter(seen: Seen | undefined, rowId: string, { from, to, of }: Shown): Seen {
  if (seen && linesUnseen(seen, rowId) === 0) return seen;
  const upTo = seen?.rowId === rowId && seen.of === of ? seen.upTo : 0;
  return { rowId, of, upTo: from <= upTo ? Math.max(upTo, to) : upTo };
}
