export type Progress = (done: number, total: number) => void;

const TELL_EVERY = 500;

/** Goes through items, and tells how far it is now and then. A set may grow on the way. */
export function* counting<T>(items: readonly T[] | ReadonlySet<T>, onProgress: Progress | undefined): Generator<T> {
  const total = (): number => ('size' in items ? items.size : items.length);
  let done = 0;
  for (const item of items) {
    if (done % TELL_EVERY === 0) onProgress?.(done, total());
    done++;
    yield item;
  }
  onProgress?.(total(), total());
}
