// Only a tool's result shows that its pane was answered first, and that can take long. So this host remembers the answers
// that it gave, and both screens show those that had no effect until the person closes them.
import type { DialogView } from '../../domain/dialogs/view';
import { orNothing } from '../../domain/errors';
import { DAY } from '../../domain/time';
import { StateFolder } from '../../system/state/folder';
import type { Context } from '../context/context';
import { findDialog } from './records';
import { type Answered, showDialog } from './show';

function followed({ env }: Context): StateFolder {
  return new StateFolder(env, 'answers');
}

/** An allow that its client took is final. Any other answer may yet turn out to have been too late. */
function isFinal({ outcome }: Pick<DialogView, 'outcome'>): boolean {
  return outcome?.by === 'inbox' && outcome.answer?.decision === 'allow' && !outcome.answer.picks;
}

export function followAnswer(context: Context, answered: Answered): Answered {
  if (!isFinal(answered)) orNothing(() => followed(context).write(answered.id, ''));
  return answered;
}

export function lostAnswers(context: Context): { dialogs: DialogView[] } {
  const dialogs: DialogView[] = [];
  followed(context).expire(({ mtimeMs }, id) => {
    const { outcome = null } = orNothing(() => findDialog(context, id)) ?? {};
    if (outcome?.by !== 'pane') return isFinal({ outcome }) || mtimeMs < context.now() - DAY;
    dialogs.push(showDialog(context, id));
    return false;
  });
  return { dialogs };
}

export function closeLostAnswer(context: Context, id: string): { id: string } {
  const answers = followed(context);
  if (answers.names().includes(id)) answers.remove(id);
  return { id };
}
