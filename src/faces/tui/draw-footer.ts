import type { DialogView } from '../../domain/dialogs/view';
import type { Action } from '../../domain/inbox/action';
import { isFillable, isMode, isOptional } from '../../domain/inbox/actions/dialogs';
import { PUT_OFF_HELP } from '../../domain/inbox/actions/put-off';
import { replyToMarked } from '../../domain/inbox/actions/steering';
import { isListedAsUnread } from '../../domain/sessions/rows';
import { inOneLine, visible, visibleLines } from '../../domain/text/visible';
import { mayReveal } from '../../domain/words/dialogs';
import { type Display, flowed } from '../terminal/layout';
import { clustersOf, padEnd, truncate, widthOf, wrap } from '../terminal/text';
import { confirmingKeys } from './guard';
import type { Field } from './keyboard';
import {
  formOf,
  type Hints,
  hasPane,
  isPicked,
  MOST_MESSAGE_LINES,
  type Question,
  type State,
  selectedActions,
  selectedDraft,
  selectedSubject,
} from './state';

function formHints(state: State, dialog: DialogView): Hints {
  const form = formOf(state, dialog);
  const question = dialog.questions?.[form.at];
  if (!question) return { 'y or Enter': 'send these answers', '←': 'change one' };
  const { length } = question.options;
  return {
    ...(length > 0 && { [`1-${Math.min(9, length)}`]: question.multiSelect ? 'tick' : 'pick' }),
    ...((isPicked(form, form.at) || isOptional(question)) && { Enter: 'go on' }),
    t: 'type',
    ...(isOptional(question) && { 0: 'leave out' }),
    ...(dialog.questions?.length !== 1 && { '←/→': 'question' }),
  };
}

function keyName(key = ''): string {
  return key === 'enter' ? 'Enter' : key;
}

/** Actions with the same hint, as an ask's options have, share one entry. */
function hintsFor(actions: Action[]): Hints {
  const hints: Hints = {};
  for (const { hint, confirmation } of actions) {
    const keys = actions.filter((action) => action.hint === hint).map((action) => keyName(action.keys[0]));
    const key = keys.length > 5 ? '[key]' : keys.join('/');
    hints[confirmation?.isLight ? `${key} ${key}` : key] ??= hint;
  }
  return hints;
}

/** What decides the row comes first, then a note, then the rest. */
export function rowHints(state: State): Hints {
  const { ref, ask, content, session, dialog, same, spot, isGone } = selectedSubject(state);
  if (isGone) return { Enter: 'next' };
  const { note } = selectedDraft(state);
  const mayJump = hasPane(state.selected);
  const form = content && isFillable(content) && formHints(state, content);
  // A form has its own words for sending, and a plan lists its modes in its detail.
  const isListed = (action: Action): boolean => !action.whyNot && !(form && action.name === 'allow') && !isMode(action);
  const actions = selectedActions(state).filter(isListed);
  const deciding = actions.filter(
    ({ role }) => role && (role !== 'words' || note || !ask) && (role !== 'reply' || !dialog),
  );
  const rest = actions.filter(({ about }) => about === ref || !content?.answerable);
  return {
    ...form,
    ...hintsFor(deciding),
    ...(dialog?.group && { e: same ? 'each' : 'as one' }),
    ...(session && !dialog && mayJump && !state.overlay && { Enter: 'go to its pane' }),
    ...(session && !dialog && isListedAsUnread(session) && { Enter: 'open' }),
    ...(content && !content.answerable && mayJump && { o: 'go to its pane' }),
    ...(content && mayReveal(content) && { v: state.exact ? 'mask' : 'reveal' }),
    ...((ask || content?.answerable) && { m: !note ? 'note' : ask ? 'edit' : 'edit the note' }),
    ...hintsFor(rest),
    ...(session && { d: 'diff' }),
    ...((ask || content?.answerable) && mayJump && { o: 'pane' }),
    ...(spot?.need && { Enter: 'open it' }),
  };
}

