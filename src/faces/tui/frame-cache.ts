/** Keeps the last thing that was drawn for as long as its `key` stays the same, as a diff or a dialog may be 4 MiB. */
export function frameCache<Drawn>(): (key: unknown[], draw: () => Drawn) => Drawn {
  let last: { key: string; drawn: Drawn } | undefined;
  return (parts, draw) => {
    const key = JSON.stringify(parts);
    if (last?.key !== key) last = { key, drawn: draw() };
    return last.drawn;
  };
}
