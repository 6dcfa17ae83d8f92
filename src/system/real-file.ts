import { lstatSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';

export interface RealFile {
  path: string;
  isExecutable: boolean;
  hasOtherNames: boolean;
}

/** Where a write to this path would land, even for a new file under a linked folder. Undefined where that is unknown. */
export function realFileOf(path: string): RealFile | undefined {
  try {
    const real = resolved(path);
    const stats: Stats | undefined = lstatSync(real, { throwIfNoEntry: false });
    return { path: real, isExecutable: ((stats?.mode ?? 0) & 0o111) !== 0, hasOtherNames: (stats?.nlink ?? 0) > 1 };
  } catch {
    return undefined;
  }
}

/** Throws on a broken link, a loop of links, or a folder that cannot be entered. */
function resolved(path: string): string {
  const isThere = basename(path) === '..' || lstatSync(path, { throwIfNoEntry: false });
  return isThere ? realpathSync.native(path) : join(resolved(dirname(path)), basename(path));
}
