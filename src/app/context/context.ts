import type { Config } from '../../../schemas/config';
import type { Caller } from '../../domain/caller';
import type { Progress } from '../../store/progress';
import { type Store, storeExists } from '../../store/store';
import type { Environment } from '../../system/programs';

/** All that an operation may know of the world. Faces make one and pass it in; nothing reads a global. */
export interface Context {
  env: Environment;
  config: Config;
  caller: Caller;
  store: Store;
  now(): number;
  /** Tells of something that went wrong without stopping the operation. */
  warn(message: string): void;
  onProgress?: Progress | undefined;
}

export interface ContextOptions {
  env: Environment;
  cwd: string;
  /** The `--dir` flag. */
  dir?: string | undefined;
  warn?(message: string): void;
  onProgress?: Progress | undefined;
}

export function isStoreMissing({ store }: Context): boolean {
  return !storeExists(store);
}
