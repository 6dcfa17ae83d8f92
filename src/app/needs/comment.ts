import { NeedsError, Refused } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { assertAskerOrPerson } from '../../domain/rulings/authority';
import { checkedNote } from '../../domain/rulings/decide';
import { needStateOf } from '../../domain/rulings/state';
import type { Context } from '../context/context';
import { announce } from '../events/announce';
import { requestWake } from '../sessions/request-wake';
import { type NeedRef, withNeed } from './find';
import { recordRemark } from './record-ruling';
import { presentWord } from './show';
import { summaryOf } from './summary';

function checkedComment(given: unknown): string {
  const text = typeof given === 'string' ? checkedNote(given, 'comment') : '';
  if (text === '') throw new NeedsError('usage', 'The comment has no text.', 'Write a question, or a reply to one.');
  return text;
}

/** Adds to an open need's thread, as the person or as its asker. It decides nothing. */
export function commentOnNeed(context: Context, ref: NeedRef, given: string): NeedView {
  const { caller } = context;
  const note = checkedComment(given);
  const commented = withNeed(context, ref, (found, { store }) => {
    const { need } = found;
    assertAskerOrPerson(need, caller, 'comment on');
    const { status, digest } = needStateOf(found);
    if (status !== 'open') {
      const hint =
        caller.role === 'person' && status !== 'withdrawn'
          ? `\`needs hold ${need.id}\` opens it again.`
          : `\`needs show ${need.id}\` shows how it ended.`;
      throw new Refused(`${need.id} is ${status}, and only an open need takes a comment.`, hint);
    }
    const next = recordRemark(context, store, found, { type: 'comment', note, of: digest });
    announce(context, 'need.commented', { ...summaryOf(need), by: caller.role });
    if (caller.role === 'person') requestWake(context, [need.pane.sessionId]);
    return next;
  });
  return presentWord(context, commented);
}
