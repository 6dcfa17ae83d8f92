import type { Config } from '../../../schemas/config';
import type { Caller } from '../../domain/caller';
import { type Progress, type Store, storeExists } from '../../store/store';
import type { Environment } from '../../system/programs/run';

/** What a gate asks of the user's hooks. Equal questions have equal keys. */
export interface Question {
  key: string;
  commands: string[];
  event: string;
}

/** Carries an operation from its first run to its second: see `events/events.ts`. */
export interface Gates {
  /** Throws where the hooks have not been asked this. */
  refusalOf(question: Question): string | undefined;
  /** What `make` gave in the first run. */
  pinned<T>(name: string, make: () => T): T;
}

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
  /** Set by a face that cannot stand still while a `before:` hook runs. */
  gates?: Gates;
  /** Set by a server. It calls `then` once: when its reply to this request has been written, or never will be. */
  afterReply?: ((then: (isSent: boolean) => void) => void) | undefined;
}

export interface ContextOptions {
  env: Environment;
  cwd: string;
  /** The `--dir` flag. */
  dir?: string | undefined;
  /** Set by a command that promises to write nothing. Opening a store otherwise begins this machine's receipts. */
  onlyLooks?: boolean;
  warn?(message: string): void;
  onProgress?: Progress | undefined;
}

export function isStoreMissing({ store }: Context): boolean {
  return !storeExists(store);
}
