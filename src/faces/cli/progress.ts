import { isTerminal, STDERR, writeAll } from '../../app/io/streams';

const FIRST_AFTER_MS = 500;
const REDRAW_MS = 100;
/** A log gets a line now and then, where a terminal redraws one. */
const LOG_EVERY_MS = 2000;

/** Silent unless the work takes long enough to wonder about. */
export function progressMeter(): (done: number, total: number) => void {
  let dueAt: number | undefined;
  let isDrawn = false;
  return (done, total) => {
    const now = Date.now();
    dueAt ??= now + FIRST_AFTER_MS;
    if (done >= total) {
      if (isDrawn) writeAll(STDERR, '\r\x1b[K');
      isDrawn = false;
    } else if (now >= dueAt && done > 0) {
      isDrawn = isTerminal(STDERR);
      const text = `Reading records: ${done} of ${total}`;
      writeAll(STDERR, isDrawn ? `\r${text}\x1b[K` : `${text}\n`);
      dueAt = now + (isDrawn ? REDRAW_MS : LOG_EVERY_MS);
    }
  };
}
