// Only a tool's result shows that its pane was answered first, and that can take long. So this host remembers the answers
// that it gave, and both screens show those that had no effect until the person closes them.
import type { DialogAnswer, DialogOutcome } from '../../../schemas/dialog';
import type { AnswerInput } from '../../domain/dialogs/answer';
import { wasTaken } from '../../domain/dialogs/content';
import type { DialogView } from '../../domain/dialogs/view';
import { orNothing } from '../../domain/errors';
import { DAY } from '../../domain/time';
import { StateFolder } from '../../system/state/folder';
import type { Context } from '../context/context';
import { findDialog } from './records';
import { type Answered, answerDialog, showDialog } from './show';

type Decision = DialogAnswer['decision'];

function followed({ env }: Context): StateFolder<Decision> {
  return new StateFolder(env, 'answers');
}

/** An allow that its client took is final. Any other answer may yet turn out to have been too late. */
function isFinal(outcome: DialogOutcome | null | undefined): boolean {
  return wasTaken(outcome) && outcome?.answer?.decision === 'allow' && !outcome.answer.picks;
}

/** A denial is remembered also where it is refused because the dialog has just ended. */
export function answerAndFollow(context: Context, text: string, input: AnswerInput): Answered {
  try {
    const answered = answerDialog(context, text, input);
    if (!isFinal(answered.outcome)) orNothing(() => followed(context).write(answered.id, answered.answer.decision));
    return answered;
  } catch (error) {
    const ended = input.decision === 'deny' && orNothing(() => showDialog(context, text));
    if (ended && (ended.status === 'closed' || ended.status === 'answered'))
      orNothing(() => followed(context).write(ended.id, 'deny'));
    throw error;
  }
}

export function lostAnswers(context: Context): { dialogs: DialogView[] } {
  const [answers, dialogs] = [followed(context), [] as DialogView[]];
  answers.expire(({ mtimeMs }, id) => {
    const [decision, outcome] = [answers.read(id), orNothing(() => findDialog(context, id).outcome)];
    const isLost = decision && outcome && (outcome.by === 'pane' || outcome.answer?.decision !== decision);
    if (isLost) dialogs.push(showDialog(context, id, { answer: { decision, note: '' }, isFresh: false }));
    return !isLost && (isFinal(outcome) || mtimeMs < context.now() - DAY);
  });
  return { dialogs };
}

export function closeLostAnswer(context: Context, id: string): { id: string } {
  const answers = followed(context);
  if (answers.names().includes(id)) answers.remove(id);
  return { id };
}
