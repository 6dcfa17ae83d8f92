import { LIMITS } from '../../../schemas/limits';
import type { Changes } from '../../../schemas/session';
import { plural } from '../text/words';
import { ageOf } from './needs';
import { changesWords } from './sessions';

/** What has changed in a session's checkout since its task began, with secrets masked. */
export interface Review {
  host: string;
  sessionId: string;
  /** `pending` while another host has yet to send it. Ask again with its `request`. */
  status: 'ready' | 'pending' | 'failed';
  request?: string;
  why?: string;
  /** When the task began. */
  since?: string | undefined;
  changes?: Changes;
  /** Newest first, each as its short id and its subject. */
  commits: string[];
  files: { path: string; diff: string }[];
  /** The files that changed too, and are past the limit. */
  leftOut: string[];
}

export function reviewHeading({ status, host, why, since = '', changes }: Review, now: number): string {
  if (status === 'pending') return `Asking ${host} for its changes…`;
  if (!changes) return `Its changes cannot be shown: ${why}.`;
  return `Since its task began, ${ageOf(since, now)} ago: ${changesWords({ ...changes, names: [] })}.`;
}

export function leftOutWords({ leftOut, files, changes }: Review): string {
  if (leftOut.length === 0) return '';
  const limit = `${LIMITS.files} files, ${LIMITS.diffLines} changed lines and ${LIMITS.reviewBytes / 1024} KiB`;
  const count = plural((changes?.files ?? 0) - files.length, 'file');
  return `Not shown, as a diff has at most ${limit}: ${count}. ${leftOut.join(', ')}`;
}
