import type { Need } from '../../../schemas/need';
import { Refused } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { isAsker, restampHint } from '../../domain/rulings/authority';
import { newsName } from '../../domain/rulings/news';
import { type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { timeAfter } from '../../domain/time';
import type { Context } from '../context/context';
import { type NeedRef, withNeed } from './find';
import { present } from './show';
import { updateNeed } from './update-need';

export type Acknowledgement = Pick<Need, 'seenAt' | 'seenRuling'>;

/** What an acknowledgement would record; nothing where the asker has seen all that there is. */
export function acknowledgementOf(context: Context, found: NeedWithRulings): Acknowledgement | undefined {
  const seenRuling = newsName(found, context.now());
  return seenRuling ? { seenAt: timeAfter(context.now(), [found.need.seenAt]), seenRuling } : undefined;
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
    const { status, inForce, withdrawal } = needStateOf(found);
    if (status === 'open' || (status === 'withdrawn' && !inForce && !withdrawal)) {
      const hint = status === 'open' ? `Wait for one with \`needs wait ${need.id}\`.` : 'Nothing more is needed.';
      throw new Refused(`${need.id} is ${status}, and has no ruling to acknowledge.`, hint);
    }
    const [unread] = found.unreadableRulings;
    if (unread)
      throw new Refused(`${need.id} has no final ruling: ${unread} cannot be read.`, 'Mend it, or sync it again.');
    const acknowledgement = acknowledgementOf(context, found);
    return acknowledgement ? updateNeed(context, needReader, found, acknowledgement) : found;
  });
  return present(context, acknowledged);
}
