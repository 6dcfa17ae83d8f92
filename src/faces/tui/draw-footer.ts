import { inOneLine } from '../../domain/text/visible';
import { type Display, flowed } from '../terminal/layout';
import { clustersOf, truncate, visible, visibleLines, widthOf, wrap } from '../terminal/text';
import { entryWords, type Hints, hintsOf, keyName, PICKER_HINTS } from './hints';
import type { Field } from './keyboard';
import { type Message, MOST_MESSAGE_LINES, type Question, type State } from './state';

const GAP = '  ';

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

function messageLines({ tone, lines }: Message, { colours, width }: Display): string[] {
  const [sign, paint] = (
    { done: ['✓', colours.green], note: ['!', colours.yellow], trouble: ['✗', colours.red] } as const
  )[tone];
  const safe = lines.flatMap(visibleLines);
  const shown = tone === 'done' ? safe : safe.flatMap((line) => wrap(line, width - 2));
  return atMost(shown, MOST_MESSAGE_LINES).map((line, at) => paint(truncate(`${at > 0 ? ' ' : sign} ${line}`, width)));
}

function questionLines({ question, action, isLight }: Question, display: Display): string[] {
  const { colours, width } = display;
  const key = keyName(action);
  const hints = { [isLight || key === 'Enter' ? key : `${key} or Enter`]: 'confirm', Esc: 'cancel' };
  return [
    ...atMost(wrap(visible(question), width), 3).map((line) => colours.bold(colours.yellow(truncate(line, width)))),
    hintLine(hints, {}, display),
  ];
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
    const { label, hints } = entryWords(entry, state);
    const { line, column } = fieldLine(label, entry.field, display);
    return { lines: [...said, line, hintLine({ ...hints, Esc: 'cancel' }, {}, display)], column };
  }
  if (state.picking) return { lines: [...(message ? said : ['']), hintLine(PICKER_HINTS, { Esc: 'cancel' }, display)] };
  const always: Hints = state.overlay ? {} : { '?': 'help', q: 'quit' };
  return { lines: [...(message ? said : ['']), hintLine(hintsOf(state), always, display)] };
}
