import type { Question } from '../../../schemas/dialog';
import type { DialogView } from '../../domain/dialogs/view';
import type { SessionRow } from '../../domain/sessions/rows';
import type { Display } from '../terminal/colours';
import { askedParts, previewLines, stateLines } from '../terminal/dialog-lines';
import { flowed, folded, prose, sections } from '../terminal/layout';
import { whereOf } from '../terminal/session-table';
import { visible } from '../terminal/text';
import { dialogChoicesOf, OPTION_KEYS } from '../words/dialog-choices';
import { questionWords } from '../words/dialogs';
import { ageOf, withBranch } from '../words/needs';
import { type Draft, isPicked, labelsAt } from './form';
import { frameCache } from './frame-cache';
import { draftOf } from './press-dialog';
import type { State } from './state';

const cached = frameCache<string[]>();

function askedLines(dialog: DialogView, display: Display): string[] {
  // A dialog's id is a hash of its content.
  return cached([dialog.id, dialog.revealed, dialog.status, display.width], () =>
    sections(...askedParts(dialog, display, dialog.revealed ? 'v masks it again.' : 'v reveals it.')).flatMap((line) =>
      folded(line, display),
    ),
  );
}

/** A draft holds the labels of `stored`. `shown` is the same question, with its exact text where that is revealed. */
function questionLines(stored: Question, shown: Question, at: number, draft: Draft, display: Display): string[] {
  const { question, options } = shown;
  const { colours, width } = display;
  const pick = draft.picks[at];
  if (at < draft.at && isPicked(draft, at))
    return prose(`✓ ${question} ${[pick].flat().join(', ')}`, width).map(colours.green);
  const isPresent = at === draft.at;
  const optionLines = options.flatMap(({ label, description, preview }, place) => {
    const key = isPresent && OPTION_KEYS[place] ? `[${OPTION_KEYS[place]}]` : ' - ';
    const isChosen = labelsAt(draft, at).includes(stored.options[place]?.label ?? label);
    const lines = prose(`${isChosen ? '✓ ' : ''}${label}${description && `: ${description}`}`, width - 4);
    return [
      ...lines.map((line, row) => `${row > 0 ? '   ' : colours.cyan(key)} ${isChosen ? colours.green(line) : line}`),
      ...previewLines(preview, display).flatMap((line) => folded(line, display)),
    ];
  });
  const typed = typeof pick === 'string' ? `✓ ${pick}` : 'Type your own answer';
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
function formParts({ questions = [] }: DialogView, shown: DialogView, draft: Draft, display: Display): string[][] {
  const parts = questions.map((each, at) => questionLines(each, shown.questions?.[at] ?? each, at, draft, display));
  const done = Math.max(0, draft.at);
  return [parts.slice(0, done).flat(), ...parts.slice(done)];
}

function choiceLines(dialog: DialogView, { colours, width }: Display): string[] {
  const choices = dialogChoicesOf(dialog).map(({ press, label }) => `${colours.cyan(`[${press}]`)} ${visible(label)}`);
  return dialog.type === 'form' ? [] : flowed(choices, '  ', width);
}

/** All of a dialog, with every long line wrapped. Its length does not depend on the pane's height. */
export function dialogDetail(state: State, dialog: DialogView, session: SessionRow, display: Display): string[] {
  const { colours, width, now } = display;
  const facts = [
    dialog.type,
    `${visible(session.agent)} in ${whereOf(session)}`,
    `${ageOf(dialog.since, now)} ago`,
    ...(session.branch ? [withBranch(session.project, session.branch)] : []),
  ];
  const shown = state.exact?.id === dialog.id ? state.exact : dialog;
  const note = state.notes[dialog.id];
  const jump = session.loc ? 'Press o to go to its pane.' : 'We know of no tmux pane for it.';
  const draft = dialog.answerable ? draftOf(state, dialog) : { at: -1, picks: [] };
  const head = [
    ...flowed(facts.map(colours.dim), colours.dim(' · '), width),
    colours.dim(visible(`Folder: ${dialog.cwd}`)),
    ...choiceLines(dialog, display),
    ...stateLines(dialog, display),
    ...(dialog.status === 'open' && !dialog.answerable ? prose(jump, width).map(colours.cyan) : []),
    ...(note ? prose(`Your note: ${note}`, width).map(colours.cyan) : []),
  ];
  return sections(
    head.flatMap((line) => folded(line, display)),
    ...formParts(dialog, shown, draft, display),
    askedLines(shown, display),
  );
}
