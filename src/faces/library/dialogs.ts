import { type Answered, answerDialog } from '../../app/dialogs/answer';
import { isAway, setAway } from '../../app/dialogs/away';
import { revealDialog, showDialog } from '../../app/dialogs/show';
import { type AnswerInput, answerInputSchema } from '../../domain/dialogs/answer';
import type { DialogView } from '../../domain/dialogs/view';
import { checkedArguments } from '../../domain/shape/validate';
import type { Run } from './run';

export interface Dialogs {
  show(id: string): DialogView;
  /** An open dialog with its exact text in place of the masks. Only for the person, on the dialog's own host. */
  reveal(id: string): DialogView;
  /** `answer` is `allow` or `deny`, or the parts of an answer. */
  answer(id: string, answer: 'allow' | 'deny' | AnswerInput): Answered;
  /** Whether the person is away from the panes. With an argument, it sets that first. */
  away(isOn?: boolean): boolean;
}

export function dialogsOf(run: Run): Dialogs {
  return {
    show: (id) => run((context) => showDialog(context, id)),
    reveal: (id) => run((context) => revealDialog(context, id)),
    answer: (id, answer) =>
      run((context) => {
        const parts = typeof answer === 'string' ? { decision: answer } : answer;
        return answerDialog(context, id, checkedArguments(answerInputSchema, parts));
      }),
    away: (isOn) => run((context) => (isOn === undefined ? isAway(context) : setAway(context, isOn).away)),
  };
}
