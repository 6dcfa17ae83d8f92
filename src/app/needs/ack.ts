import type { Need } from '../../../schemas/need';
import { Refused } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { isAsker, restampHint } from '../../domain/rulings/authority';
import { type Case, seenNameOf, standingOf } from '../../domain/rulings/standing';
import { timeAfter } from '../../domain/time';
import type { Context } from '../context';
import { amendNeed } from './amend';
import { type NeedRef, withCase } from './find';
import { present } from './show';

export type Acknowledgement = Pick<Need, 'seenAt' | 'seenRuling'>;

/** What acknowledging the ruling in force would record; nothing where there is none, or the asker has seen it. */
export function acknowledgementOf(context: Context, found: Case): Acknowledgement | undefined {
  const { inForce } = standingOf(found);
  if (!inForce || found.need.seenRuling === seenNameOf(inForce)) return undefined;
  return { seenAt: timeAfter(context.now(), [found.need.seenAt]), seenRuling: seenNameOf(inForce) };
}

/** Records the ruling that the asker was told of. One that has replaced it since stays unseen. */
export function recordSeen(context: Context, need: Need, told: Acknowledgement): void {
  withCase(context, need, (found, cases) => {
    const seenAt = timeAfter(Date.parse(told.seenAt), [found.need.seenAt]);
    if (found.need.seenRuling !== told.seenRuling) amendNeed(context, cases, found, { ...told, seenAt });
  });
}

export function ackNeed(context: Context, ref: NeedRef): NeedView {
  const acknowledged = withCase(context, ref, (found, cases) => {
    const { need } = found;
    if (!isAsker(need, context.caller)) {
      throw new Refused(`Only its asker acknowledges ${need.id}.`, restampHint(need));
    }
    const { status, inForce } = standingOf(found);
    if (status === 'open' || (status === 'withdrawn' && !inForce)) {
      const hint = status === 'open' ? `Wait for one with \`needs wait ${need.id}\`.` : 'Nothing more is needed.';
      throw new Refused(`${need.id} is ${status}, and has no ruling to acknowledge.`, hint);
    }
    const acknowledgement = acknowledgementOf(context, found);
    return acknowledgement ? amendNeed(context, cases, found, acknowledgement) : found;
  });
  return present(context, acknowledged);
}
