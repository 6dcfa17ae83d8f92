import { type DialogView, dialogViewOf } from '../../domain/dialogs/view';
import { orNothing, Refused } from '../../domain/errors';
import { assertPerson } from '../../domain/rulings/authority';
import { dialogRowOf } from '../../domain/sessions/dialogs';
import { openDialogsOf } from '../../domain/sessions/mark';
import { DAY, SECOND } from '../../domain/time';
import type { Context } from '../context/context';
import { exactTextOf, forgetExactText, keptExactTexts } from '../sessions/exact-text';
import { probe } from '../sessions/probe';
import { readSession } from '../sessions/records';
import { findDialog } from './records';
import { sentAnswer } from './sent';

/** A dialog's record is written this long at most before its session lists it. */
const LISTED_WITHIN = 10 * SECOND;

export function showDialog(context: Context, text: string): DialogView {
  const record = findDialog(context, text);
  const session = readSession(context, record.sessionId, record.host);
  const observation = session && probe(context, [session]).get(session.id);
  const open = session && observation?.health !== 'dead' ? openDialogsOf(session, observation?.live) : [];
  const row = open.map(dialogRowOf).find(({ id }) => id === record.id);
  const isHere = record.host === context.store.host;
  return dialogViewOf(
    record,
    row,
    isHere ? undefined : sentAnswer(context, record, row !== undefined && !record.outcome),
  );
}

/** The dialog with its exact text in place of the masks. */
export function revealDialog(context: Context, text: string): DialogView {
  assertPerson(context.caller, 'reveal what a dialog masks');
  const view = showDialog(context, text);
  const { id, host, masked, status, sessionId } = view;
  if (!masked) return view;
  const isOpen = status === 'open' || status === 'sent';
  if (!isOpen) throw new Refused(`${id} has ended, and its exact text is no longer kept.`, 'Nothing more is needed.');
  if (host !== context.store.host)
    throw new Refused(
      `The exact text of ${id} never leaves ${host}.`,
      `Run this on ${host}: needs show ${id} --reveal`,
    );
  const exact = exactTextOf(context, id);
  if (exact) return { ...view, ...exact, masked: false, revealed: true };
  throw new Refused(`The exact text of ${id} was not kept.`, `Read it in its pane: \`needs jump ${sessionId}\`.`);
}

/** For the dialogs whose end no hook has seen. One that this store does not know may be another store's. */
export function forgetEndedDialogs(context: Context): void {
  for (const { id, since } of keptExactTexts(context)) {
    const status = orNothing(() => showDialog(context, id).status);
    const keptFor = status === undefined ? DAY : status === 'open' ? Number.POSITIVE_INFINITY : LISTED_WITHIN;
    if (context.now() - since > keptFor) forgetExactText(context, id);
  }
}
