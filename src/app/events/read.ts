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
  const look = (): void => {
    const before = signature;
    signature = signatureOf(store, current);
    if (before === signature) return;
    // By count, as the log rotates under us, and two events can be the same to the letter.
    const counts = new Map<string, number>();
    const news = readEvents(store).filter((line) => {
      counts.set(line, (counts.get(line) ?? 0) + 1);
      return (counts.get(line) as number) > (told.get(line) ?? 0);
    });
    told = counts;
    tell(news.map((line) => JSON.parse(line)));
  };
  return waitFor<never>(store, [current], () => void look(), {}) as Promise<never>;
}
