import type { AgentProcess, Session, Wait } from '../../../schemas/session';
import type { SessionLocation } from '../../clients/client';
import { same } from '../../domain/hash';
import { messageName } from '../../domain/rulings/news';
import { isDismissed, reportOf } from '../../domain/sessions/mark';
import { dialogsOf, isDialog, type SessionEvent, withDialogs } from '../../domain/sessions/transitions';
import { millis } from '../../domain/time';
import { healthOfProcess } from '../../system/programs/processes';
import type { Context } from '../context/context';
import { needsOfSession } from '../outbox/news';
import { readMarks } from '../sessions/hosts';
import { probe } from '../sessions/probe';

// What the rules on standing waits must know of the world. Few events need it.

/** The person has dismissed the session's question, or has spoken on a need that the question was about. */
export function isQuestionSettled(context: Context, session: Session): boolean {
  const { id, since, wait, message = '', isUnread } = session;
  const hasNews = needsOfSession(context, id)
    .filter(({ need }) => need.level === 'blocking' || (wait?.text ?? message).includes(need.id))
    .some((found) => messageName(found, context.now()) !== undefined || millis(found.need.seenAt) >= millis(since));
  const marks = (): ReturnType<typeof readMarks> => readMarks(context, new Map());
  return hasNews || isDismissed(marks().overrides, session, isUnread ? 'unknown' : 'needs-you', since);
}

/** How to take an event where two processes may have one session id, as after `--continue` in another tab. */
interface Sharing {
  /** The record goes on following the other process. */
  isGuest: boolean;
  event: SessionEvent;
  /** Notes the other process, and takes out the dialogs that can be open no longer. */
  prepare(session: Session): Session;
}

function locationOf({ process, pane, statusFile }: SessionLocation): SessionLocation {
  return { process, pane, statusFile };
}

/** The record follows the process that spoke last, but never leaves one whose wait would then go unseen. */
export function sharingOf(context: Context, known: Session, located: SessionLocation, event: SessionEvent): Sharing {
  const sender = located.process;
  const isOwners = ({ process }: Wait): boolean => !process;
  const owner = withDialogs(known, dialogsOf(known).filter(isOwners));
  const isOther = sender && known.process && !same(sender, known.process) && known.state !== 'ended';
  const { health = 'unknown', live } = (isOther && probe(context, [owner]).get(known.id)) || {};
  const { agentState, wait } = reportOf(owner, live);
  const isAtWork = agentState === 'running' || agentState === 'waiting' || known.awaitsVerdict || known.isUnread;
  const takesNoTurn = ['end', 'dialog-closed', 'dialog-released'].includes(event.type);
  const isGuest = health === 'alive' && Boolean(takesNoTurn || isDialog(wait) || (event.type === 'start' && isAtWork));
  const takesOver = isOther && !isGuest;
  const mayBeOpen = ({ process }: Wait): boolean =>
    process ? healthOfProcess(process, context.env) !== 'dead' : !takesOver || health === 'unknown';
  const adopted = (dialog: Wait, by: AgentProcess | undefined): Wait =>
    same(dialog.process, by) ? { ...dialog, process: undefined } : dialog;
  const { process: second } = known.other ?? {};
  const goesOn = second && second.pid !== sender?.pid && healthOfProcess(second, context.env) === 'alive';
  const stays = goesOn ? known.other : undefined;
  if (stays && event.type === 'end' && !isGuest) {
    const handedOver = (session: Session): Session => {
      const left = dialogsOf(session).filter((dialog) => !isOwners(dialog) && mayBeOpen(dialog));
      const open = left.map((dialog) => adopted(dialog, second));
      return withDialogs({ ...session, ...locationOf(stays), other: undefined }, open);
    };
    return { isGuest: true, event: { type: 'guest-end' }, prepare: handedOver };
  }
  const other = health === 'alive' && event.type !== 'end' ? locationOf(isGuest ? located : known) : stays;
  const leaves = isGuest && (event.type === 'start' || event.type === 'end');
  return {
    isGuest,
    // A guest's start or end is not the session's. It only closes what that process had open.
    event: leaves ? { type: 'guest-end' } : event,
    prepare(session) {
      const open = dialogsOf(session).filter(mayBeOpen);
      return withDialogs({ ...session, other }, isGuest ? open : open.map((dialog) => adopted(dialog, sender)));
    },
  };
}
