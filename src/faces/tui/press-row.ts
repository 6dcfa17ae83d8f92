import { divided, partWith, pieceTestOf, upTo } from '../../domain/evidence/stored';
import type { Action } from '../../domain/inbox/action';
import { isFillable } from '../../domain/inbox/actions/dialogs';
import { isLongDiff, optionActionName, partOf } from '../../domain/inbox/actions/needs';
import { asksIn, withGroupToggled } from '../../domain/inbox/sections';
import { sessionRef } from '../../domain/inbox/subject';
import type { NeedView } from '../../domain/needs/view';
import { MOST_AT_ONCE } from '../../domain/rulings/offers';
import type { SessionRow } from '../../domain/sessions/rows';
import { mayReveal } from '../../domain/words/dialogs';
import { rowHints } from './draw-footer';
import { GLANCE_MS, guarded, invitingAnother, notBefore, notYetSeen, pressAction, tooQuick } from './guard';
import { toggledHistory } from './history';
import type { Key } from './keyboard';
import { pressOnForm } from './press-form';
import { clamped, movedOn, revealed, viewed } from './selection';
import {
  type Effect,
  editing,
  hint,
  type Picking,
  type Piece,
  type State,
  type Step,
  selectedActions,
  selectedDraft,
  selectedSubject,
  withDraft,
} from './state';

export const STEPS: Record<string, number> = { j: 1, down: 1, k: -1, up: -1 };

function startPicking(state: State, need: NeedView, key: Key): Step {
  const part = partOf(need, selectedDraft(state));
  const wasTaken = part?.length ? pieceTestOf(part) : undefined;
  const pieces = divided(need.evidence.files).flatMap(({ path, count }) =>
    upTo(count).map((hunk): Piece => ({ path, hunk, of: count, isTaken: wasTaken?.(path, hunk) })),
  );
  if (pieces.length < 2 && !part)
    return hint(state, pieces.length === 0 ? 'This ask has no diff.' : 'Its diff is one piece, so it goes whole.');
  return guarded(state, key, showing(state, { need, pieces, at: 0 }, 0));
}

function showing(state: State, picking: Picking, at: number): State {
  return { ...state, scroll: 0, picking: { ...picking, at: clamped(at, picking.pieces.length - 1) } };
}

/** Takes or leaves the pieces from the one shown up to `last`, and shows the next. */
function decided(state: State, picking: Picking, isTaken: boolean, last: number): Step {
  // Of a long diff, only what has been shown is taken.
  if (isTaken && isLongDiff(picking.need)) {
    const unseen =
      last > picking.at ? hint(state, 'This diff is long, so y takes one hunk at a time.') : notYetSeen(state);
    if (unseen) return unseen;
  }
  const pieces = picking.pieces.map((piece, at) => (at >= picking.at && at <= last ? { ...piece, isTaken } : piece));
  const next = showing(invitingAnother(state), { ...picking, pieces }, last + 1);
  return last + 1 < pieces.length ? next : hint(next, 'That was the last. Enter rules, and k goes back.');
}

function finished(state: State, { need, pieces }: Picking, key: Key): Step {
  const taken = new Set(pieces.filter(({ isTaken }) => isTaken).map(({ path, hunk }) => `${hunk} ${path}`));
  if (taken.size === 0) return hint(state, 'Nothing is taken yet. Press y on a hunk, or Esc to go back.');
  const only = partWith(divided(need.evidence.files), (path, hunk) => taken.has(`${hunk} ${path}`));
  const picked = withDraft(state, state.selected.ref, { part: { digest: need.digest, only } });
  const action = selectedActions(picked).find(({ name }) => name === optionActionName(need.applyOn));
  return action ? pressAction(picked, { ...action, mustBeSeen: undefined }, key) : state;
}

/** The keys of `git add -p`. Nothing is written before Enter. */
export function pressInPicker(state: State, picking: Picking, key: Key): Step {
  const { need, pieces, at } = picking;
  const { name } = key;
  const closed = { ...state, picking: undefined, scroll: 0 };
  if (name === 'escape' || name === 'q')
    return hint(
      withDraft(closed, state.selected.ref, { part: undefined }),
      'Nothing was ruled, and no part is picked.',
    );
  const view = state.selected.isGone ? undefined : state.loaded?.ask;
  if (view?.id !== need.id || view.digest !== need.digest)
    return hint(closed, 'Nothing was ruled: the ask changed or was settled while you picked.');
  if (name === 'enter') return finished(state, picking, key);
  const by = STEPS[name];
  if (by) return showing(state, picking, at + by);
  if (key.inBurst) return tooQuick(state, key);
  if (name === 'y' || name === 'n') return decided(state, picking, name === 'y', at);
  const lastOfFile = pieces.findLastIndex(({ path }) => path === pieces[at]?.path);
  if (name === 'a' || name === 'd') return decided(state, picking, name === 'a', lastOfFile);
  return hint(state, 'y takes this hunk and n leaves it; a and d do so for the rest of its file.');
}

