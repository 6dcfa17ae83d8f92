import type { DialogAnswer } from '../../../schemas/dialog';
import { assertPerson } from '../../domain/caller';
import { type AnswerInput, checkedAnswer, relabelled } from '../../domain/dialogs/answer';
import type { DialogView } from '../../domain/dialogs/view';
import { Refused } from '../../domain/errors';
import { assertCanProve } from '../../store/proof/proof';
import type { Context } from '../context/context';
import { passGate } from '../events/events';
import { exactTextOf } from '../sessions/exact-text';
import { Handoff, sendAnswer } from './handoff';
import { showDialog } from './show';

export type Answered = DialogView & { answer: DialogAnswer };

function notAnswered({ id, sessionId, status }: DialogView, why: string): Refused {
  const hint =
    status === 'open'
      ? `If it is still open, answer it in its pane: \`needs jump ${sessionId}\`.`
      : 'Nothing more is needed.';
  return new Refused(`${id} was not answered: ${why}.`, hint);
}

/** A person who has revealed a form may pick by a true label. It goes on as the masked one, which the store may keep. */
function withShownLabels(context: Context, view: DialogView, input: AnswerInput): AnswerInput {
  const exact = input.picks && view.masked && exactTextOf(context, view.id);
  if (!exact) return input;
  const picks = input.picks?.map((pick, at) =>
    Array.isArray(pick) ? pick.map((each) => relabelled(exact, view, each, at)) : relabelled(exact, view, pick, at),
  );
  return { ...input, picks };
}

/** Succeeds once the client has the answer, or once it is stored for the dialog's host. Whoever is second changes nothing. */
export function answerDialog(context: Context, text: string, input: AnswerInput): Answered {
  assertPerson(context.caller, 'answer a dialog');
  const view = showDialog(context, text);
  if (view.why !== null) throw notAnswered(view, view.why);
  const answer = checkedAnswer(view, withShownLabels(context, view, input));
  const { id, sessionId, type } = view;
  assertCanProve(context.store);
  passGate(context, 'before:dialog.answer', () => ({ id, sessionId, dialog: type, decision: answer.decision }));
  if (view.host === context.store.host) {
    const refusal = new Handoff(context.env, id).offer(answer) ?? 'nothing waits for an answer to it any more';
    if (refusal) throw notAnswered(view, refusal);
  } else sendAnswer(context, view, answer);
  return { ...showDialog(context, id), answer };
}
