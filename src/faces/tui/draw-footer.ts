import { mayWrite } from '../../domain/board/line';
import { inOneLine } from '../terminal/board-table';
import { clustersOf } from '../terminal/clusters';
import type { Display } from '../terminal/colours';
import { flowed } from '../terminal/layout';
import { truncate, visible, visibleLines, widthOf, wrap } from '../terminal/text';
import { choicesOf } from './choices';
import type { Entry, Message, Question, State } from './state';

/** What each key does, in the order shown. */
type Hints = Record<string, string>;

const MOST_MESSAGE_LINES = 8;
const GAP = '  ';

function rowHints({ selected: row, loaded, notes }: State): Hints {
  switch (row.type) {
    case 'need': {
      if (!loaded?.view) return {};
      const keys = choicesOf(loaded.view).map(({ press }) => press);
      const rule = keys.length > 5 ? '[key]' : keys.join('/');
      if (notes[row.need.id]) return { [rule]: 'rule with the note', Enter: 'send it alone', m: 'edit it' };
      const does = keys.length === 1 && loaded.view.kind === 'credential' ? 'done' : 'rule';
      return { [rule]: does, m: 'note', h: 'hold', o: 'pane' };
    }
    case 'session':
      return { Enter: row.session.loc ? 'go to its pane' : 'say where it is', x: 'dismiss' };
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
  const first = { ...rowHints(state), ...(undoable.length > 0 && { u: 'undo' }) };
  if (overlay) return { ...first, 'j/k': 'scroll', Esc: 'back' };
  const zoom = selected.type === 'need' && !notes[selected.need.id] && { Enter: 'zoom' };
  return { ...first, ...(search !== '' && { Esc: 'end search' }), 'j/k': 'move', Tab: 'panel', '/': 'search', ...zoom };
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

function questionLines(question: Question, display: Display): string[] {
  const { colours, width } = display;
  const ask = (text: string, hints: Hints): string[] => [
    ...wrap(visible(text), width).slice(0, 3).map(colours.yellow).map(colours.bold),
    hintLine(hints, {}, display),
  ];
  if (question.type === 'drop') return ask(`Drop the line “${question.line.key}”?`, { d: 'drop it', Esc: 'keep it' });
  const { need, choice } = question.ruling;
  const stake = need.kind === 'spend' ? 'This ask is about money.' : 'This ask is about a step that cannot be undone.';
  const what = choice ? `Rule “${choice.option.label}”?` : 'Send your note as the answer?';
  return ask(`${stake} ${what}`, { [choice ? `${choice.press} or Enter` : 'Enter']: 'confirm', Esc: 'cancel' });
}

const ENTRY_HINTS: Record<Entry['type'], Hints> = {
  search: { Enter: 'keep these rows' },
  note: { Enter: 'keep it, then rule or send it alone', 'Ctrl-J': 'new line' },
  'line-key': { Enter: 'go on to its text' },
  'line-value': { Enter: 'save', 'Ctrl-J': 'new line', 'Ctrl-U': 'clear' },
};
const ENTRY_LABELS = { search: 'Search', note: 'Note', 'line-key': 'Name of the new line' };

function fieldLine(entry: Entry, { colours, width }: Display): { line: string; column: number } {
  const { before, after } = entry.field;
  const label = entry.type === 'line-value' ? visible(entry.line.key) : ENTRY_LABELS[entry.type];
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
    const hints = { ...ENTRY_HINTS[entry.type], Esc: 'cancel' };
    const { line, column } = fieldLine(entry, display);
    return { lines: [...said, line, hintLine(hints, {}, display)], column };
  }
  const always: Hints = state.overlay ? {} : { '?': 'help', q: 'quit' };
  return { lines: [...(message ? said : ['']), hintLine(hintsOf(state), always, display)] };
}
