import { write, writeSync } from 'node:fs';
import { errnoOf } from '../../domain/errors';
import { pause } from '../../system/sleep';

export { isTerminal } from '../../system/programs/processes';

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

/** Writes all of it before returning, however slow the reader. `process.stdout` would cost start-up time too. */
export function writeAll(descriptor: number, content: string | Uint8Array): void {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(descriptor, bytes, done);
    } catch (error) {
      if (errnoOf(error) !== 'EAGAIN') throw error;
      pause(2);
    }
  }
}

/** As `writeAll`, but timers run while a slow reader holds it up. */
export async function writeAllAsync(descriptor: number, text: string): Promise<void> {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) {
    done += await new Promise<number>((resolve, reject) =>
      write(descriptor, bytes.subarray(done), (error, count) => {
        if (error?.code === 'EAGAIN') setTimeout(resolve, 2, 0);
        else if (error) reject(error);
        else resolve(count);
      }),
    );
  }
}
