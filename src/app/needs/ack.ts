import type { Need } from '../../../schemas/need';
import { Refused } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { isAsker, restampHint } from '../../domain/rulings/authority';
import { type NeedWithRulings, needStateOf, seenNameOf } from '../../domain/rulings/state';
import { timeAfter } from '../../domain/time';
import type { Context } from '../context/context';
import { type NeedRef, withNeed } from './find';
import { present } from './show';
import { updateNeed } from './update-need';

export type Acknowledgement = Pick<Need, 'seenAt' | 'seenRuling'>;

/** What acknowledging the ruling in force would record; nothing where there is none, or the asker has seen it. */
export function acknowledgementOf(context: Context, found: NeedWithRulings): Acknowledgement | undefined {
  const { inForce } = needStateOf(found);
  if (!inForce || found.need.seenRuling === seenNameOf(inForce)) return undefined;
  return { seenAt: timeAfter(context.now(), [found.need.seenAt]), seenRuling: seenNameOf(inForce) };
}

/** Records the ruling that the asker was told of. One that has replaced it since stays unseen. */
export function recordSeen(context: Context, need: Need, told: Acknowledgement): void {
  withNeed(context, need, (found, needReader) => {
    const seenAt = timeAfter(Date.parse(told.seenAt), [found.need.seenAt]);
    if (found.need.seenRuling !== told.seenRuling) updateNeed(context, needReader, found, { ...told, seenAt });
  });
}

export function ackNeed(context: Context, ref: NeedRef): NeedView {
  const acknowledged = withNeed(context, ref, (found, needReader) => {
    const { need } = found;
    if (!isAsker(need, context.caller)) {
      throw new Refused(`Only its asker acknowledges ${need.id}.`, restampHint(need));
    }
    const { status, inForce } = needStateOf(found);
    if (status === 'open' || (status === 'withdrawn' && !inForce)) {
      const hint = status === 'open' ? `Wait for one with \`needs wait ${need.id}\`.` : 'Nothing more is needed.';
      throw new Refused(`${need.id} is ${status}, and has no ruling to acknowledge.`, hint);
    }
    const acknowledgement = acknowledgementOf(context, found);
    return acknowledgement ? updateNeed(context, needReader, found, acknowledgement) : found;
  });
  return present(context, acknowledged);
}