/** The most useful first, as a narrow screen drops the last ones. */
function hintsOf(state: State): Hints {
  const { overlay, view, undoable, selected, marked = [] } = state;
  if (overlay === 'help') return { Esc: 'back' };
  if (overlay === 'changes') return { 'j/k': 'scroll', Esc: 'back' };
  if (state.markedSessions?.length)
    return { ...hintsFor(replyToMarked(state.markedSessions)), v: 'mark', 'j/k': 'move', Esc: 'unmark' };
  if (state.history && !overlay) return { H: 'inbox', ...rowHints(state), '/': 'search', 'j/k': 'move', Enter: 'zoom' };
  const onMarked = marked.length > 0 && `review ${marked.length} marked`;
  const first = {
    ...(!overlay && (state.statusResult.status?.defaulted.length ?? 0) > 0 && { H: 'see defaults' }),
    ...(onMarked && { R: onMarked, v: 'mark' }),
    ...rowHints(state),
    ...(undoable.at(-1)?.undo && { u: 'undo' }),
  };
  if (overlay) return { ...first, 'j/k': 'scroll', Esc: 'back' };
  const need = selected.isGone || selectedDraft(state).note ? undefined : selected.need;
  return {
    ...first,
    ...(view.search !== '' && { Esc: 'end search' }),
    'j/k': 'move',
    Tab: 'panel',
    '/': 'search',
    P: 'projects',
    ...(!need && { '+': 'board line' }),
    ...(need && { Enter: 'zoom', R: onMarked || 'recommended', v: 'mark' }),
    ...(need?.applyOn && { p: 'take part' }),
  };
}

const PICKER_HINTS: Hints = {
  y: 'take',
  n: 'leave',
  Enter: 'rule',
  'a/d': 'so for the rest of the file',
  'j/k': 'move',
};

const KEY_WIDTH = 19;

const HELP: Record<string, [keys: string, does: string][]> = {
  'On an ask': [
    ['[y] [n] [1] …', 'Rule: each option shows its key. ! marks high impact'],
    ['R, v', 'Take the recommendation; mark rows for R to review and rule'],
    ['p', 'Take part of its diff, hunk by hunk'],
    ['m', 'Write a note to rule with; sent alone, it is the answer'],
    ['c', 'Ask back: it stays open, and the agent replies'],
    ['h, z', `Hold it (no default) or release it; ${PUT_OFF_HELP}`],
    ['u', 'Undo your last ruling, then the one before it'],
    ['o, O', "Go to the agent's pane; open its pictures and links"],
    ['Enter', 'Fill the screen with it, and back'],
  ],
  'On a dialog': [
    ['y n, a', 'Allow or deny it, with your note (m); allow it always'],
    ['s, l', 'Deny it, and end its turn; allow it by a standing rule'],
    ['y n, 1 2 …', 'Approve a plan or send it back; approve it in a mode'],
    ['1 2 …, t, ← →, y', "Pick a form's option; type; change question; send"],
    ['v, e', 'Reveal what is masked; list identical ones each by itself'],
  ],
  'On a session': [
    ['r, i, v', 'Reply once its turn ends; now; mark rows to reply to many'],
    ['s, c', 'Stop its turn; resume it, or have it go on at the reset'],
    ['d, w', "Show its changes; give it a queue's next entry"],
    ['Enter, x, X', 'Open an unread turn; mark it as read; mark all as read'],
    ['Enter or o, x, z', `Go to its pane; dismiss its mark; ${PUT_OFF_HELP}`],
  ],
  'On a reply': [['s, x', 'Send one that is held back anyway; take it back or clear it']],
  'On a blind spot': [['x', 'Mend it, where one key can']],
  'On the board': [
    ['Enter, d d', 'Edit a value or an entry; drop the line or the entry'],
    ['a, < >', 'Add an entry to the line; move an entry up or down'],
  ],
  Anywhere: [
    ['j k ↓ ↑, g G', 'Next and previous row; first and last'],
    ['Tab Shift-Tab', 'Next and previous panel'],
    ['Space Backspace', 'Scroll the detail by a page; also PgDn PgUp'],
    ['J K, Ctrl-D Ctrl-U', 'Scroll it by a line; by half a page'],
    ['/, Esc, H', 'Search; end the search; the history, and back'],
    ['P', 'Group by project; again, one project; again, all'],
    ['+', 'Add a line to the board'],
    ['@', "Away or back. Away, subagents' dialogs wait here"],
    ['q, Ctrl-Z', 'Quit; suspend'],
  ],
};

