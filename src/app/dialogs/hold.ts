import { type FSWatcher, watch } from 'node:fs';
import type { DialogAnswer, DialogRecord } from '../../../schemas/dialog';
import type { Session } from '../../../schemas/session';
import { type ClientDialog, DialogEnded, type LinkedDialog } from '../../clients/client';
import { checkedAnswer, relabelled } from '../../domain/dialogs/answer';
import { maskedAnswer } from '../../domain/dialogs/masking';
import { messageOf, orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { picksDigest } from '../../domain/sessions/dialogs';
import type { SessionEvent } from '../../domain/sessions/event';
import { openDialogsOf } from '../../domain/sessions/mark';
import { DAY, MINUTE } from '../../domain/time';
import { pathOf } from '../../store/files/read';
import { ensureFolder } from '../../store/files/write';
import { SIGNED } from '../../store/kinds/trust';
import type { Context } from '../context/context';
import { noteDialogStances } from '../needs/dialog-stances';
import { acceptReply, newReply } from '../replies/records';
import { keyedDigest } from '../sessions/exact-text';
import { probe } from '../sessions/probe';
import { peekSession, readSession } from '../sessions/records';
import { isAway } from './away';
import { handoffFor } from './handoff';
import { HIDDEN_WHILE_HELD, tagging } from './open';
import { recordOutcome } from './records';
import { takeAnswer } from './sent';

/** An answer wakes the wait at once. This is for all else: the pane, the client's end, and `needs away off`. */
const CHECK_EVERY_MS = 1000;
/** Just under the time limit that set-up gives the hook. */
const HOLD_FOR_MS = DAY - MINUTE;
const PANE_WAS_FIRST = 'it was answered in its pane, or has ended';

interface Held {
  record: DialogRecord;
  asked: ClientDialog & Partial<LinkedDialog>;
  /** Writes to the client, as the hook's output. */
  print(text: string): void;
  /** Records an event of the dialog's session. */
  report(event: SessionEvent): void;
}

type Ending = { answer: DialogAnswer; from: string } | { released: string } | { closed: true };

/** Whether the dialog is still on its session's screen, as far as the record and the client's live status show. */
function isStillOpen(context: Context, { id, sessionId }: DialogRecord): boolean {
  const isOpenIn = (session: Session | undefined): boolean => {
    const observation = session && probe(context, [session], { withoutServer: true }).get(sessionId);
    if (!session || observation?.health === 'dead') return false;
    return openDialogsOf(session, observation?.live).some((dialog) => dialog.id === id);
  };
  // This runs each second, so the folder is listed only to be sure that the dialog has gone.
  return isOpenIn(peekSession(context, sessionId)) || isOpenIn(readSession(context, sessionId));
}

function awaitEnding(context: Context, { record, asked }: Held): Promise<Ending> {
  const handoff = handoffFor(context, record.id);
  orNothing(() => ensureFolder(context.store, SIGNED.folder));
  const parent = process.ppid;
  const until = context.now() + HOLD_FOR_MS;
  const offered = (): Ending | undefined => {
    const answer = handoff.take();
    return answer ? { answer, from: context.store.host } : takeAnswer(context, record.id);
  };
  const otherEnding = (): Ending | undefined => {
    if (process.ppid !== parent || !isStillOpen(context, record)) return { closed: true };
    if (asked.isHiddenWhileHookWaits && !isAway(context)) return { released: HIDDEN_WHILE_HELD };
    return context.now() > until ? { released: 'it has been open for over a day' } : undefined;
  };
  return new Promise((resolve) => {
    let isOver = false;
    const check = (find: () => Ending | undefined): void => {
      // A store that cannot be read for a moment is no reason to let go of the dialog.
      const ending = isOver ? undefined : orNothing(find);
      if (!ending) return;
      isOver = true;
      clearInterval(timer);
      for (const watcher of watchers) watcher.close();
      resolve(ending);
    };
    const timer = setInterval(() => check(() => offered() ?? otherEnding()), CHECK_EVERY_MS);
    const watchers = [handoff.folder, pathOf(context.store, SIGNED.folder)].flatMap(
      (folder): FSWatcher[] => orNothing(() => [watch(folder, () => check(offered)).on('error', () => {})]) ?? [],
    );
    // A client ends its hook after a No or Esc in the pane, but so may anybody, with the dialog still up.
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
      process.once(signal, () => check(() => ({ released: 'its hook was ended' })));
    void asked.ended?.then(() => check(() => ({ closed: true })));
    void asked.lost?.then(() => check(() => ({ released: 'the connection to its client was lost' })));
    check(offered);
  });
}

/** The person picked from labels that may be masked. The agent gets its own labels from the same positions. */
function withTrueLabels({ record, asked }: Held, answer: DialogAnswer): DialogAnswer {
  const picks = answer.picks?.map((pick, at) =>
    pick.map((each) => relabelled(record.content, asked.content, each, at)),
  );
  return { ...answer, ...(picks && { picks }) };
}

/** Passes the answer to the client, if this very dialog is still open. It gives the reason where it did not. */
async function respond(context: Context, held: Held, answer: DialogAnswer): Promise<string> {
  const { record, asked, print } = held;
  if (!isStillOpen(context, record)) return PANE_WAS_FIRST;
  try {
    // Against the client's own event, which is what this process made the record from.
    const output = await asked.respond?.(withTrueLabels(held, checkedAnswer(record.content, answer)));
    if (output) print(output);
    return '';
  } catch (error) {
    return error instanceof DialogEnded ? PANE_WAS_FIRST : messageOf(error);
  }
}

function passOnNote(context: Context, held: Held, answer: DialogAnswer, from: string, masked: string): void {
  const [{ record, asked }, { decision, note }] = [held, answer];
  const isAllowed = decision === 'allow';
  if (!note || !(isAllowed ? asked.dropsNoteOfAllow : asked.dropsNoteOfDenial)) return;
  const { id: dialogId, host, sessionId } = record;
  acceptReply(
    context,
    newReply(context, { host, sessionId, from, text: note, masked, ...(isAllowed && { dialogId }) }),
  );
}

function answeredEvent(context: Context, held: Held, answer: DialogAnswer, stored: DialogAnswer): SessionEvent {
  const { id, content } = held.record;
  const { picks } = withTrueLabels(held, answer);
  const digest = picks && picksDigest(picks.map((pick) => pick.join(', ')));
  const isMasked = content.masked || !same(stored, answer);
  const answered = { denied: answer.decision === 'deny', picks: isMasked ? keyedDigest(context, digest) : digest };
  return { type: 'dialog-closed', id, answered };
}

function storableAnswer(context: Context, held: Held, answer: DialogAnswer): DialogAnswer {
  const { record, asked } = held;
  const content = record.content.tooLarge ? record.content : asked.content;
  return maskedAnswer(content, withTrueLabels(held, answer), tagging(context));
}

/** Waits until a dialog is answered from the inbox or ends otherwise. Without an answer, the client is told nothing. */
export async function holdDialog(context: Context, held: Held): Promise<void> {
  const { id } = held.record;
  let refusal: string | undefined;
  try {
    const ending = await awaitEnding(context, held);
    if ('closed' in ending) return held.report({ type: 'dialog-closed', id });
    if ('released' in ending) return held.report({ type: 'dialog-released', id, why: ending.released });
    const { answer, from } = ending;
    refusal = await respond(context, held, answer);
    if (refusal && refusal !== PANE_WAS_FIRST) return held.report({ type: 'dialog-released', id, why: refusal });
    const stored = storableAnswer(context, held, answer);
    if (refusal) {
      recordOutcome(context, id, { by: 'pane', ...ending, answer: stored });
      return held.report({ type: 'dialog-closed', id });
    }
    // The client goes on at once, so its next hook may already have taken the answer for the pane's.
    recordOutcome(context, id, { by: 'inbox', ...ending, answer: stored }, true);
    noteDialogStances(context, id, held.asked.content, answer.decision);
    passOnNote(context, held, answer, from, stored.note);
    held.report(answeredEvent(context, held, answer, stored));
  } finally {
    handoffFor(context, id).close(refusal);
  }
}
