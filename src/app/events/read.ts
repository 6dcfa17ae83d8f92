import { signatureOf } from '../../store/files/signature';
import { waitFor } from '../../store/files/watch';
import { logFiles, readEvents } from '../../store/records/event-log';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';

export function pastEvents({ store }: Context): { events: object[]; storeMissing?: true } {
  if (!storeExists(store)) return { events: [], storeMissing: true };
  return { events: readEvents(store).map((line) => JSON.parse(line)) };
}

/** Tells every event in the log, then each new one. It runs until `tell` throws. */
export function followEvents({ store }: Context, tell: (events: object[]) => void): Promise<never> {
  const [, current] = logFiles(store);
  let told = new Map<string, number>();
  let signature: number | undefined;
  const tellNew = (): void => {
    const before = signature;
    signature = signatureOf(store, current);
    if (before === signature) return;
    // Lines are counted, not located: the log can rotate, and two events can be identical.
    const counts = new Map<string, number>();
    const news = readEvents(store).filter((line) => {
      counts.set(line, (counts.get(line) ?? 0) + 1);
      return (counts.get(line) as number) > (told.get(line) ?? 0);
    });
    told = counts;
    tell(news.map((line) => JSON.parse(line)));
  };
  return waitFor<never>(store, [current], () => void tellNew(), {}) as Promise<never>;
}
