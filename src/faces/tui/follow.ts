import type { Context } from '../../app/context/context';
import { isAway } from '../../app/dialogs/away';
import { findDialog } from '../../app/dialogs/records';
import { dialogTitle } from '../../domain/dialogs/content';
import { orNothing } from '../../domain/errors';
import { type State, say } from './state';

/** Takes in what the status does not tell: whether the person is away, and which of their answers lost to the pane. */
export function followed(before: State, context: Context): State {
  const lost = before.answered.filter(({ id }) => orNothing(() => findDialog(context, id).outcome?.by) === 'pane');
  const state = {
    ...before,
    isAway: isAway(context),
    answered: before.answered.filter((each) => !lost.includes(each)),
  };
  const lines = lost.map(
    (dialog) =>
      `The pane was first, so your answer had no effect: ${dialogTitle(dialog)} (${dialog.host}, ${dialog.cwd})`,
  );
  return lost.length > 0 ? say(state, 'trouble', ...lines) : state;
}
