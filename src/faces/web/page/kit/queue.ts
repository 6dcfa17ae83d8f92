import { dialogPath, needPath, sessionPath } from '../../../../domain/notices/paths';
import type { Status } from '../../../../domain/sessions/roll-up';
import { isOwnAsk, type SessionRow } from '../../../../domain/sessions/rows';
import { isInColumn } from '../../../../domain/substates/in-column';

function pathsOf(session: SessionRow): string[] {
  const dialogs = session.dialogs.flatMap(({ id }) => (id ? dialogPath(id) : []));
  return dialogs.length > 0 ? dialogs : [sessionPath(session)];
}

/** The page of everything that waits, in the inbox's order. */
export function queueOf({ columns, sessions, needs }: Status): string[] {
  return columns.flatMap(({ id }) => [
    ...sessions.filter((session) => isOwnAsk(session) && isInColumn(session, id)).flatMap(pathsOf),
    ...needs.filter((need) => isInColumn(need, id) && !need.held).map((need) => needPath(need.id)),
  ]);
}

/** Where Skip leads from the page that is open, and a ruling too. Ask before the ruling, which takes its need out of the queue. */
export function nextPath(status: Status): string {
  const queue = queueOf(status);
  return queue[queue.indexOf(location.hash) + 1] ?? '#/';
}
