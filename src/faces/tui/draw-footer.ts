import { mayWrite } from '../../domain/board/line';
import type { DialogView } from '../../domain/dialogs/view';
import { needsConfirmation } from '../../domain/rulings/offers';
import { sentence } from '../../domain/text/words';
import { inOneLine } from '../terminal/board-table';
import { clustersOf } from '../terminal/clusters';
import type { Display } from '../terminal/colours';
import { flowed } from '../terminal/layout';
import { whereOf } from '../terminal/session-table';
import { truncate, visible, visibleLines, widthOf, wrap } from '../terminal/text';
import { choicesOf } from '../words/choices';
import { dialogChoicesOf } from '../words/dialog-choices';
import { isPicked } from './form';
import { draftOf } from './press-dialog';
import { type Entry, type Message, MOST_MESSAGE_LINES, type PressedAnswer, type Question, type State } from './state';

/** What each key does, in the order shown. */
type Hints = Record<string, string>;

const GAP = '  ';

function formHints(state: State, dialog: DialogView): Hints {
  const draft = draftOf(state, dialog);
  const question = dialog.questions?.[draft.at];
  if (!question) return { 'y or Enter': 'send these answers', '←': 'change one' };
  const { length } = question.options;
  return {
    ...(length > 0 && { [`1-${Math.min(9, length)}`]: question.multiSelect ? 'tick' : 'pick' }),
    ...(isPicked(draft, draft.at) && { Enter: 'go on' }),
    t: 'type',
    ...(dialog.questions?.length !== 1 && { '←/→': 'question' }),
  };
}

function dialogHints(state: State, dialog: DialogView | undefined): Hints {
  if (!dialog?.answerable) return { o: 'go to its pane', x: 'dismiss' };
  const choices = dialogChoicesOf(dialog).filter(({ input }) => input.mode === undefined);
  return {
    ...(dialog.questions && formHints(state, dialog)),
    ...Object.fromEntries(choices.map(({ press, label }) => [press, label])),
    m: state.notes[dialog.id] ? 'edit the note' : 'note',
    o: 'pane',
  };
}

function rowHints(state: State): Hints {
  const { selected: row, loaded, notes } = state;
  switch (row.type) {
    case 'dialog':
      return dialogHints(state, loaded?.dialog);
    case 'need': {
      if (!loaded?.view) return {};
      const keys = choicesOf(loaded.view).map(({ press }) => press);
      const rule = keys.length > 5 ? '[key]' : keys.join('/');
      if (notes[row.need.id])
        return { [rule]: 'rule with the note', Enter: 'answer and close', c: 'ask back', m: 'edit' };
      const does = keys.length === 1 && loaded.view.kind === 'credential' ? 'done' : 'rule';
      return {
        [rule]: does,
        m: 'note',
        c: 'ask back',
        h: loaded.view.held ? 'release' : 'hold',
        z: row.need.snoozedUntil ? 'wake' : 'snooze',
        o: 'pane',
      };
    }
    case 'session':
      return {
        r: 'reply',
        Enter: row.session.loc ? 'go to its pane' : 'say where it is',
        x: 'dismiss',
        ...(row.session.mark === 'needs-you' && { z: row.session.snoozedUntil ? 'wake' : 'snooze' }),
      };
    case 'reply':
      return { x: 'clear it' };
    case 'line':
      return mayWrite(row.line.whose, 'user') ? { Enter: 'edit', a: 'add', 'd d': 'drop' } : { a: 'add' };
    case 'new-line':
      return { a: 'add' };
    case 'gone':
      return { Enter: 'next' };
    default:
      return {};
  }
}

/** The most useful first, as a narrow screen drops the last ones. */
function hintsOf(state: State): Hints {
  const { overlay, search, undoable, selected, notes } = state;
  if (overlay === 'help') return { Esc: 'back' };
  if (state.history && !overlay) {
    const keys = selected.type === 'need' ? choicesOf(selected.need).map(({ press }) => press) : [];
    const change = keys.length > 0 && { [keys.join('/')]: 'change the ruling', m: 'note', h: 'reopen' };
    return { H: 'inbox', ...change, '/': 'search', 'j/k': 'move', Enter: 'zoom' };
  }
  const marks: Hints = state.marked?.length
    ? { R: `take the recommendation on ${state.marked.length} marked`, v: 'mark' }
    : {};
  const first = {
    ...(!overlay && (state.statusResult.status?.defaulted.length ?? 0) > 0 && { H: 'see defaults' }),
    ...marks,
    ...rowHints(state),
    ...(undoable.length > 0 && undoable.at(-1)?.type !== 'answer' && { u: 'undo' }),
  };
  if (overlay) return { ...first, 'j/k': 'scroll', Esc: 'back' };
  const zoom = selected.type === 'need' &&
    !notes[selected.need.id] && {
      Enter: 'zoom',
      R: marks.R ?? 'recommended',
      v: 'mark',
      ...(selected.need.applyOn && { p: 'take part' }),
    };
  return {
    ...first,
    ...(search !== '' && { Esc: 'end search' }),
    'j/k': 'move',
    Tab: 'panel',
    '/': 'search',
    P: 'projects',
    ...zoom,
  };
}

