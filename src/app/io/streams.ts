import { fstatSync, writeSync } from 'node:fs';
import { errnoOf } from '../../domain/errors';
import { pause } from '../../system/pause';

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

/** Writes all of it before returning, however slow the reader. `process.stdout` would cost start-up time too. */
export function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(descriptor, bytes, done);
    } catch (error) {
      if (errnoOf(error) !== 'EAGAIN') throw error;
      pause(2);
    }
  }
}

export function isTerminal(descriptor: number): boolean {
  // The cheap question first: `node:tty` loads all of `node:net`.
  return (
    fstatSync(descriptor).isCharacterDevice() && (require('node:tty') as typeof import('node:tty')).isatty(descriptor)
  );
}
