import { type DialogView, dialogViewOf } from '../../domain/dialogs/view';
import { dialogRowOf } from '../../domain/sessions/dialogs';
import { openDialogsOf } from '../../domain/sessions/mark';
import type { Context } from '../context/context';
import { probe } from '../sessions/probe';
import { readSession } from '../sessions/records';
import { isFresh, sentAbout } from '../trust/signed';
import { findDialog } from './records';

export function showDialog(context: Context, text: string): DialogView {
  const record = findDialog(context, text);
  const session = readSession(context, record.sessionId, record.host);
  const observation = session && probe(context, [session]).get(session.id);
  const open = session && observation?.health !== 'dead' ? openDialogsOf(session, observation?.live) : [];
  const last = record.host === context.store.host ? undefined : sentAbout(context, record.id).at(-1);
  const sent = last && { answer: JSON.parse(last.body), isFresh: isFresh(last, context.now()) };
  return dialogViewOf(
    record,
    open.map(dialogRowOf).find(({ id }) => id === record.id),
    sent,
  );
}
