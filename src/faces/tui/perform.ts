import { heldItem, openBoard } from '../../app/board/read';
import type { Context } from '../../app/context/context';
import { lostAnswers } from '../../app/dialogs/lost-answers';
import { revealDialog } from '../../app/dialogs/show';
import { isAway, setAway } from '../../app/dialogs/waiting-hook';
import { openAttachments } from '../../app/needs/pictures';
import { showNeed } from '../../app/needs/show';
import { performCall } from '../../app/operations/table';
import { jumpTo } from '../../app/status/jump';
import { showChanges } from '../../app/steering/review';
import { ENTRY_IS_GONE } from '../../domain/board/line';
import { asNeedsError, errorLines, type NeedsError, orNothing, Refused } from '../../domain/errors';
import {
  type Action,
  type Attempt,
  asking,
  type Call,
  callOf,
  HERE_IS_THE_NEXT,
  type Outcome,
} from '../../domain/inbox/action';
import { MARKED, planFor, takeRecommendations } from '../../domain/inbox/actions/marked';
import { actionsOf } from '../../domain/inbox/item';
import { asksIn } from '../../domain/inbox/sections';
import { blankLine, editedSubject, lineRef, lineSubject, needRef } from '../../domain/inbox/subject';
import { rowOf } from '../../domain/text/visible';
import { awayWords, dialogName, dialogStateWords } from '../../domain/words/dialogs';
import { inScreenWords } from '../../domain/words/failures';
import { GLANCE_MS, notBefore, prompted } from './guard';
import type { Screen } from './screen';
import {
  isPlaceholder,
  passedOn,
  placeOf,
  revealed,
  stayedInAsks,
  stayedInPanel,
  withPassed,
  withStatusResult,
} from './selection';
import { type Effect, MOST_MESSAGE_LINES, type State, say, withDraft } from './state';

// Runs what a key asked for, through the table of operations, and says what came of it.

interface Services {
  context: Context;
  screen: Screen;
  /** Reads the status again after our own write. */
  refreshed(state: State): State;
}

export function troubleLines(error: unknown, subject?: string): string[] {
  return errorLines(inScreenWords(asNeedsError(error), subject));
}

function withOutcome(before: State, outcome: Outcome, { refreshed }: Services): State {
  const { text, more = [], isWarning, goesOn, shows, draft: { ref, ...draft } = { ref: '' } } = outcome;
  const closed = { ...before, entry: undefined, picking: undefined };
  const after = refreshed(ref ? withDraft(closed, ref, draft) : closed);
  const now = performance.now();
  const placed = shows ? revealed(after, shows) : stayedInAsks(before, after, now);
  const state = notBefore(goesOn ? passedOn(before, stayedInPanel(before, placed)) : placed, now + GLANCE_MS);
  const kept = MOST_MESSAGE_LINES - 2;
  const rest = more.length > kept + 1 ? [...more.slice(0, kept), `… and ${more.length - kept} more.`] : more;
  const { selected } = state;
  const hasNext =
    goesOn &&
    selected.ref !== before.selected.ref &&
    !isPlaceholder(selected) &&
    placeOf(asksIn(state.panels), selected) >= 0;
  return say(state, isWarning ? 'warning' : 'done', hasNext ? `${text} ${HERE_IS_THE_NEXT}` : text, ...rest);
}

/** An edit of the board was refused for another's change. It shows that change, and Enter then replaces it. */
function afterConflict(before: State, action: Action, text: string, services: Services): State | undefined {
  const state = services.refreshed(before);
  const { board, key, id } = action.input as { board: string; key: string; id?: string };
  const base = action.prompt?.initial ?? '';
  const blank = blankLine({ board, key });
  const line = state.statusResult.status?.board.find((each) => lineRef(each) === lineRef(blank)) ?? blank;
  const subject = editedSubject(line, id, { base, value: text });
  const ways = actionsOf(subject ?? lineSubject(line));
  const again = ways.find(({ name }) => name === (subject ? 'edit' : 'add'));
  if (!again?.prompt || again.whyNot || again.prompt.initial === base) return undefined;
  const theirs = `${action.subject} has been changed to: ${rowOf(again.prompt.initial ?? '') || '(nothing)'}`;
  const editor = prompted(state, again, { ...again.prompt, initial: text });
  if (!subject) return say(editor, 'warning', ENTRY_IS_GONE, 'Enter adds yours as a new entry, and Esc drops it.');
  return say(editor, 'warning', theirs, 'Enter replaces that with yours, and Esc keeps it.');
}

