type Figure = number | null | undefined;

export function percentWord(used: Figure): string {
  return used == null ? 'unknown' : `${Math.round(used)}%`;
}

export function costWord(dollars: Figure): string {
  return dollars == null ? 'unknown' : `$${dollars.toFixed(2)}`;
}

/** What a session has used. A figure that was never reported is unknown, not zero. */
export function usageParts(session: { contextUsedPercent?: Figure; cost?: Figure }): string[] {
  return [`context ${percentWord(session.contextUsedPercent)}`, `cost ${costWord(session.cost)}`];
}
