import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';

/** Nothing for a pipe or a device, which could block. */
export function endOfFile(path: string, mostBytes: number): Buffer | undefined {
  if (!statSync(path).isFile()) return undefined;
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const bytes = Buffer.alloc(Math.min(size, mostBytes));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, size - bytes.length));
  } finally {
    closeSync(file);
  }
}
