import { assertPerson } from '../../domain/caller';
import { type AnswerInput, checkedAnswer } from '../../domain/dialogs/answer';
import { groupOf } from '../../domain/dialogs/content';
import { groupsAmong, type Member, sameAs } from '../../domain/dialogs/same';
import { asNeedsError, NeedsError, Refused } from '../../domain/errors';
import type { AnsweredSame } from '../../domain/inbox/actions/dialogs';
import type { Context } from '../context/context';
import { lastShownWith } from '../needs/shown';
import { listedSessions } from '../status/status';
import { answerAndFollow } from './lost-answers';
import { findDialog } from './records';

/** The open dialogs that are one item with this one, itself among them. */
export function membersWith(context: Context, id: string): Member[] {
  return sameAs(id, listedSessions(context)) ?? [];
}

const NOT_SHOWN = 'It was not shown with that one, so it is still open.';

/**
 * Gives one answer to a permission and to the identical ones that were shown with it: those in `shown`, or else those
 * that this host last showed. One that cannot be answered stops no other.
 */
export function answerSame(context: Context, text: string, input: AnswerInput, shown?: string[]): AnsweredSame {
  assertPerson(context.caller, 'answer a dialog');
  const { id: named, content } = findDialog(context, text);
  if (content.type !== 'permission' || input.always)
    throw new NeedsError(
      'usage',
      'Only a plain allow or deny of a permission can go to several.',
      'Answer it by itself.',
    );
  checkedAnswer(content, input);
  const group = groupOf(content);
  const open = shown ? [] : listedSessions(context);
  const ids = new Set([named, ...(shown ?? lastShownWith(context, named))]);
  const result: AnsweredSame = { answered: [], leftOut: [] };
  for (const id of ids) {
    let host = '';
    try {
      const record = findDialog(context, id);
      host = record.host;
      if (record.id !== named && (!group || groupOf(record.content) !== group))
        throw new Refused('It asks something else.', '');
      result.answered.push(answerAndFollow(context, record.id, input));
    } catch (error) {
      result.leftOut.push({ id, host, reason: asNeedsError(error).message.replace(`${id} was`, 'It was') });
    }
  }
  const members = [...groupsAmong(open).values()].find((each) => each.some(({ dialog }) => ids.has(dialog.id))) ?? [];
  for (const { dialog, session } of members.filter((each) => !ids.has(each.dialog.id)))
    result.leftOut.push({ id: dialog.id, host: session.host, reason: NOT_SHOWN });
  return result;
}
