import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Question } from '../../../../../schemas/dialog';
import type { DialogView } from '../../../../domain/dialogs/view';
import {
  BLANK,
  type Filled,
  firstFilled,
  isOptional,
  OPTION_KEYS,
  pickFrom,
  toggledLabels,
} from '../../../../domain/inbox/actions/dialogs';
import { withDestinations } from '../../../../domain/text/visible';
import { fieldWords, questionWords } from '../../../../domain/words/dialogs';
import { Button, bound, plain } from '../kit/controls';
import { jsonDraft, type Kept } from '../kit/memory';
import { Verbatim } from '../kit/text';

const NO_ANSWERS: Filled[] = [];

function formOf({ id }: DialogView): Kept<Filled[]> {
  return jsonDraft(`form.${id}`, NO_ANSWERS);
}

export function forgetForm(dialog: DialogView): void {
  formOf(dialog).set(NO_ANSWERS);
}

function filledIn(dialog: DialogView): Filled[] {
  const filled = formOf(dialog).get();
  return dialog.questions?.map((question, at) => filled[at] ?? firstFilled(question)) ?? [];
}

/** What is filled in, as an answer takes it. */
export function picksOf(dialog: DialogView): (string[] | string)[] {
  const filled = filledIn(dialog);
  return dialog.questions?.map((question, at) => pickFrom(question, filled[at] ?? BLANK)) ?? [];
}

type Props = { dialog: DialogView; isLocked: boolean };

/** `shown` is the same dialog, with its exact text where that is revealed. */
export function Questions({ dialog, shown, isLocked }: Props & { shown: DialogView }): JSX.Element {
  const { questions = [] } = dialog;
  const filled = filledIn(dialog);
  // The digits and `t` belong to one question at a time.
  const [present, setPresent] = useState(0);
  const draw = (question: Question, place: number): JSX.Element => {
    const { multiSelect, options } = question;
    const inWords = shown.questions?.[place] ?? question;
    const { labels, typed } = filled[place] ?? BLANK;
    const fill = (next: Filled): void => formOf(dialog).set(filled.with(place, next));
    const choose = (label: string): void => {
      fill({ labels: multiSelect ? toggledLabels(question, labels, label) : [label], typed });
      if (!multiSelect) setPresent(Math.min(place + 1, questions.length - 1));
    };
    return (
      <fieldset key={place} disabled={isLocked} onFocusIn={() => setPresent(place)}>
        <legend>{plain(withDestinations(questionWords(inWords)))}</legend>
        {fieldWords(inWords).map((words) => (
          <small key={words}>{plain(withDestinations(words))}</small>
        ))}
        {inWords.options.map(({ label: words, description, preview }, at) => {
          const label = options[at]?.label ?? words;
          return [
            <label key={at} class="pick">
              <input
                type={multiSelect ? 'checkbox' : 'radio'}
                name={`question-${place}`}
                checked={labels.includes(label)}
                aria-keyshortcuts={place === present ? OPTION_KEYS[at] : undefined}
                onChange={() => choose(label)}
              />
              <span>
                {plain(words)}
                {description && <small>{plain(withDestinations(description))}</small>}
              </span>
            </label>,
            preview && <Verbatim key={`preview ${at}`} text={preview} />,
          ];
        })}
        {!question.onlyOptions && (
          <input
            class={labels.length > 0 && !multiSelect ? 'unused' : ''}
            aria-label={question.field ? plain(inWords.question) : 'Your own answer'}
            placeholder={question.field ? undefined : multiSelect ? 'Something else, too' : 'Or your own answer'}
            aria-keyshortcuts={place === present ? 't' : undefined}
            {...bound(typed, (text) => fill({ labels: multiSelect ? labels : [], typed: text }))}
          />
        )}
        {isOptional(question) && labels.length > 0 && <Button label="Leave it out" act={() => fill(BLANK)} />}
      </fieldset>
    );
  };
  return <>{questions.map(draw)}</>;
}
