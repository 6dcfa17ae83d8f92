import { DIALOG_ID, type DialogRecord } from '../../../schemas/dialog';
import type { Session, Wait } from '../../../schemas/session';
import { dialogIdOf, excerptOf } from '../../domain/dialogs/content';
import { orNothing } from '../../domain/errors';
import { dialogsOf, withDialogs } from '../../domain/sessions/dialogs';
import { readBytes } from '../../store/files/read';
import { DIALOGS } from '../../store/kinds/dialogs';
import type { Context } from '../context/context';

const UNVERIFIED = {
  text: 'What it asks cannot be shown.',
  options: [],
  isHeld: false,
  whyNotHeld: 'its record has not arrived, or was changed',
};

/** The digest shows a change as the schema would, and `status` has no time for both. It throws on a file that is no record. */
function verifiedExcerpt({ store }: Context, session: Session, id: string): Partial<Wait> | undefined {
  if (!new RegExp(`^${DIALOG_ID}$`).test(id)) return undefined;
  const record: DialogRecord = JSON.parse(String(readBytes(store, `${DIALOGS.folder}/${id}${DIALOGS.extension}`)));
  const isItsOwn = record.host === session.host && record.sessionId === session.id;
  return isItsOwn && dialogIdOf(record) === id ? excerptOf(record.content) : undefined;
}

/**
 * A sandboxed agent can edit its session's record, and so make a row say `ls` for a dialog that asks for more. It cannot
 * change a dialog's own record without changing the id that an answer goes to, so each excerpt is taken from there.
 */
export function withVerifiedDialogs(context: Context, session: Session): Session {
  if (!session.dialog) return session;
  const verified = (dialog: Wait): Wait => {
    const { id } = dialog;
    return id === undefined
      ? dialog
      : { ...dialog, ...(orNothing(() => verifiedExcerpt(context, session, id)) ?? UNVERIFIED) };
  };
  return withDialogs(session, dialogsOf(session).map(verified));
}
