import { lineToWrite } from '../../app/board/write';
import type { Context } from '../../app/context/context';
import { findDialog } from '../../app/dialogs/records';
import { revealDialog } from '../../app/dialogs/show';
import { isAway, setAway } from '../../app/dialogs/waiting-hook';
import { openAttachments } from '../../app/needs/pictures';
import { performCall } from '../../app/operations/table';
import { jumpTo } from '../../app/status/jump';
import { dialogTitle } from '../../domain/dialogs/content';
import type { DialogView } from '../../domain/dialogs/view';
import { asNeedsError, type NeedsError, orNothing, Refused } from '../../domain/errors';
import { type Action, type Attempt, callOf, type Outcome } from '../../domain/inbox/action';
import { MARKED } from '../../domain/inbox/actions/needs';
import { actionsOf } from '../../domain/inbox/item';
import { type BoardLine, lineSubject, needRef } from '../../domain/inbox/subject';
import { awayWords } from '../../domain/words/dialogs';
import { GLANCE_MS, notBefore, prompted } from './guard';
import type { Screen } from './screen';
import { passedOn, revealed, stayedInAsks } from './selection';
import { type Effect, MOST_MESSAGE_LINES, type State, say } from './state';

// Runs what a key asked for, through the table of operations, and says what came of it.

interface Services {
  context: Context;
  screen: Screen;
  /** Reads the status again after our own write. */
  refreshed(state: State): State;
}

/** How many answers are watched for a sign that the pane was first. */
const MOST_FOLLOWED = 20;

function withOutcome(before: State, outcome: Outcome, { refreshed }: Services): State {
  const { text, more = [], isWarning, goesOn, shows, notes } = outcome;
  const after = refreshed({ ...before, entry: undefined, picking: undefined, notes: { ...before.notes, ...notes } });
  const now = performance.now();
  const placed = shows ? revealed(after, shows) : stayedInAsks(before, after, now);
  const state = notBefore(goesOn ? passedOn(before, placed) : placed, now + GLANCE_MS);
  const kept = MOST_MESSAGE_LINES - 2;
  const rest = more.length > kept + 1 ? [...more.slice(0, kept), `… and ${more.length - kept} more.`] : more;
  return say(state, isWarning ? 'note' : 'done', text, ...rest);
}

function act(before: State, action: Action, text: string | undefined, services: Services): State {
  const result = performCall(services.context, callOf(action, text));
  const outcome = action.outcome(result as never, services.context.now());
  const { undo } = outcome;
  const { about, role } = action;
  const done = undo || role === 'answer' ? [{ undo, ref: before.selected.ref }] : [];
  const state = {
    ...before,
    marked: about === MARKED ? undefined : before.marked?.filter((need) => needRef(need) !== about),
    undoable: [...before.undoable, ...done],
    answered: role === 'answer' ? [...before.answered, result as DialogView].slice(-MOST_FOLLOWED) : before.answered,
  };
  return withOutcome(state, outcome, services);
}

function undo(before: State, services: Services): State {
  const last = before.undoable.at(-1);
  if (!last) return say(before, 'note', 'Nothing to undo since the inbox opened. `needs hold ID` undoes any ruling.');
  const state = { ...before, undoable: before.undoable.slice(0, -1) };
  if (!last.undo) return say(state, 'note', 'Not undone: an answer to a dialog cannot be taken back.');
  const errors: NeedsError[] = [];
  const attempts = last.undo.calls.map((call): Attempt => {
    try {
      return { result: performCall(services.context, call) };
    } catch (error) {
      errors.push(asNeedsError(error));
      return { error: asNeedsError(error).message };
    }
  });
  if (errors.length < attempts.length)
    return withOutcome(state, { shows: last.ref, ...last.undo.outcome(attempts) }, services);
  // A refused undo leaves the stack, so that earlier ones can still be made.
  if (errors[0] instanceof Refused) return say(state, 'trouble', `Not undone. ${errors[0].message}`);
  throw errors[0];
}

/** Opens the editor on the line of that name, which may not exist yet. */
function addLine(state: State, effect: Effect & { type: 'add-line' }, context: Context): State {
  const key = effect.key.trim();
  const { board, item } = lineToWrite(context, { board: effect.board, key });
  const blank = { key, value: '', whose: 'both', revision: 0 } as BoardLine;
  const edit = actionsOf(lineSubject({ ...blank, ...item, board: board.name })).find(({ name }) => name === 'edit');
  return edit?.prompt ? prompted(state, edit, edit.prompt) : state;
}

/** Throws what the operation throws. */
export function performEffect(state: State, effect: Effect, services: Services): State {
  const { context } = services;
  switch (effect.type) {
    case 'act':
      return act(state, effect.action, effect.text, services);
    case 'undo':
      return undo(state, services);
    case 'add-line':
      return addLine(state, effect, context);
    case 'reveal':
      return { ...state, exact: revealDialog(context, effect.dialog.id) };
    case 'away':
      setAway(context, effect.isAway);
      return say({ ...state, isAway: effect.isAway }, 'note', awayWords(effect.isAway));
    case 'open-attachments':
      return say(state, 'note', ...openAttachments(context, effect.need));
    case 'jump': {
      const { jumped, message } = services.screen.lend(() => jumpTo(context, effect.target, true));
      // A popup has tmux but no pane of its own, and would cover the pane that the person wants.
      const isInPopup = Boolean(context.env.TMUX) && !context.env.TMUX_PANE;
      return say({ ...state, isOver: jumped && isInPopup }, jumped ? 'done' : 'note', message);
    }
  }
}

/** Takes in what the status does not tell: whether the person is away, and which of their answers lost to the pane. */
export function followed(before: State, context: Context): State {
  const lost = before.answered.filter(({ id }) => orNothing(() => findDialog(context, id).outcome?.by) === 'pane');
  const answered = before.answered.filter((each) => !lost.includes(each));
  const state = { ...before, isAway: isAway(context), answered };
  const names = lost.map((dialog) => `${dialogTitle(dialog)} (${dialog.host}, ${dialog.cwd})`);
  const lines = names.map((name) => `The pane was first, so your answer had no effect: ${name}`);
  return lost.length > 0 ? say(state, 'trouble', ...lines) : state;
}
