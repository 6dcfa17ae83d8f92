import { fingerprint } from '../../domain/hash';
import { StateFolder } from '../../system/state/folder';
import { git, tryGit } from './clone';
import type { Clone, Steps } from './commands';

// The last commit that this host found to come from somebody with the key. It shows a branch that was set back, so it
// lies in the state folder, and outlasts the clone.

export interface Verified {
  commit: string;
  /** The first commit of its history. */
  root: string;
}

const notes = ({ env }: Clone): StateFolder<Verified> => new StateFolder(env, 'verified');

export function lastVerified(clone: Clone): Verified | undefined {
  return notes(clone).read(fingerprint(clone.folder));
}

/** Forgets that the branch was ever encrypted. */
export function forgetVerified(clone: Clone): void {
  notes(clone).remove(fingerprint(clone.folder));
}

/** The newest commit in both histories: empty where they share none, and nothing where the clone lacks `known`. */
export function* sharedCommit(known: string, commit: string): Steps<string | undefined> {
  const { status, stdout } = yield* tryGit(['merge-base', known, commit]);
  if (status === 0) return stdout.trim();
  // That is rare enough to read the whole history, which fails where the clone is damaged.
  const history = yield* git(['rev-list', commit]);
  if (history.includes(known)) return known;
  return status === 1 ? '' : undefined;
}

export function* noteVerified(clone: Clone, commit: string): Steps<void> {
  const last = lastVerified(clone);
  if (last?.commit === commit) return;
  const root =
    last && (yield* sharedCommit(last.commit, commit))
      ? last.root
      : (yield* git(['rev-list', '--max-parents=0', '--first-parent', commit])).trim();
  notes(clone).write(fingerprint(clone.folder), { commit, root }, { flush: true });
}
