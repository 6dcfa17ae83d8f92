import { readdirSync, rmSync } from 'node:fs';
import { readCache, writeCache } from '../../system/files/cache-file';
import { ourFolder } from '../../system/files/places';
import type { Environment } from '../../system/programs/run';

interface CodeCache {
  data: Buffer | undefined;
  save(produce: () => Buffer): void;
}

const BUILDS_KEPT = 3;

function forgetOldBuilds(folder: string, current: string): void {
  try {
    const others = readdirSync(folder).filter((name) => name !== current);
    if (others.length < BUILDS_KEPT) return;
    for (const name of others) rmSync(`${folder}/${name}`, { recursive: true, force: true });
  } catch {}
}

/** V8's compiled code for one command. V8 itself checks only the length of the source, so the build is in the name. */
export function codeCache(env: Environment, build: string, command: string): CodeCache {
  const folder = `${ourFolder(env, 'CACHE')}/code`;
  const current = `${build}-${process.version}-${process.arch}`;
  const file = `${folder}/${current}/${command}`;
  return {
    data: readCache(file),
    save(produce) {
      writeCache(file, produce);
      forgetOldBuilds(folder, current);
    },
  };
}
