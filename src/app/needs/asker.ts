import type { Need, Pane } from '../../../schemas/need';
import { describeAsker, isAsker, isInSamePane, isInSamePlace, restampHint } from '../../domain/caller';
import { Refused } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { newsName, seenCommentsOf, untoldComments } from '../../domain/rulings/news';
import { digestOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { timeAfter } from '../../domain/time';
import { addToSessionIndex } from '../../store/index/session-needs';
import type { NeedReader } from '../../store/records/need-reader';
import { currentPane, listPanes } from '../../system/programs/tmux';
import type { Context } from '../context/context';
import { probe } from '../sessions/probe';
import { readSession } from '../sessions/records';
import { type NeedRef, updateNeed, withNeed } from './find';
import { present } from './show';

// What an asker records on its need: that it has seen the outcome, and which pane it is in.

type Acknowledgement = Partial<Pick<Need, 'seenAt' | 'seenRuling' | 'seenComments'>>;

function outcomeSeen(context: Context, found: NeedWithRulings): Acknowledgement | undefined {
  const seenRuling = newsName(found, context.now());
  return seenRuling ? { seenAt: timeAfter(context.now(), [found.need.seenAt]), seenRuling } : undefined;
}

/** What to record once the asker has been told the news; nothing where it has seen all that there is. */
export function acknowledgementOf(context: Context, found: NeedWithRulings): Acknowledgement | undefined {
  const outcome = outcomeSeen(context, found);
  const told = untoldComments(found).map(({ id }) => id);
  return told.length > 0 ? { ...outcome, seenComments: seenCommentsOf(found.need, { seenComments: told }) } : outcome;
}

/** Records what the asker was told of. A ruling or a comment that has come since stays unseen. */
export function recordAcknowledgement(context: Context, need: Need, told: Acknowledgement): void {
  withNeed(context, need, (found, needReader) => {
    const { seenAt, seenRuling } = told;
    const seenComments = seenCommentsOf(found.need, told);
    const isNewRuling = seenAt && seenRuling !== found.need.seenRuling;
    const fields = {
      ...(isNewRuling && { seenRuling, seenAt: timeAfter(Date.parse(seenAt), [found.need.seenAt]) }),
      ...(seenComments?.length !== found.need.seenComments?.length && { seenComments }),
    };
    if (Object.keys(fields).length > 0) updateNeed(context, needReader, found, fields);
  });
}

export function ackNeed(context: Context, ref: NeedRef): NeedView {
  const acknowledged = withNeed(context, ref, (found, needReader) => {
    const { need } = found;
    if (!isAsker(need, context.caller)) {
      throw new Refused(`Only its asker acknowledges ${need.id}.`, restampHint(need));
    }
    const { status, inForce, withdrawal } = needStateOf(found);
    if (status === 'open' || (status === 'withdrawn' && !inForce && !withdrawal)) {
      const hint = status === 'open' ? `Wait for one with \`needs wait ${need.id}\`.` : 'Nothing more is needed.';
      throw new Refused(`${need.id} is ${status}, and has no ruling to acknowledge.`, hint);
    }
    const [unread] = found.unreadableRulings;
    if (unread)
      throw new Refused(`${need.id} has no final ruling: ${unread} cannot be read.`, 'Mend it, or sync it again.');
    // Comments stay untold: an acknowledgement does not show them.
    const acknowledgement = outcomeSeen(context, found);
    return acknowledgement ? updateNeed(context, needReader, found, acknowledgement) : found;
  });
  return present(context, acknowledged);
}

/** Where the caller is, as a need records it. */
export function paneOf({ caller, env }: Context, stampedAt: string): Pane {
  const { paneId, loc, socket } = currentPane(env);
  const { host, sessionId, cwd } = caller;
  return { host, paneId, loc, sessionId, cwd, stampedAt, ...(socket && { socket }) };
}

/** An asker with no session id is known by its pane alone. */
function isAskerAlive(context: Context, need: Need): boolean {
  const { sessionId, socket, paneId } = need.pane;
  if (sessionId === '') {
    return !!socket && !isInSamePane(need, context.caller) && listPanes(socket, context.env)?.has(paneId) === true;
  }
  const asker = readSession(context, sessionId);
  return !!asker && asker.state !== 'ended' && probe(context, [asker]).get(asker.id)?.health === 'alive';
}

function assertMayRestamp(context: Context, need: Need): void {
  if (isAsker(need, context.caller)) return;
  const asked = `${need.id} was asked by ${describeAsker(need)}`;
  if (!isInSamePlace(need, context.caller)) {
    const hint = `Run it from that session, or from ${need.pane.cwd} on ${need.pane.host}.`;
    throw new Refused(`${asked}, and you are elsewhere.`, hint);
  }
  if (isAskerAlive(context, need)) throw new Refused(`${asked}, which is still alive.`, 'Leave it to its asker.');
}

/** Writes a new pane on a need that `withNeed` found. */
export function stampPane(
  context: Context,
  needReader: NeedReader,
  found: NeedWithRulings,
  place: Pane,
): NeedWithRulings {
  const pane = { ...place, stampedAt: timeAfter(context.now(), [found.need.pane.stampedAt]) };
  addToSessionIndex(needReader.store, { id: found.need.id, digest: digestOf(found.need), pane });
  return updateNeed(context, needReader, found, { pane });
}

export function restampNeed(context: Context, ref: NeedRef): NeedView {
  const place = paneOf(context, '');
  const restamped = withNeed(context, ref, (found, needReader) => {
    assertMayRestamp(context, found.need);
    return stampPane(context, needReader, found, place);
  });
  return present(context, restamped);
}
