import type { Need, Pane } from '../../../schemas/need';
import { Refused } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { describeAsker, isAsker, isInSamePlace } from '../../domain/rulings/authority';
import { type Case, digestOf } from '../../domain/rulings/standing';
import { timeAfter } from '../../domain/time';
import { trackAsk } from '../../store/asks';
import type { Cases } from '../../store/cases';
import { probe } from '../attention/probe';
import { readSession } from '../attention/sessions';
import type { Context } from '../context';
import { amendNeed } from './amend';
import { type NeedRef, withCase } from './find';
import { paneOf } from './pane';
import { present } from './show';

function assertMayRestamp(context: Context, need: Need): void {
  if (isAsker(need, context.caller)) return;
  if (!isInSamePlace(need, context.caller)) {
    const hint = `Run it from that session, or from ${need.pane.cwd} on ${need.pane.host}.`;
    throw new Refused(`${need.id} was asked by ${describeAsker(need)}, and you are elsewhere.`, hint);
  }
  const asker = need.pane.sessionId === '' ? undefined : readSession(context, need.pane.sessionId);
  if (asker && asker.state !== 'ended' && probe(context, [asker]).get(asker.id)?.health === 'alive') {
    throw new Refused(
      `${need.id} was asked by ${describeAsker(need)}, which is still alive.`,
      'Leave it to its asker.',
    );
  }
}

/** Writes a new pane on a need that `withCase` found. */
export function stampPane(context: Context, cases: Cases, found: Case, place: Pane): Case {
  const pane = { ...place, stampedAt: timeAfter(context.now(), [found.need.pane.stampedAt]) };
  trackAsk(cases.store, { id: found.need.id, digest: digestOf(found.need), pane });
  return amendNeed(context, cases, found, { pane });
}

export function restampNeed(context: Context, ref: NeedRef): NeedView {
  const place = paneOf(context, '');
  const restamped = withCase(context, ref, (found, cases) => {
    assertMayRestamp(context, found.need);
    return stampPane(context, cases, found, place);
  });
  return present(context, restamped);
}
