import { DIALOG_ID, type DialogContent } from '../../../schemas/dialog';
import type { Session, Wait } from '../../../schemas/session';
import { dialogIdOf, excerptOf } from '../../domain/dialogs/content';
import { dialogsOf, withDialogs } from '../../domain/sessions/dialogs';
import { DIALOGS } from '../../store/kinds/dialogs';
import { Collection } from '../../store/records/collection';
import type { Context } from '../context/context';

const UNVERIFIED = {
  text: 'What it asks cannot be shown.',
  options: [],
  isHeld: false,
  whyNotHeld: 'its record has not arrived, or was changed',
};

function verifiedContent({ store }: Context, session: Session, id: string): DialogContent | undefined {
  if (!new RegExp(`^${DIALOG_ID}$`).test(id)) return undefined;
  // The folder is not listed: the content is the same in every copy of the record.
  const { record } = new Collection(store, DIALOGS, DIALOGS.folder, []).read(id);
  const isItsOwn = record?.host === session.host && record.sessionId === session.id;
  return isItsOwn && dialogIdOf(record) === id ? record.content : undefined;
}

/**
 * A sandboxed agent can edit its session's record, and so make a row say `ls` for a dialog that asks for more. It cannot
 * change a dialog's own record without changing the id that an answer goes to, so each excerpt is taken from there.
 */
export function withVerifiedDialogs(context: Context, session: Session): Session {
  if (!session.dialog) return session;
  const verified = (dialog: Wait): Wait => {
    if (dialog.id === undefined) return dialog;
    const content = verifiedContent(context, session, dialog.id);
    return { ...dialog, ...(content ? excerptOf(content) : UNVERIFIED) };
  };
  return withDialogs(session, dialogsOf(session).map(verified));
}
