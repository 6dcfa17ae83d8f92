import type { Need } from '../../../schemas/need';
import { Refused } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { isAsker, restampHint } from '../../domain/rulings/authority';
import { seenCommentsOf, untoldComments } from '../../domain/rulings/comments';
import { newsName } from '../../domain/rulings/news';
import { type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { timeAfter } from '../../domain/time';
import type { Context } from '../context/context';
import { type NeedRef, withNeed } from './find';
import { present } from './show';
import { updateNeed } from './update-need';

export type Acknowledgement = Partial<Pick<Need, 'seenAt' | 'seenRuling' | 'seenComments'>>;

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
