import type { DialogAnswer } from '../../../schemas/dialog';
import { assertPerson } from '../../domain/caller';
import { type AnswerInput, checkedAnswer, relabelled } from '../../domain/dialogs/answer';
import { type DialogView, dialogViewOf, type Sent } from '../../domain/dialogs/view';
import { orNothing, Refused } from '../../domain/errors';
import type { SessionView } from '../../domain/inbox/subject';
import { type SessionRow, withTrust } from '../../domain/sessions/rows';
import { type DialogRow, dialogRowOf } from '../../domain/sessions/transitions';
import { DAY, SECOND } from '../../domain/time';
import { assertCanProve } from '../../store/proof/proof';
import type { Context } from '../context/context';
import { passGate } from '../events/events';
import { dialogsOnScreen } from '../sessions/probe';
import { peekSession, readSession } from '../sessions/records';
import { findSession } from '../status/status';
import { assertTrustedBy, whyNotTrusted } from '../trust/keys';
import { forgetDeadHandoffs, Handoff, sendAnswer, sentAnswer } from './handoff';
import { exactTextOf, exactTexts, findDialog } from './records';
import { isAway, WOULD_HIDE_IT } from './waiting-hook';

const AWAY_OFFER = 'Later ones wait here after `needs away on`';
/** A dialog's record is written this long at most before its session lists it. */
const LISTED_WITHIN = 10 * SECOND;

/** What the session's own record cannot know: whether the person is away by now, and whether its host trusts this one. */
function asOfferedHere(context: Context, row: DialogRow, host: string): DialogRow {
  if (row.why === WOULD_HIDE_IT && !isAway(context)) return { ...row, why: `${row.why}. ${AWAY_OFFER}` };
  return withTrust(row, whyNotTrusted(context, host));
}

export function showDialog(context: Context, text: string, given?: Sent): DialogView {
  const record = findDialog(context, text);
  const open = dialogsOnScreen(context, readSession(context, record.sessionId, record.host));
  const row = open.map(dialogRowOf).find(({ id }) => id === record.id);
  const isOpen = row !== undefined && !record.outcome;
  return dialogViewOf(
    record,
    row && asOfferedHere(context, row, record.host),
    given ?? (record.host === context.store.host ? undefined : sentAnswer(context, record, isOpen)),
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
  const there = `Run this on ${host}: needs show ${id} --reveal`;
  if (host !== context.store.host) throw new Refused(`The exact text of ${id} never leaves ${host}.`, there);
  const exact = exactTextOf(context, id);
  if (exact) return { ...view, ...exact, masked: false, revealed: true };
  throw new Refused(`The exact text of ${id} was not kept.`, `Read it in its pane: \`needs jump ${sessionId}\`.`);
}

/** Forgets what is left of dialogs whose end no hook has seen. An unknown one may be another store's, and gets a day. */
export function forgetEndedDialogs(context: Context): void {
  const hasEnded = ({ mtimeMs }: { mtimeMs: number }, name: string): boolean => {
    if (!/^d-\w+\.json$/.test(name)) return false;
    const status = orNothing(() => showDialog(context, name.replace('.json', '')).status);
    return status !== 'open' && context.now() - mtimeMs > (status ? LISTED_WITHIN : DAY);
  };
  orNothing(() => exactTexts(context).expire(hasEnded));
  orNothing(() => forgetDeadHandoffs(context));
}

/** What the status leaves out of a session. */
export function conversationOf(
  context: Context,
  { id, host, dialogs, message }: SessionRow,
): Omit<SessionView, keyof SessionRow> {
  const { exchanges = [], request = '' } = peekSession(context, id, host) ?? {};
  const dialogId = dialogs.at(-1)?.id;
  const said = dialogs.length > 0 ? dialogId && orNothing(() => findDialog(context, dialogId).content.said) : message;
  return { request, said: said ?? '', exchanges: exchanges.map(({ by, at, text }) => ({ by, at, text })) };
}

export function showSession(context: Context, text: string): SessionView {
  const { row } = findSession(context, text);
  return { ...row, ...conversationOf(context, row) };
}

export type Answered = DialogView & { answer: DialogAnswer };

function notAnswered({ id, sessionId, status }: DialogView, why: string, { decision }: AnswerInput): Refused {
  const inPane = `If it is still open, answer it in its pane: \`needs jump ${sessionId}\`.`;
  const over =
    decision === 'deny' && status !== 'sent'
      ? 'It may have been allowed: look at its session.'
      : 'Nothing more is needed.';
  return new Refused(`${id} was not answered: ${why}.`, status === 'open' ? inPane : over);
}

/** A person who has revealed a form may pick by a true label. It goes on as the masked one, which the store may keep. */
function withShownLabels(context: Context, view: DialogView, input: AnswerInput): AnswerInput {
  const exact = input.picks && view.masked && exactTextOf(context, view.id);
  if (!exact) return input;
  const picks = input.picks?.map((pick, at) =>
    Array.isArray(pick) ? pick.map((each) => relabelled(exact, view, each, at)) : relabelled(exact, view, pick, at),
  );
  return { ...input, picks };
}

/** Succeeds once the client has the answer, or once it is stored for the dialog's host. Whoever is second changes nothing. */
export function answerDialog(context: Context, text: string, input: AnswerInput): Answered {
  assertPerson(context.caller, 'answer a dialog');
  const view = showDialog(context, text);
  if (view.status === 'open' && view.host !== context.store.host) assertTrustedBy(context, view.host);
  if (view.why !== null) throw notAnswered(view, view.why, input);
  const answer = checkedAnswer(view, withShownLabels(context, view, input));
  const { id, sessionId, type } = view;
  assertCanProve(context.store);
  passGate(context, 'before:dialog.answer', () => ({ id, sessionId, dialog: type, decision: answer.decision }));
  if (view.host === context.store.host) {
    const refusal = new Handoff(context.env, id).offer(answer) ?? 'nothing waits for an answer to it any more';
    if (refusal) throw notAnswered(view, refusal, input);
  } else sendAnswer(context, view, answer);
  return { ...showDialog(context, id), answer };
}
