import { lineToWrite } from '../../app/board/write';
import type { Context } from '../../app/context/context';
import { findDialog } from '../../app/dialogs/records';
import { revealDialog } from '../../app/dialogs/show';
import { isAway, setAway } from '../../app/dialogs/waiting-hook';
import { openAttachments } from '../../app/needs/open-attachments';
import { performCall } from '../../app/operations/table';
import { type Jumped, jumpTo } from '../../app/status/jump';
import { dialogTitle } from '../../domain/dialogs/content';
import type { DialogView } from '../../domain/dialogs/view';
import { asNeedsError, type NeedsError, orNothing, Refused } from '../../domain/errors';
import { type Action, type Attempt, callOf, type Outcome } from '../../domain/inbox/action';
import { MARKED } from '../../domain/inbox/actions/needs';
import { actionsOf } from '../../domain/inbox/item';
import { type BoardLine, lineSubject, needRef } from '../../domain/inbox/subject';
import { awayWords } from '../../domain/words/dialogs';
import { GLANCE_MS, notBefore } from './guard';
import { prompted } from './press-action';
import { passedOn, revealed, stayedInAsks } from './selection';
import { type Effect, MOST_MESSAGE_LINES, type State, say, withNotes } from './state';

// Runs what a key asked for, through the table of operations, and says what came of it.

export interface Services {
  context: Context;
  /** Reads the status again after our own write. */
  refreshed(state: State): State;
  /** Runs something that may want the terminal for itself. */
  attached(work: () => Jumped): Jumped;
}

/** How many answers are watched for a sign that the pane was first. */
const MOST_FOLLOWED = 20;

function fitted(lines: string[]): string[] {
  const kept = MOST_MESSAGE_LINES - 1;
  return lines.length > MOST_MESSAGE_LINES ? [...lines.slice(0, kept), `… and ${lines.length - kept} more.`] : lines;
}

function withOutcome(before: State, outcome: Outcome, { refreshed }: Services): State {
  const { text, more = [], isWarning, goesOn, shows, notes } = outcome;
  const after = refreshed(withNotes({ ...before, entry: undefined, picking: undefined }, notes));
  const now = performance.now();
  const placed = shows ? revealed(after, shows) : stayedInAsks(before, after, now);
  const state = goesOn ? passedOn(before, placed, now) : placed;
  const guard = notBefore(state.guard, now + GLANCE_MS);
  return say({ ...state, guard }, isWarning ? 'note' : 'done', ...fitted([text, ...more]));
}

function act(before: State, action: Action, text: string | undefined, services: Services): State {
  const result = performCall(services.context, callOf(action, text));
  const outcome = action.outcome(result as never, services.context.now());
  const { undo } = outcome;
  const { about, role, whyFinal } = action;
  const done = undo ? [{ undo, ref: before.selected.ref }] : whyFinal ? [{ whyFinal }] : [];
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
  if (!last.undo) return say(state, 'note', `Not undone: ${last.whyFinal}.`);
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
function addLine(state: State, name: Effect & { type: 'add-line' }, { context }: Services): State {
  const { board, item } = lineToWrite(context, name);
  const blank = { key: name.key, value: '', whose: 'both', revision: 0 } as BoardLine;
  const edit = actionsOf(lineSubject({ ...blank, ...item, board: board.name })).find(({ name }) => name === 'edit');
  return edit?.prompt ? prompted(state, edit, edit.prompt) : state;
}

/** A popup has tmux but no pane of its own, and would cover the pane that the person wants. */
function isInPopup({ env }: Context): boolean {
  return Boolean(env.TMUX) && !env.TMUX_PANE;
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
      return addLine(state, effect, services);
    case 'reveal':
      return { ...state, exact: revealDialog(context, effect.dialog.id) };
    case 'away':
      setAway(context, effect.isAway);
      return say({ ...state, isAway: effect.isAway }, 'note', awayWords(effect.isAway));
    case 'open-attachments':
      return say(state, 'note', ...openAttachments(context, effect.need));
    case 'jump': {
      const { jumped, message } = services.attached(() => jumpTo(context, effect.target, true));
      return say({ ...state, isOver: jumped && isInPopup(context) }, jumped ? 'done' : 'note', message);
    }
  }
}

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
