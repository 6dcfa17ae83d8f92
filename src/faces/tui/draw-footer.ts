import { isPlanMissing } from '../../domain/dialogs/content';
import { needsConfirmation } from '../../domain/rulings/offers';
import { inOneLine } from '../../domain/text/visible';
import { sentence } from '../../domain/text/words';
import { clustersOf } from '../terminal/clusters';
import type { Display } from '../terminal/colours';
import { flowed } from '../terminal/layout';
import { whereOf } from '../terminal/session-table';
import { truncate, visible, visibleLines, widthOf, wrap } from '../terminal/text';
import { ENTRY_HINTS, type Hints, hintsOf, PICKER_HINTS } from './hints';
import { type Entry, type Message, MOST_MESSAGE_LINES, type PressedAnswer, type Question, type State } from './state';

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

/** What an answer would do beyond allowing a harmless thing once. Grants too long for here are in the detail. */
function stakeOf({ dialog, input }: PressedAnswer, width: number): string {
  const grants = (dialog.always ?? []).join('; ');
  const what = input.always
    ? `Allow it always? ${grants.length <= width ? sentence(grants) : 'That grants all that is listed above.'}`
    : dialog.type === 'plan'
      ? `Approve it${input.mode ? `, and go on in the permission mode ${input.mode}` : ''}?`
      : 'Allow it?';
  if (isPlanMissing(dialog)) return `Its text is missing. ${what}`;
  return dialog.destructive ? `This is destructive. ${what}` : what;
}

function questionLines(question: Question, display: Display): string[] {
  const { colours, width } = display;
  const ask = (text: string, hints: Hints): string[] => [
    ...atMost(wrap(visible(text), width), 3).map((line) => colours.bold(colours.yellow(truncate(line, width)))),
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
