/** Without a set of sub-states, no ask has a `subState` and there is only one column. */
export function isInColumn({ subState }: { subState?: string }, id: string): boolean {
  return (subState ?? id) === id;
}
