import { mayWrite } from '../../domain/board/line';
import { inOneLine } from '../terminal/board-table';
import { clustersOf } from '../terminal/clusters';
import type { Display } from '../terminal/colours';
import { flowed } from '../terminal/layout';
import { truncate, visible, visibleLines, widthOf, wrap } from '../terminal/text';
import { choicesOf } from './choices';
import type { Field } from './field';
import type { Entry, Message, Question, State } from './state';

type Hint = [key: string, does: string];

const MOST_MESSAGE_LINES = 8;
const GAP = '  ';

function rowHints({ selected: row, loaded, notes }: State): Hint[] {
  const add: Hint = ['a', 'add'];
  switch (row.type) {
    case 'need': {
      if (!loaded?.view) return [];
      const keys = choicesOf(loaded.view).map(({ press }) => press);
      const rule = keys.length > 5 ? '[key]' : keys.join('/');
      if (notes[row.need.id])
        return [
          [rule, 'rule with the note'],
          ['Enter', 'send it alone'],
          ['m', 'edit it'],
        ];
      return [
        [rule, keys.length === 1 && loaded.view.kind === 'credential' ? 'done' : 'rule'],
        ['m', 'note'],
        ['h', 'hold'],
        ['o', 'pane'],
      ];
    }
    case 'session':
      return [
        ['Enter', row.session.loc ? 'go to its pane' : 'say where it is'],
        ['x', 'dismiss'],
      ];
    case 'line':
      return mayWrite(row.line.whose, 'user') ? [['Enter', 'edit'], add, ['d d', 'drop']] : [add];
    case 'new-line':
      return [add];
    case 'gone':
      return [['Enter', 'next']];
    default:
      return [];
  }
}

/** The most useful first, as a narrow screen drops the last ones. */
function hintsOf(state: State): Hint[] {
  const { overlay, search, undoable, selected, notes } = state;
  if (overlay === 'help') return [['Esc', 'back']];
  const when = (isSo: boolean, ...hints: Hint[]): Hint[] => (isSo ? hints : []);
  return [
    ...rowHints(state),
    ...when(undoable.length > 0, ['u', 'undo']),
    ...when(overlay !== undefined, ['j/k', 'scroll'], ['Esc', 'back']),
    ...when(!overlay && search !== '', ['Esc', 'end search']),
    ...when(!overlay, ['j/k', 'move'], ['Tab', 'panel'], ['/', 'search']),
    ...when(!overlay && selected.type === 'need' && !notes[selected.need.id], ['Enter', 'zoom']),
  ];
}

function hintLine(hints: Hint[], always: Hint[], { colours, width }: Display): string {
  const paint = ([key, does]: Hint): string => `${colours.bold(colours.cyan(key))} ${colours.dim(does)}`;
  const end = always.map(paint).join(GAP);
  const room = Math.max(0, width - (end ? widthOf(end) + GAP.length : 0));
  const start = truncate(flowed(hints.map(paint), GAP, room)[0] ?? '', room);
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

function questionLines(question: Question, display: Display): string[] {
  const { colours, width } = display;
  const ask = (text: string, ...hints: Hint[]): string[] => [
    ...wrap(visible(text), width).slice(0, 3).map(colours.yellow).map(colours.bold),
    hintLine(hints, [], display),
  ];
  if (question.type === 'drop')
    return ask(`Drop the line “${question.line.key}”?`, ['d', 'drop it'], ['Esc', 'keep it']);
  const { need, choice } = question.ruling;
  const stake = need.kind === 'spend' ? 'This ask is about money.' : 'This ask is about a step that cannot be undone.';
  const what = choice ? `Rule “${choice.option.label}”?` : 'Send your note as the answer?';
  return ask(`${stake} ${what}`, [choice ? `${choice.press} or Enter` : 'Enter', 'confirm'], ['Esc', 'cancel']);
}

function wordsOf(entry: Entry): { label: string; hints: Hint[] } {
  const cancel: Hint = ['Esc', 'cancel'];
  const newLine: Hint = ['Ctrl-J', 'new line'];
  switch (entry.type) {
    case 'search':
      return { label: 'Search', hints: [['Enter', 'keep these rows'], cancel] };
    case 'note':
      return { label: 'Note', hints: [['Enter', 'keep it, then rule or send it alone'], newLine, cancel] };
    case 'line-key':
      return { label: 'Name of the new line', hints: [['Enter', 'go on to its text'], cancel] };
    case 'line-value':
      return { label: visible(entry.line.key), hints: [['Enter', 'save'], newLine, ['Ctrl-U', 'clear'], cancel] };
  }
}

function fieldLine(
  label: string,
  { before, after }: Field,
  { colours, width }: Display,
): { line: string; column: number } {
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
    const { label, hints } = wordsOf(entry);
    const { line, column } = fieldLine(label, entry.field, display);
    return { lines: [...said, line, hintLine(hints, [], display)], column };
  }
  const always: Hint[] = state.overlay
    ? []
    : [
        ['?', 'help'],
        ['q', 'quit'],
      ];
  return { lines: [...(message ? said : ['']), hintLine(hintsOf(state), always, display)] };
}
