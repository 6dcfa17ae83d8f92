import { whyNoReply } from '../../clients/all';
import { assertPerson } from '../../domain/caller';
import { type DialogView, dialogViewOf } from '../../domain/dialogs/view';
import { orNothing, Refused } from '../../domain/errors';
import type { SessionView } from '../../domain/inbox/subject';
import { resolveId } from '../../domain/resolve';
import { openDialogsOf } from '../../domain/sessions/mark';
import { sessionRows } from '../../domain/sessions/rows';
import { dialogRowOf } from '../../domain/sessions/transitions';
import { DAY, SECOND } from '../../domain/time';
import type { Context } from '../context/context';
import { exactTextOf, expireExactTexts } from '../sessions/exact-text';
import { probe } from '../sessions/probe';
import { readSession } from '../sessions/records';
import { gatherSessions } from '../status/status';
import { sentAnswer } from './handoff';
import { findDialog } from './records';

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

/** Forgets the exact text of dialogs whose end no hook has seen. An unknown one may be another store's, and gets a day. */
export function forgetEndedDialogs(context: Context): void {
  expireExactTexts(context, (id, since) => {
    const status = orNothing(() => showDialog(context, id).status);
    const keptFor = status === undefined ? DAY : status === 'open' ? Number.POSITIVE_INFINITY : LISTED_WITHIN;
    return context.now() - since > keptFor;
  });
}

export function showSession(context: Context, text: string): SessionView {
  const fleet = gatherSessions(context, { naming: text });
  const row = resolveId('session', sessionRows(fleet, [], context.now()), text);
  const record = fleet.sessions.find(({ id, host }) => id === row.id && host === row.host);
  return { ...row, request: record?.request ?? '', noReply: whyNoReply(row.agent) };
}
