import { dialogTitle, wasTaken } from '../../domain/dialogs/content';
import type { DialogView } from '../../domain/dialogs/view';
import { verbatimLines, visible } from '../../domain/text/visible';
import { sentence } from '../../domain/text/words';
import {
  cautionsOf,
  contextOf,
  dialogStateWords,
  fieldWords,
  maskWords,
  mayReveal,
  questionWords,
  shortDialogId,
  suggestionWords,
} from '../../domain/words/dialogs';
import { ageOf } from '../../domain/words/needs';
import { type Display, flowed, paragraph, prose, sections, titled } from './layout';
import { paintedDiff } from './need-lines';

/** Not wrapped at words: every character and line break of a command counts. */
export function verbatim(text: string, indent = '  '): string[] {
  return verbatimLines(text).map((line) => indent + line);
}

/** An option's preview, behind a vertical bar, so that none of its lines can pass for another option. */
export function previewLines(preview: string | undefined, { colours }: Display): string[] {
  return preview ? verbatim(preview, `    ${colours.dim('│')} `) : [];
}

function questionLines({ questions = [] }: DialogView, display: Display): string[][] {
  return questions.map((question, at) => [
    ...paragraph(`${at + 1}. ${questionWords(question)}`, display, 'bold'),
    ...paragraph(fieldWords(question), display, undefined, '  '),
    ...question.options.flatMap(({ label, description, preview }) => [
      ...prose(label, display.width, '  ').map(display.colours.cyan),
      ...paragraph(description, display, 'dim', '    '),
      ...previewLines(preview, display),
    ]),
  ]);
}

export function stateLines(dialog: DialogView, display: Display): string[] {
  const isTaken = dialog.outcome?.answer && wasTaken(dialog.outcome) && !dialog.overtaken;
  const words = dialogStateWords(dialog);
  const said = display.reader ? words.replace('after `needs away on`', 'once you say with @ that you are away') : words;
  return paragraph(said, display, isTaken ? 'green' : 'yellow');
}

export function grantLines(dialog: DialogView, display: Display): string[] {
  return sections(
    titled('A rule for it would', paragraph(suggestionWords(dialog), display, undefined, '  '), display),
    titled('Allowing it always would', paragraph(dialog.always, display, undefined, '  '), display),
  );
}

/** All that a dialog asks, apart from a form's questions and its grants, with nothing cut. `howToReveal` says how to see past masks. */
export function askedParts(dialog: DialogView, display: Display, howToReveal: string): string[][] {
  const { start, url, command = start ?? url, files = [], plan, details = [], destructive } = dialog;
  const masks = maskWords(dialog);
  return [
    paragraph(destructive && sentence(`Destructive: ${destructive}`), display, 'red'),
    paragraph(cautionsOf(dialog), display, 'yellow'),
    command === undefined ? [] : verbatim(command),
    ...files.map(({ path, diff }) => [display.colours.bold(visible(path)), ...paintedDiff(diff, display.colours)]),
    paragraph(plan, display),
    details.flatMap(({ name, value }) =>
      value.includes('\n') ? [`${visible(name)}:`, ...verbatim(value)] : [visible(`${name}: ${value}`)],
    ),
    paragraph(mayReveal(dialog) ? `${masks} ${howToReveal}` : masks, display, 'yellow'),
  ];
}

export function contextParts(dialog: DialogView, display: Display): string[][] {
  return contextOf(dialog).map(({ label, text }) => {
    const [first = '', ...rest] = prose(`${label}: ${text}`, display.width);
    return [first.replace(`${label}:`, display.colours.bold), ...rest];
  });
}

export function dialogLines(dialog: DialogView, display: Display): string[] {
  const { colours, width, now } = display;
  const { id, since, host, cwd } = dialog;
  const origin = [id, `${ageOf(since, now)} ago`, visible(host), visible(cwd)];
  const howToReveal = dialog.revealed ? '' : `To see it all, on ${host}: needs show ${shortDialogId(id)} --reveal`;
  return sections(
    [colours.bold(visible(dialogTitle(dialog))), ...flowed(origin.map(colours.dim), colours.dim(' · '), width)],
    ...contextParts(dialog, display),
    paragraph(dialog.message, display),
    ...questionLines(dialog, display),
    ...askedParts(dialog, display, howToReveal),
    grantLines(dialog, display),
    stateLines(dialog, display),
  );
}
