import type { FileChange } from '../../system/settings/user-file';

export interface SetupOptions {
  print?: boolean | undefined;
  remove?: boolean | undefined;
  /** tmux only: the key that opens the inbox. */
  key?: string | undefined;
}

/** Our entries for one file, without the user's. */
export interface Fragment {
  file: string;
  text: string;
}

export interface Outcome {
  changes: FileChange[];
  /** What remains for the person to do or know. */
  notes: string[];
}

/** One thing that `needs setup` can be installed into. */
export interface Target {
  fragments(): Fragment[];
  install(): Outcome;
  remove(dryRun: boolean): Outcome;
}
