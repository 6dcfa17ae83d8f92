import type { FileChange } from '../../system/settings/user-file';

export interface SetupOptions {
  print?: boolean | undefined;
  remove?: boolean | undefined;
  /** tmux only: the key that opens the inbox. */
  key?: string | undefined;
  /** The phone only: the address and the port that the page is served on, and the ntfy server. */
  host?: string | undefined;
  port?: number | undefined;
  ntfy?: string | undefined;
}

/** Our entries for one file, without the user's. */
export interface Fragment {
  file: string;
  text: string;
}

/** What setting up one target came to. It leaves out the lists that are empty. */
export interface Outcome {
  /** What `print` asked for. */
  fragments?: Fragment[];
  changes?: FileChange[];
  /** What remains for the person to do or know. */
  notes?: string[];
}
