import { type Action, CONFIRM_WITHIN_MS, type Prompt, SAID_FOR_MS } from '../../domain/inbox/action';
import { confirmationOf } from '../../domain/inbox/actions/needs';
import { visible } from '../../domain/text/visible';
import { plural } from '../../domain/text/words';
import type { Key } from './keyboard';
import {
  editing,
  type Guard,
  type Hints,
  hasPane,
  hint,
  isChanged,
  isReview,
  type Question,
  type Shown,
  type State,
  type Step,
  selectedActions,
} from './state';

/** A key this soon after a row came up was pressed before the row could be seen. */
export const GLANCE_MS = 250;
/** How long keys are refused on a row that has changed or moved. */
export const NOTICE_MS = 1200;
/** The same key again this soon is a double tap, or is kept down. */
const DOUBLE_TAP_MS = 400;
/** Keyboards start to repeat within this long, and then go on within `NEXT_REPEAT_MS`. */
const FIRST_REPEAT_MS = 700;
export const NEXT_REPEAT_MS = 200;

export function withGuard(state: State, change: Partial<Guard>): State {
  return { ...state, guard: { ...state.guard, ...change } };
}

/** Refuses keys that act until `time`. */
export function notBefore(state: State, time: number): State {
  return withGuard(state, { readyAt: Math.max(state.guard.readyAt, time) });
}

/** A terminal does not say when a key goes up, so a key kept down is told by its rhythm. */
export function afterKey(state: State, { name, at }: Key): State {
  const { last } = state.guard;
  const gap = name === last.name ? at - last.at : Number.POSITIVE_INFINITY;
  const isRepeat = gap < DOUBLE_TAP_MS && !last.invitesAnother;
  const rhythm = isRepeat ? 'repeat' : gap < FIRST_REPEAT_MS ? 'unsure' : 'single';
  return withGuard(state, { last: { name, at, rhythm }, waiting: undefined });
}

/** Lets the last key be pressed again at once without counting as a repeat. */
export function invitingAnother(state: State): State {
  return withGuard(state, { last: { ...state.guard.last, invitesAnother: true } });
}

function again({ name }: Key): string {
  return `press ${name === 'enter' ? 'Enter' : name} again`;
}

export function tooQuick(state: State, key: Key): Step {
  return hint(state, `Too quick, so nothing was done. Read this, then ${again(key)}.`);
}

/**
 * Takes the step only for a single, typed key press. A key that may be the first repeat of one kept down
 * waits to see whether more follow. Call `afterKey` first.
 */
export function ifDeliberate(state: State, key: Key, step: Step): Step {
  const { rhythm } = state.guard.last;
  if (key.inBurst || rhythm === 'repeat') return tooQuick(state, key);
  return rhythm === 'unsure' ? withGuard(state, { waiting: key }) : step;
}

/** Takes the step only if the person has had time to read the selected row. */
export function guarded(state: State, key: Key, step: Step): Step {
  if (!isChanged(state)) return key.at < state.guard.readyAt ? tooQuick(state, key) : ifDeliberate(state, key, step);
  const why = `Nothing was done: this ask changed after it was shown. Read it, then ${again(key)}.`;
  const read = { ...state.guard.read, [state.selected.ref]: state.loaded?.ask?.digest ?? '' };
  return hint(withGuard(notBefore(state, key.at + GLANCE_MS), { read }), why);
}

/** Names what the detail shows. */
function detailName({ question, picking, selected, loaded }: State): string {
  if (isReview(question)) return `asked at ${question?.askedAt}`;
  return [selected.ref, loaded?.ask?.digest, picking?.at].join(' ');
}

function linesUnseen(state: State, what: Action['mustBeSeen']): number {
  const { seen } = state;
  if (seen?.detail !== detailName(state)) return Number.POSITIVE_INFINITY;
  return Math.max(0, seen.of - (what === 'grants' ? 0 : seen.grants) - seen.to);
}

/** Notes what a frame has shown. A key that came before the last of it could be seen allows nothing. */
export function withShown(before: State, { from, ...shown }: Shown, now: number): State {
  if (linesUnseen(before, 'grants') === 0) return before;
  const detail = detailName(before);
  // A new layout, as after a zoom, starts the count again.
  const isSame = before.seen?.detail === detail && before.seen.of === shown.of;
  const known = (isSame && before.seen) || { ...shown, detail, to: 0, next: 0 };
  const state = { ...before, seen: from <= known.to && shown.to > known.to ? { ...shown, detail } : known };
  const isNowSeen = (what: Action['mustBeSeen']): boolean =>
    linesUnseen(state, what) === 0 && linesUnseen(before, what) > 0;
  return from > 0 && (isNowSeen('body') || isNowSeen('grants')) ? notBefore(state, now + GLANCE_MS) : state;
}

