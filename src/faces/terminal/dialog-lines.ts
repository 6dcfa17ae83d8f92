import { dialogTitle } from '../../domain/dialogs/content';
import type { DialogView } from '../../domain/dialogs/view';
import { verbatimLines, visible } from '../../domain/text/visible';
import { sentence } from '../../domain/text/words';
import {
  cautionsOf,
  dialogStateWords,
  maskWords,
  mayReveal,
  questionWords,
  shortDialogId,
} from '../../domain/words/dialogs';
import { ageOf } from '../../domain/words/needs';
import { paintedDiff } from './diff-lines';
import { type Display, flowed, prose, sections } from './layout';

/** Not wrapped at words: every character and line break of a command counts. */
export function verbatim(text: string, indent = '  '): string[] {
  return verbatimLines(text).map((line) => indent + line);
}

/** An option's preview, behind a vertical bar, so that none of its lines can pass for another option. */
export function previewLines(preview: string | undefined, { colours }: Display): string[] {
  return preview ? verbatim(preview, `    ${colours.dim('│')} `) : [];
}

function questionLines({ questions = [] }: DialogView, display: Display): string[][] {
  const { colours, width } = display;
  return questions.map((question, at) => [
    ...prose(`${at + 1}. ${questionWords(question)}`, width).map(colours.bold),
    ...question.options.flatMap(({ label, description, preview }) => [
      ...prose(label, width, '  ').map(colours.cyan),
      ...(description ? prose(description, width, '    ').map(colours.dim) : []),
      ...previewLines(preview, display),
    ]),
  ]);
}

export function stateLines(dialog: DialogView, { colours, width }: Display): string[] {
  const words = dialogStateWords(dialog);
  const isTaken = dialog.outcome?.answer && dialog.outcome.by === 'inbox';
  return words ? prose(words, width).map(isTaken ? colours.green : colours.yellow) : [];
}

/** All that a dialog asks, apart from a form's questions, with nothing cut. `howToReveal` says how to see past masks. */
export function askedParts(dialog: DialogView, { colours, width }: Display, howToReveal: string): string[][] {
  const { command, start, files = [], plan, details = [], always = [], destructive } = dialog;
  const masks = maskWords(dialog);
  return [
    destructive ? prose(sentence(`Destructive: ${destructive}`), width).map(colours.red) : [],
    cautionsOf(dialog).flatMap((caution) => prose(caution, width).map(colours.yellow)),
    (command ?? start) === undefined ? [] : verbatim(command ?? start ?? ''),
    ...files.map(({ path, diff }) => [colours.bold(visible(path)), ...paintedDiff(diff, colours)]),
    plan ? prose(plan, width) : [],
    details.flatMap(({ name, value }) =>
      value.includes('\n') ? [`${visible(name)}:`, ...verbatim(value)] : [visible(`${name}: ${value}`)],
    ),
    masks ? prose(mayReveal(dialog) ? `${masks} ${howToReveal}` : masks, width).map(colours.yellow) : [],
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
    ...askedParts(
      dialog,
      display,
      dialog.revealed ? '' : `To see it all, on ${host}: needs show ${shortDialogId(id)} --reveal`,
    ),
    stateLines(dialog, display),
  );
}