function act(before: State, action: Action, text: string | undefined, services: Services): State {
  let result: unknown;
  try {
    result = performCall(services.context, callOf(action, text));
  } catch (error) {
    const conflict =
      error instanceof Refused && action.name === 'edit' && afterConflict(before, action, text ?? '', services);
    if (conflict) return conflict;
    throw error;
  }
  const outcome = action.outcome(result as never, services.context.now(), text ?? '');
  const { about, role } = action;
  const state = {
    ...(role === 'answer' ? withPassed(before, before.selected, 'done') : before),
    ...(about === MARKED && role === 'reply'
      ? { markedSessions: undefined }
      : { marked: about === MARKED ? undefined : before.marked?.filter((need) => needRef(need) !== about) }),
    undoable: [
      ...before.undoable,
      { undo: outcome.undo, ref: before.selected.ref, subject: action.subject, said: outcome.text },
    ],
  };
  return withOutcome(state, outcome, services);
}

function undo(before: State, services: Services): State {
  const last = before.undoable.at(-1);
  if (!last)
    return say(before, 'note', 'Nothing to undo since the inbox opened. In the history, h opens a closed ask again.');
  const { subject, said } = last;
  const state = { ...before, undoable: before.undoable.slice(0, -1) };
  if (!last.undo) return say(state, 'note', `That cannot be undone: ${said}`);
  const errors: NeedsError[] = [];
  const attempts = last.undo.calls.map((call): Attempt => {
    try {
      return { result: performCall(services.context, call) };
    } catch (error) {
      errors.push(asNeedsError(error));
      return { error: inScreenWords(asNeedsError(error), subject).message };
    }
  });
  if (errors.length < attempts.length || attempts.length > 1) {
    const { follows = (call: Call) => call, ...outcome } = last.undo.outcome(attempts);
    const undoable = state.undoable.map(({ undo, ...each }) => ({
      ...each,
      undo: undo && { ...undo, calls: undo.calls.map(follows) },
    }));
    return withOutcome({ ...state, undoable }, { shows: last.ref, ...outcome }, services);
  }
  // A refused undo leaves the stack, so that earlier ones can still be made.
  return say(errors[0]?.code === 'fault' ? before : state, 'trouble', `Not undone. ${attempts[0]?.error}`);
}

/** Reads each marked ask again, and shows what taking their recommendations would do. */
function review(state: State, context: Context): State {
  const plans = (state.marked ?? []).map((shown) => {
    const draft = state.drafts[needRef(shown)] ?? {};
    return planFor({ shown, ask: orNothing(() => showNeed(context, shown)), draft, isUnread: false });
  });
  const action = takeRecommendations(plans);
  const question = { ...asking(action.whyNot ?? `${action.label}?`), action, plans, askedAt: performance.now() };
  return notBefore({ ...state, scroll: 0, question }, question.askedAt + GLANCE_MS);
}

/** Opens the editor on the line of that name, which may not exist yet. */
function addLine(state: State, effect: Effect & { type: 'add-line' }, context: Context): State {
  const [key, board] = [effect.key.trim(), openBoard(context, effect)];
  const blank = blankLine({ board: board.name, key });
  if (heldItem(board, key)) return say(revealed(state, lineRef(blank)), 'note', `“${key}” is on the board already.`);
  const edit = actionsOf(lineSubject(blank)).find(({ name }) => name === 'edit');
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
    case 'review':
      return review(state, context);
    case 'changes':
      return { ...state, overlay: 'changes', scroll: 0, changes: showChanges(context, effect.target) };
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

/** Takes in what the status does not tell: whether the person is away, which of their answers lost to the pane, and a diff from another host. */
export function followed(before: State, context: Context): State {
  const { dialogs: lost } = lostAnswers(context);
  const known = before.statusResult.lost ?? [];
  const fresh = lost.filter(({ id }) => !known.some((each) => each.id === id));
  const { host, sessionId, request, status } = before.changes ?? {};
  const isAwaited = before.overlay === 'changes' && status === 'pending';
  const changes = isAwaited ? showChanges(context, `${host}:${sessionId}`, request) : before.changes;
  const state = { ...before, isAway: isAway(context), changes };
  if (fresh.length === 0 && lost.length === known.length) return state;
  const listed = withStatusResult(state, { ...state.statusResult, lost }, performance.now());
  const lines = fresh.map((dialog) => `Too late for ${dialogName(dialog)}. ${dialogStateWords(dialog)}`);
  return fresh.length > 0 ? say(listed, 'trouble', ...lines) : listed;
}