function hintLine(hints: Hints, always: Hints, { colours, width }: Display): string {
  const paint = ([key, does]: [string, string]): string => `${colours.bold(colours.cyan(key))} ${colours.dim(does)}`;
  const end = Object.entries(always).map(paint).join(GAP);
  const room = Math.max(0, width - (end ? widthOf(end) + GAP.length : 0));
  const start = truncate(flowed(Object.entries(hints).map(paint), GAP, room)[0] ?? '', room);
  return end ? `${start}${' '.repeat(Math.max(0, width - widthOf(start) - widthOf(end)))}${end}` : start;
}

function messageLines({ tone, lines }: Message, { colours, width }: Display): string[] {
  const [sign, paint] = (
    { done: ['✓', colours.green], note: ['!', colours.yellow], trouble: ['✗', colours.red] } as const
  )[tone];
  const safe = lines.flatMap(visibleLines);
  const shown = tone === 'done' ? safe : safe.flatMap((line) => wrap(line, width - 2));
  return shown.slice(0, MOST_MESSAGE_LINES).map((line, at) => paint(truncate(`${at > 0 ? ' ' : sign} ${line}`, width)));
}

/** What an answer would do beyond allowing a harmless thing once. Grants too long for here are in the detail. */
function stakeOf({ dialog, input }: PressedAnswer, width: number): string {
  const grants = (dialog.always ?? []).join('; ');
  const what = input.always
    ? `Allow it always? ${grants.length <= width ? sentence(grants) : 'That grants all that is listed above.'}`
    : dialog.type === 'plan'
      ? `Approve it${input.mode ? `, and go on in the permission mode ${input.mode}` : ''}?`
      : 'Allow it?';
  return dialog.destructive ? `This is destructive. ${what}` : what;
}

function questionLines(question: Question, display: Display): string[] {
  const { colours, width } = display;
  const ask = (text: string, hints: Hints): string[] => [
    ...wrap(visible(text), width).slice(0, 3).map(colours.yellow).map(colours.bold),
    hintLine(hints, {}, display),
  ];
  if (question.type === 'drop') return ask(`Drop the line “${question.line.key}”?`, { d: 'drop it', Esc: 'keep it' });
  if (question.type === 'confirm-answer')
    return ask(stakeOf(question.answer, width), { [`${question.press} or Enter`]: 'confirm', Esc: 'cancel' });
  const { need, choice } = question.ruling;
  const stake = need.kind === 'spend' ? 'This ask is about money.' : 'This ask is about a step that cannot be undone.';
  const what = choice
    ? `Rule “${choice.option.label}”${question.ruling.only ? ' for what you took' : ''}?`
    : 'Send your note as the answer?';
  const lead = need.status === 'open' || needsConfirmation(need) ? stake : '';
  const replaces = need.status === 'open' ? '' : 'This replaces the ruling in force.';
  return ask([lead, replaces, what].filter(Boolean).join(' '), {
    [choice ? `${choice.press} or Enter` : 'Enter']: 'confirm',
    Esc: 'cancel',
  });
}

const PICKER_HINTS: Hints = {
  y: 'take',
  n: 'leave',
  Enter: 'rule',
  'a/d': 'so for the rest of the file',
  'j/k': 'move',
};

const ENTRY_HINTS: Record<Entry['type'], Hints> = {
  search: { Enter: 'keep these rows' },
  note: { Enter: 'keep it, then rule or answer with it', 'Ctrl-J': 'new line' },
  reply: { Enter: 'send', 'Ctrl-J': 'new line' },
  snooze: { Enter: 'snooze: 1h if empty, or 30m, 2d, tomorrow 09:00' },
  comment: { Enter: 'send; the ask stays open', 'Ctrl-J': 'new line' },
  pick: { Enter: 'keep it' },
  'line-key': { Enter: 'go on to its text' },
  'line-value': { Enter: 'save', 'Ctrl-J': 'new line', 'Ctrl-U': 'clear' },
};
const ENTRY_LABELS = {
  snooze: 'Snooze until',
  search: 'Search',
  note: 'Note',
  comment: 'Ask back',
  pick: 'Your answer',
  'line-key': 'Name of the new line',
};

function labelOf(entry: Entry): string {
  if (entry.type === 'reply') return `Reply to ${whereOf(entry.session)}`;
  return entry.type === 'line-value' ? visible(entry.line.key) : ENTRY_LABELS[entry.type];
}

function fieldLine(entry: Entry, { colours, width }: Display): { line: string; column: number } {
  const { before, after } = entry.field;
  const label = labelOf(entry);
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
  if (question) return { lines: [...said, ...questionLines(question, display)] };
  if (entry) {
    const isForDialog = entry.type === 'note' && state.selected.type === 'dialog';
    const hints = { ...ENTRY_HINTS[entry.type], ...(isForDialog && { Enter: 'keep it, then answer' }), Esc: 'cancel' };
    const { line, column } = fieldLine(entry, display);
    return { lines: [...said, line, hintLine(hints, {}, display)], column };
  }
  if (state.picking) return { lines: [...(message ? said : ['']), hintLine(PICKER_HINTS, { Esc: 'cancel' }, display)] };
  const always: Hints = state.overlay ? {} : { '?': 'help', q: 'quit' };
  return { lines: [...(message ? said : ['']), hintLine(hintsOf(state), always, display)] };
}
