import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  lstatSync,
  openSync,
  renameSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname } from 'node:path';
import { errnoOf } from '../../domain/errors';

/** A function is called only once the folder has taken a file, which it does not in an agent's sandbox. */
type Content = Uint8Array | string | (() => Uint8Array);

export interface WriteOptions {
  mode?: number;
  /** Waits until the content is on the disk. */
  flush?: boolean;
  /** Leaves a file that exists as it is. */
  onlyIfFree?: boolean;
  /** The last chance to stop the write, by throwing. */
  beforeRename?(): void;
  /** Runs each of the two steps that change the folder: making the temporary file, and giving it its name. */
  around?<T>(step: () => T, isNaming: boolean): T;
}

/** The name that `writeAtomically` and `withLock` give their temporary files. A sync tool's own are its business. */
export const OUR_TEMPORARY = /^\.(.+\.)?[0-9a-z]+-[0-9a-z]+\.tmp$/;

/** Unique enough for a temporary name, without the load of `node:crypto`. */
export function uniqueWord(): string {
  return `${process.pid.toString(36)}-${Math.random().toString(36).slice(2, 12)}`;
}

export function temporaryFor(path: string): string {
  return `${dirname(path)}/.${basename(path)}.${uniqueWord()}.tmp`;
}

export function removeIfThere(path: string): void {
  try {
    unlinkSync(path);
  } catch (error) {
    if (lstatSync(path, { throwIfNoEntry: false })) throw error;
  }
}

/** Writes `temporary`, and returns the step that moves it to `path`. That step gives false where the name was taken. */
export function stageFile(path: string, temporary: string, content: Content, options: WriteOptions): () => boolean {
  const open = (): number => openSync(temporary, 'wx', options.mode);
  const descriptor = options.around ? options.around(open, false) : open();
  try {
    writeFileSync(descriptor, typeof content === 'function' ? content() : content);
    if (options.flush) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  return () => {
    options.beforeRename?.();
    if (options.onlyIfFree) {
      try {
        linkSync(temporary, path);
        return true;
      } catch (error) {
        // FAT and some network mounts have no hard links, and get the rename.
        if (errnoOf(error) === 'EEXIST' || existsSync(path)) return false;
      }
    }
    renameSync(temporary, path);
    return true;
  };
}

/** A reader sees the old content or the new, never a part. It gives false where `onlyIfFree` found a file. */
export function writeAtomically(path: string, content: Content, options: WriteOptions = {}): boolean {
  const temporary = temporaryFor(path);
  try {
    const publish = stageFile(path, temporary, content, options);
    const finish = (): boolean => {
      const isWritten = publish();
      removeIfThere(temporary);
      return isWritten;
    };
    return options.around ? options.around(finish, true) : finish();
  } catch (error) {
    removeIfThere(temporary);
    throw error;
  }
}
