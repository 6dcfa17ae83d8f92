import type { Question } from '../../../schemas/dialog';
import type { DialogView } from '../../domain/dialogs/view';
import type { Action } from '../../domain/inbox/action';
import { OPTION_KEYS } from '../../domain/inbox/actions/dialogs';
import { questionWords } from '../../domain/words/dialogs';
import { askedParts, previewLines, stateLines } from '../terminal/dialog-lines';
import { type Display, flowed, folded, prose, sections } from '../terminal/layout';
import { visible } from '../terminal/text';
import { formOf, isPicked, labelsAt } from './form';
import { frameCache } from './screen';
import type { Form, State } from './state';

const cached = frameCache<string[]>();

function askedLines(dialog: DialogView, display: Display): string[] {
  // A dialog's id is a hash of its content.
  return cached([dialog.id, dialog.revealed, dialog.status, display.width], () =>
    sections(...askedParts(dialog, display, dialog.revealed ? 'v masks it again.' : 'v reveals it.')).flatMap((line) =>
      folded(line, display),
    ),
  );
}

/** A form has the labels of `stored`. `shown` is the same question, with its exact text where that is revealed. */
function questionLines(stored: Question, shown: Question, at: number, form: Form, display: Display): string[] {
  const { question, options } = shown;
  const { colours, width } = display;
  const pick = form.picks[at];
  if (at < form.at && isPicked(form, at))
    return prose(`✓ ${question} ${[pick].flat().join(', ')}`, width).map(colours.green);
  const isPresent = at === form.at;
  const optionLines = options.flatMap(({ label, description, preview }, place) => {
    const key = isPresent && OPTION_KEYS[place] ? `[${OPTION_KEYS[place]}]` : ' - ';
    const isChosen = labelsAt(form, at).includes(stored.options[place]?.label ?? label);
    const lines = prose(`${isChosen ? '✓ ' : ''}${label}${description && `: ${description}`}`, width - 4);
    return [
      ...lines.map((line, row) => `${row > 0 ? '   ' : colours.cyan(key)} ${isChosen ? colours.green(line) : line}`),
      ...previewLines(preview, display).flatMap((line) => folded(line, display)),
    ];
  });
  const typed = pick && typeof pick === 'string' ? `✓ ${pick}` : 'Type your own answer';
  const lines = [
    ...prose(questionWords(shown), width).map(colours.bold),
    ...optionLines,
    ...(isPresent
      ? prose(typed, width - 4).map((line, row) => `${row > 0 ? '   ' : colours.cyan('[t]')} ${line}`)
      : []),
  ];
  return isPresent ? lines : lines.map(colours.dim);
}

/** Answered questions shrink to a line, which keeps the present one in view. */
function formParts({ questions = [] }: DialogView, shown: DialogView, form: Form, display: Display): string[][] {
  const parts = questions.map((each, at) => questionLines(each, shown.questions?.[at] ?? each, at, form, display));
  const done = Math.max(0, form.at);
  return [parts.slice(0, done).flat(), ...parts.slice(done)];
}

function choiceLines(actions: Action[], { colours, width }: Display): string[] {
  const offered = actions.filter(({ role, whyNot }) => role === 'answer' && !whyNot);
  const choices = offered.map(({ keys, hint }) => `${colours.cyan(`[${keys[0]}]`)} ${visible(hint)}`);
  return flowed(choices, '  ', width);
}

/** All of a dialog, with every long line wrapped. Its length does not depend on the pane's height. */
export function dialogDetail(
  state: State,
  dialog: DialogView,
  item: { head: string[]; note: string[]; actions: Action[] },
  display: Display,
): string[] {
  const { colours, width } = display;
  const shown = state.exact?.id === dialog.id ? state.exact : dialog;
  const jump = state.selected.session?.loc ? 'Press o to go to its pane.' : 'We know of no tmux pane for it.';
  const form = dialog.answerable ? formOf(state, dialog) : { at: -1, picks: [] };
  const head = [
    ...item.head,
    colours.dim(visible(`Folder: ${dialog.cwd}`)),
    ...(dialog.type === 'form' ? [] : choiceLines(item.actions, display)),
    ...stateLines(dialog, display),
    ...(dialog.status === 'open' && !dialog.answerable ? prose(jump, width).map(colours.cyan) : []),
    ...item.note,
  ];
  return sections(
    head.flatMap((line) => folded(line, display)),
    ...formParts(dialog, shown, form, display),
    askedLines(shown, display),
  );
}