/** Turns a yes away while some of the detail has not been on the screen, and scrolls back to what was skipped. */
export function notYetSeen(state: State, what: Action['mustBeSeen'] = 'body'): Step | undefined {
  const unseen = linesUnseen(state, what);
  if (unseen === 0) return undefined;
  const scroll = Math.min(state.scroll, state.seen?.next ?? 0);
  const lines = Number.isFinite(unseen) ? plural(unseen, 'line') : 'its text';
  return hint({ ...state, scroll }, `Not allowed yet: ${lines} still to be shown. Space shows more.`);
}

/** The action was made from the item as it was shown when the typing began. */
export function prompted(state: State, action: Action, { label, hint, initial, presets, isMessage }: Prompt): State {
  const hints: Hints = { Enter: hint };
  if (!presets) hints['Ctrl-J'] = 'new line';
  if (!presets && !isMessage) hints['Ctrl-U'] = 'clear';
  const submit = (closed: State, text: string): Step => ({ ...closed, effect: { type: 'act', action, text } });
  const type = isMessage && 'message';
  return editing(state, { label: visible(label), hints, type, needsText: isMessage, submit }, initial);
}

/** From the key of an action to its effect: its precondition, its prompt and its confirmation. */
export function pressAction(state: State, action: Action, key: Key): Step {
  const { whyNot, role, prompt } = action;
  if (whyNot)
    return hint(
      state,
      (role === 'answer' || role === 'reply') && hasPane(state.selected) ? `${whyNot} Press o for its pane.` : whyNot,
    );
  if (prompt) return key.name === 'enter' && key.inBurst ? tooQuick(state, key) : prompted(state, action, prompt);
  const confirmation = confirmationOf(action);
  const step: Step = confirmation
    ? {
        ...state,
        scroll: confirmation.shows ? 0 : state.scroll,
        question: { ...confirmation, action, askedAt: key.at },
      }
    : { ...state, effect: { type: 'act', action } };
  return (action.mustBeSeen && notYetSeen(state, action.mustBeSeen)) || guarded(state, key, step);
}

/** `y` confirms too, unless it is the key of another option of the ask: pressing that is a change of mind. */
export function confirmingKeys(state: State, { action, isLight, plans }: Question): string[] {
  const isOtherOption = ({ role, keys, name }: Action): boolean =>
    role === 'option' && name !== action.name && keys[0]?.toLowerCase() === 'y';
  const isRival = !plans && selectedActions(state).some(isOtherOption);
  const keys = [action.keys[0] ?? '', ...(isRival ? [] : ['y']), ...(isLight ? [] : ['enter'])];
  return [...new Set(keys.filter(Boolean))];
}

export function pressOnQuestion(state: State, question: Question, key: Key): Step {
  const { action, askedAt, isLight } = question;
  const isWhole = isReview(question);
  const closed = { ...state, question: undefined, scroll: isWhole ? 0 : state.scroll };
  const step: Step = { ...closed, effect: { type: 'act', action } };
  const confirms = confirmingKeys(state, question).some((name) => name.toLowerCase() === key.name.toLowerCase());
  if (!confirms || action.whyNot || (isLight && key.inBurst)) return hint(closed, 'Nothing was done.');
  if (isLight) return step;
  const unseen = isWhole && notYetSeen(state);
  if (unseen) return unseen;
  // A key that was on its way before the question was on the screen does not answer it.
  return key.at > askedAt && (!isWhole || key.at >= state.guard.readyAt)
    ? ifDeliberate(state, key, step)
    : tooQuick(state, key);
}

/** Drops a question that got no key in time, and a message that has had its time. A review fills the screen, and stays. */
export function aged(state: State, now: number, hasStatusChanged: boolean): State {
  const { question, message, guard } = state;
  if (question && !isReview(question) && now > guard.last.at + CONFIRM_WITHIN_MS)
    return hint({ ...state, question: undefined }, 'It was not confirmed, so nothing was done.');
  if (!message || now < message.at + SAID_FOR_MS) return state;
  const stays = (message.tone === 'warning' || message.tone === 'trouble') && !hasStatusChanged;
  return stays ? state : { ...state, message: undefined };
}
