import type { Need, Pane } from '../../../schemas/need';
import { Refused } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { describeAsker, isAsker, isInSamePane, isInSamePlace } from '../../domain/rulings/authority';
import { digestOf, type NeedWithRulings } from '../../domain/rulings/state';
import { timeAfter } from '../../domain/time';
import { addToSessionIndex } from '../../store/index/session-needs';
import type { NeedReader } from '../../store/records/need-reader';
import { listPanes } from '../../system/tmux';
import type { Context } from '../context/context';
import { probe } from '../sessions/probe';
import { readSession } from '../sessions/records';
import { type NeedRef, withNeed } from './find';
import { paneOf } from './pane';
import { present } from './show';
import { updateNeed } from './update-need';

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
  if (!isInSamePlace(need, context.caller)) {
    const hint = `Run it from that session, or from ${need.pane.cwd} on ${need.pane.host}.`;
    throw new Refused(`${need.id} was asked by ${describeAsker(need)}, and you are elsewhere.`, hint);
  }
  if (isAskerAlive(context, need)) {
    throw new Refused(
      `${need.id} was asked by ${describeAsker(need)}, which is still alive.`,
      'Leave it to its asker.',
    );
  }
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
