import { existsSync } from 'node:fs';
import { removeIfThere, stageFile, temporaryFor } from '../../system/files/atomic-write';
import { runProgram } from '../../system/programs/run';
import type { Store } from '../store';
import { withLock } from './lock';
import { pathOf } from './read';
import { hasReliableFolderTimes } from './signature';
import { assertLocksHeld, ensureFolder, flush, flushDirectory } from './write';

/** Below this, starting a program costs more than flushing each file. */
const MANY = 32;
const SYNC_PROGRAMS = ['/usr/bin/sync', '/bin/sync'];

/** Node has no `syncfs`. On Linux's local file systems, one such call stands for a flush of every file. */
function flushFileSystem(store: Store, folder: string): boolean {
  const program = hasReliableFolderTimes(store) && SYNC_PROGRAMS.find(existsSync);
  return !!program && runProgram(program, ['-f', pathOf(store, folder)], { env: {} }).status === 0;
}

interface Options {
  /** Told of each file that was written. */
  onCreated?(file: string): void;
  /** Shows life where each flush is a wait of its own. */
  onFlushed?(): void;
  /** Asked under the lock. With it, a file takes the place of the one that is there. */
  mayReplace?(file: string): boolean;
}

/**
 * As `createFile` for many files of one folder, with one wait for the disk. None has its name before all are flushed.
 */
export function createFiles(
  store: Store,
  folder: string,
  files: ReadonlyMap<string, Uint8Array>,
  { onCreated, onFlushed, mayReplace }: Options,
): void {
  const temporaries: string[] = [];
  let locked = store;
  ensureFolder(store, folder);
  try {
    const staged = [...files].map(([file, bytes]) => {
      const path = pathOf(store, file);
      const temporary = temporaryFor(path);
      temporaries.push(temporary);
      const beforeRename = (): void => assertLocksHeld(locked);
      return { file, publish: stageFile(path, temporary, bytes, { onlyIfFree: !mayReplace, beforeRename }) };
    });
    if (files.size < MANY || !flushFileSystem(store, folder)) {
      for (const temporary of temporaries) {
        flush(temporary);
        onFlushed?.();
      }
    }
    withLock(store, folder, (held) => {
      locked = held;
      for (const { file, publish } of staged) if (mayReplace?.(file) !== false && publish()) onCreated?.(file);
    });
  } finally {
    temporaries.forEach(removeIfThere);
  }
  flushDirectory(pathOf(store, folder));
}
