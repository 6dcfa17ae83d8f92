import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { MINUTE } from '../../domain/time';

/**
 * A large cache is a small head and a folder of parts that the head names. A part is never rewritten, as another command
 * may hold an older head. This removes the parts that are not `inUse`, once no command can be about to name them.
 */
export function removeUnusedParts(folder: string, inUse: readonly string[]): void {
  const kept = new Set(inUse);
  orNothing(() => {
    for (const path of readdirSync(folder).flatMap((name) => (kept.has(name) ? [] : `${folder}/${name}`)))
      if (Math.abs(Date.now() - lstatSync(path).mtimeMs) > MINUTE) rmSync(path, { recursive: true, force: true });
  });
}
