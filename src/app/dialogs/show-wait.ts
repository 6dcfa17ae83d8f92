import { whyNoReply } from '../../clients/all';
import type { DialogView } from '../../domain/dialogs/view';
import type { SessionView } from '../../domain/inbox/subject';
import { oneSession, sessionsMatching } from '../../domain/sessions/find-session';
import { sessionRows } from '../../domain/sessions/rows';
import type { Context } from '../context/context';
import { gatherSessions } from '../status/status';
import { dialogIdsMatching } from './records';
import { showDialog } from './show';

export type Shown = { dialog: DialogView } | { session: SessionView };

export function showSession(
  context: Context,
  text: string,
  fleet = gatherSessions(context, { naming: text }),
): SessionView {
  const row = oneSession(sessionRows(fleet, [], context.now()), text);
  const record = fleet.sessions.find(({ id, host }) => id === row.id && host === row.host);
  return { ...row, request: record?.request ?? '', noReply: whyNoReply(row.agent) };
}

/** The dialog or else the session that `text` names; nothing where it names neither. */
export function showDialogOrSession(context: Context, text: string): Shown | undefined {
  if (dialogIdsMatching(context, text).length > 0) return { dialog: showDialog(context, text) };
  const fleet = gatherSessions(context, { naming: text });
  return sessionsMatching(fleet.sessions, text).length > 0 ? { session: showSession(context, text, fleet) } : undefined;
}
