import type { Line } from '../../../schemas/board';
import { whyNotWritable } from '../board/line';
import { fingerprint } from '../hash';
import { by } from '../order';
import { projectKey } from '../projects';
import { SESSION_IS_GONE } from './replies';
import type { Status } from './roll-up';
import type { SessionRow } from './rows';

/** The entry of a queue that a session would be given. */
export interface NextEntry {
  board: string;
  key: string;
  id: string;
  text: string;
  /** Names it with its text, which the person must have been shown. */
  digest: string;
}

/** Whether the person may give an entry of this queue to a session on `host`. */
export function mayHandOut(line: Pick<Line, 'key' | 'whose' | 'popOn'>, host: string): boolean {
  return !whyNotWritable(line, 'user') && (!line.popOn || line.popOn === host);
}

/** For each queue, the first entry that is on its way to no other session. A queue that is named for the project is first. */
export function nextEntries(
  { board: lines, replies }: Pick<Status, 'board' | 'replies'>,
  session: SessionRow,
): NextEntry[] {
  // One that is undelivered so far may yet be taken.
  const given = new Set(
    replies.flatMap(({ entry, heldBack, why }) => (!heldBack && why !== SESSION_IS_GONE && entry?.id) || []),
  );
  const isOwn = ({ board, key }: NextEntry): boolean =>
    [board, key].map(projectKey).includes(projectKey(session.project));
  return lines
    .filter((line) => mayHandOut(line, session.host))
    .flatMap(({ board, key, entries }) => {
      const next = entries?.find(({ id }) => !given.has(id));
      return next ? { board, key, ...next, digest: fingerprint([board, key, next]) } : [];
    })
    .sort(by((entry) => Number(!isOwn(entry))));
}