/** An option's or an answer's key works in either case. */
function isKeyOf({ keys, role }: Action, { name }: Key): boolean {
  const takesAnyCase = role === 'option' || role === 'answer';
  return keys.includes(name) || (takesAnyCase && keys[0]?.toLowerCase() === name.toLowerCase());
}

export function addLine(state: State): Step {
  const board = state.selected.line?.board;
  const submit = (closed: State, key: string): Step => ({ ...closed, effect: { type: 'add-line', board, key } });
  const hints = { Enter: 'go on to its text' };
  return editing(state, { label: 'Name of the new line', hints, needsText: true, submit });
}

function writeNote(state: State): Step {
  const { ref, dialog } = state.selected;
  const Enter = dialog ? 'keep it, then answer' : 'keep it, then rule or answer with it';
  const submit = (closed: State, text: string): Step => invitingAnother(withDraft(closed, ref, { note: text.trim() }));
  return editing(state, { label: 'Note', hints: { Enter, 'Ctrl-J': 'new line' }, submit }, selectedDraft(state).note);
}

/** A mark keeps the ask as it was shown, so that one which changes afterwards is left out. */
function withMarkToggled(state: State, need: NeedView): State {
  const { marked = [] } = state;
  const others = marked.filter(({ id }) => id !== need.id);
  if (others.length === MOST_AT_ONCE) return hint(state, `At most ${MOST_AT_ONCE} can be marked at once.`);
  return { ...state, marked: others.length < marked.length ? others : [...marked, need] };
}

function withSessionToggled(state: State, session: SessionRow): State {
  const { markedSessions: marked = [] } = state;
  const others = marked.filter((each) => sessionRef(each) !== sessionRef(session));
  return { ...state, markedSessions: others.length < marked.length ? others : [...marked, session] };
}

/** Fills the screen with an unread turn, which marks it as read. */
function opening(state: State, key: Key): Step | undefined {
  const read = selectedActions(state).find(({ name }) => name === 'read');
  const action = read && { ...read, outcome: () => ({ text: 'Marked as read.', shows: state.selected.ref }) };
  return action && guarded(state, key, { ...state, overlay: 'detail', effect: { type: 'act', action } });
}

/** Lists identical dialogs one by one, or as one again. The keys then mean something else, so they wait a moment. */
function toggledGroup(state: State, group: string): State {
  const next = viewed(state, withGroupToggled(state.view, group));
  const own = asksIn(next.panels).find(({ dialog }) => dialog?.group === group);
  return notBefore(own ? revealed(next, own.ref) : next, performance.now() + GLANCE_MS);
}

function pressOwnKey(state: State, key: Key): Step | undefined {
  const { ask, content, session, dialog, spot } = selectedSubject(state);
  const run = (effect: Effect): Step => guarded(state, key, { ...state, effect });
  const target = ask?.id ?? (session && `${session.host}:${session.id}`);
  switch (key.name) {
    case 'd':
      return target && !ask ? run({ type: 'changes', target }) : undefined;
    case 'e':
      return dialog?.group ? toggledGroup(state, dialog.group) : undefined;
    case 'm':
      return ask || content?.answerable ? writeNote(state) : undefined;
    case 'o':
      return target ? run({ type: 'jump', target }) : undefined;
    case 'O':
      return ask && run({ type: 'open-attachments', need: ask });
    case 'p':
      return ask && startPicking(state, ask, key);
    case 'R':
      return ask && hint(state, 'This ask has no recommendation.');
    case 'v':
      if (session && !(content && mayReveal(content))) return guarded(state, key, withSessionToggled(state, session));
      if (!content || !mayReveal(content)) return ask && guarded(state, key, withMarkToggled(state, ask));
      return state.exact ? { ...state, exact: undefined } : run({ type: 'reveal', dialog: content });
    case 'enter':
      // A closed ask is ruled anew in the history.
      if (spot?.need) return viewed(toggledHistory(state), { search: spot.need });
      if (target && session && !dialog && !state.overlay) return opening(state, key) ?? run({ type: 'jump', target });
      return { ...state, overlay: state.overlay ? undefined : 'detail' };
    default:
      return undefined;
  }
}

function whyUnused(state: State): string {
  if (state.loaded?.error) return 'This cannot be read, so nothing was done.';
  const keys = Object.entries(rowHints(state)).map(([key, does]) => `${key} ${does}`);
  return keys.length > 0
    ? `That key does nothing here. Press ${keys.join(', ')}.`
    : 'There is nothing to rule on here. Tab goes to the next panel.';
}

export function pressOnRow(state: State, key: Key): Step {
  if (state.selected.isGone) {
    if (key.name === 'enter') return movedOn(state, key.at);
    return hint(state, 'Nothing was done: what you were reading is gone. Enter goes to the next.');
  }
  const content = state.loaded?.content;
  const action = selectedActions(state).find((each) => isKeyOf(each, key));
  const step =
    (content && isFillable(content) ? pressOnForm(state, content, key) : undefined) ??
    (action ? pressAction(state, action, key) : pressOwnKey(state, key));
  return step ?? (key.text.trim() ? hint(state, whyUnused(state)) : state);
}