export function helpParts({ colours, width }: Display): string[][] {
  return Object.entries(HELP).map(([heading, keys]) => [
    colours.bold(heading),
    ...keys.flatMap(([key, does]) =>
      wrap(does, width - KEY_WIDTH - 3).map(
        (line, at) => `  ${colours.cyan(padEnd(at > 0 ? '' : key, KEY_WIDTH))} ${line}`,
      ),
    ),
  ]);
}

const GAP = '  ';
const MESSAGE_SIGNS = {
  done: ['✓', 'green'],
  note: ['!', 'yellow'],
  warning: ['!', 'yellow'],
  trouble: ['✗', 'red'],
} as const;

function hintLine(hints: Hints, always: Hints, { colours, width }: Display): string {
  const paint = ([key, does]: [string, string]): string => `${colours.bold(colours.cyan(key))} ${colours.dim(does)}`;
  const end = Object.entries(always).map(paint).join(GAP);
  const room = Math.max(0, width - (end ? widthOf(end) + GAP.length : 0));
  const start = truncate(flowed(Object.entries(hints).map(paint), GAP, room)[0] ?? '', room);
  return end ? `${start}${' '.repeat(Math.max(0, width - widthOf(start) - widthOf(end)))}${end}` : start;
}

/** The first lines, with `…` at the end of the last where more followed. */
function atMost(lines: string[], most: number): string[] {
  return lines.length <= most ? lines : [...lines.slice(0, most - 1), `${lines[most - 1]} …`];
}

function messageLines({ tone, lines }: NonNullable<State['message']>, { colours, width }: Display): string[] {
  const [sign, colour] = MESSAGE_SIGNS[tone];
  const paint = colours[colour];
  const safe = lines.flatMap(visibleLines);
  const shown = safe.flatMap((line) => wrap(line, width - 2));
  return atMost(shown, MOST_MESSAGE_LINES).map((line, at) => paint(truncate(`${at > 0 ? ' ' : sign} ${line}`, width)));
}

function questionLines(state: State, asked: Question, display: Display): string[] {
  const { colours, width } = display;
  const { question, action } = asked;
  const keys = confirmingKeys(state, asked).map(keyName).join(' or ');
  const hints = { ...(!action.whyNot && { [keys]: 'confirm' }), Esc: 'cancel' };
  return [
    ...atMost(wrap(visible(question), width), 3).map((line) => colours.bold(colours.yellow(truncate(line, width)))),
    hintLine(hints, {}, display),
  ];
}

function fieldLine(label: string, field: Field, { colours, width }: Display): { line: string; column: number } {
  const { before, after } = field;
  const start = colours.bold(`${truncate(label, Math.floor(width / 3))}: `);
  let room = width - widthOf(start) - Math.min(10, after.length + 2);
  let kept = '';
  for (const cluster of [...clustersOf(inOneLine(before.slice(-4 * width)))].reverse()) {
    room -= cluster.width;
    kept = (room < 0 ? '…' : cluster.text) + kept;
    if (room < 0) break;
  }
  const line = truncate(start + kept + inOneLine(after.slice(0, 4 * width)), width);
  return { line, column: Math.min(width - 1, widthOf(start + kept)) };
}

/** The bottom of the screen. Where text is being typed, the cursor is at `column` on the line before the last. */
export function footerOf(state: State, display: Display): { lines: string[]; column?: number } {
  const { message, question, entry } = state;
  const said = message ? messageLines(message, display) : [];
  if (question) return { lines: [...said, ...questionLines(state, question, display)] };
  if (entry) {
    const { line, column } = fieldLine(entry.label, entry.field, display);
    return { lines: [...said, line, hintLine({ ...entry.hints, Esc: 'cancel' }, {}, display)], column };
  }
  if (state.picking) return { lines: [...(message ? said : ['']), hintLine(PICKER_HINTS, { Esc: 'cancel' }, display)] };
  const always: Hints = state.overlay ? {} : { '?': 'help', q: 'quit' };
  return { lines: [...(message ? said : ['']), hintLine(hintsOf(state), always, display)] };
}
