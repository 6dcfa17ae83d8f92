import type { DialogView } from '../../domain/dialogs/view';
import { sentence } from '../../domain/text/words';
import { dialogStateWords, dialogTitle, TOO_LARGE } from '../words/dialogs';
import { ageOf } from '../words/needs';
import type { Display } from './colours';
import { paintedDiff } from './diff-lines';
import { flowed, prose, sections } from './layout';
import { visible, visibleLines } from './text';

/** Not wrapped at words: every character and line break of a command counts. */
function verbatim(text: string): string[] {
  return visibleLines(text).map((line) => `  ${line}`);
}

function questionLines({ questions = [] }: DialogView, { colours, width }: Display): string[][] {
  return questions.map(({ question, multiSelect, options }, at) => [
    ...prose(`${at + 1}. ${question}${multiSelect ? ' (one or more)' : ''}`, width).map(colours.bold),
    ...options.flatMap(({ label, description }) => [
      ...prose(label, width, '  ').map(colours.cyan),
      ...(description ? prose(description, width, '    ').map(colours.dim) : []),
    ]),
  ]);
}

export function stateLines(dialog: DialogView, { colours, width }: Display): string[] {
  const words = dialogStateWords(dialog);
  const isTaken = dialog.outcome?.answer && dialog.outcome.by === 'inbox';
  return words ? prose(words, width).map(isTaken ? colours.green : colours.yellow) : [];
}

/** All that a dialog asks, apart from a form's questions, with nothing cut. */
export function askedParts(dialog: DialogView, { colours, width }: Display): string[][] {
  const { command, files = [], plan, details = [], always = [], destructive } = dialog;
  return [
    destructive ? prose(sentence(`Destructive: ${destructive}`), width).map(colours.red) : [],
    dialog.tooLarge ? prose(TOO_LARGE, width).map(colours.yellow) : [],
    command === undefined ? [] : verbatim(command),
    ...files.map(({ path, diff }) => [colours.bold(visible(path)), ...paintedDiff(diff, colours)]),
    plan ? prose(plan, width) : [],
    details.flatMap(({ name, value }) =>
      value.includes('\n') ? [`${visible(name)}:`, ...verbatim(value)] : [visible(`${name}: ${value}`)],
    ),
    dialog.masked ? [colours.yellow('A secret in it is shown as [masked].')] : [],
    always.length > 0
      ? [colours.bold('Allowing it always would'), ...always.flatMap((grant) => prose(grant, width, '  '))]
      : [],
  ];
}

export function dialogLines(dialog: DialogView, display: Display): string[] {
  const { colours, width, now } = display;
  const { id, since, host, cwd } = dialog;
  const origin = [id, `${ageOf(since, now)} ago`, visible(host), visible(cwd)];
  return sections(
    [colours.bold(visible(dialogTitle(dialog))), ...flowed(origin.map(colours.dim), colours.dim(' · '), width)],
    ...questionLines(dialog, display),
    ...askedParts(dialog, display),
    stateLines(dialog, display),
  );
}
