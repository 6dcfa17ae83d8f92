import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Question } from '../../../../../schemas/dialog';
import { OPTION_KEYS, toggledLabels } from '../../../../domain/inbox/actions/dialogs';
import { withDestinations } from '../../../../domain/text/visible';
import { questionWords } from '../../../../domain/words/dialogs';
import { plain } from '../kit/controls';
import { useDraft } from '../kit/memory';
import { Verbatim } from '../kit/text';

/** What is filled in for one question. Typed text is kept while labels are chosen, and counts where none is. */
interface Filled {
  labels: string[];
  typed: string;
}

export interface Form {
  filled: Filled[];
  /** As an answer takes them. */
  picks: (string[] | string)[];
  fill(at: number, change: Partial<Filled>): void;
  clear(): void;
}

export function useForm(dialogId: string, questions: readonly Question[]): Form {
  const [draft, setDraft] = useDraft(`form.${dialogId}`);
  const kept: Filled[] = JSON.parse(draft || '[]');
  const filled = questions.map((_, at) => kept[at] ?? { labels: [], typed: '' });
  return {
    filled,
    picks: filled.map(({ labels, typed }) => (labels.length > 0 ? labels : typed.trim())),
    fill: (at, change) =>
      setDraft(JSON.stringify(filled.map((each, place) => (place === at ? { ...each, ...change } : each)))),
    clear: () => setDraft(''),
  };
}

interface FieldProps {
  question: Question;
  /** The same question, with its exact text where that is revealed. */
  shown: Question;
  name: string;
  filled: Filled;
  /** The digits and `t` belong to one question at a time. */
  hasKeys: boolean;
  fill(change: Partial<Filled>): void;
}

function Options({ question, shown, name, filled, hasKeys, fill }: FieldProps): JSX.Element {
  const { multiSelect, options } = question;
  return (
    <>
      {shown.options.map(({ label: words, description, preview }, at) => {
        const label = options[at]?.label ?? words;
        return [
          <label key={at} class="pick">
            <input
              type={multiSelect ? 'checkbox' : 'radio'}
              name={name}
              checked={filled.labels.includes(label)}
              aria-keyshortcuts={hasKeys ? OPTION_KEYS[at] : undefined}
              onChange={() => fill({ labels: multiSelect ? toggledLabels(question, filled.labels, label) : [label] })}
            />
            <span>
              {plain(words)}
              {description && <small>{plain(withDestinations(description))}</small>}
            </span>
          </label>,
          preview && <Verbatim key={`preview ${at}`} text={preview} />,
        ];
      })}
      <input
        class={filled.labels.length > 0 ? 'unused' : ''}
        aria-label="Your own answer"
        placeholder="Or your own answer"
        aria-keyshortcuts={hasKeys ? 't' : undefined}
        value={filled.typed}
        onInput={(event) => fill({ typed: event.currentTarget.value, labels: [] })}
      />
    </>
  );
}

interface Props {
  questions: readonly Question[];
  shown: readonly Question[] | undefined;
  form: Form;
  isLocked: boolean;
}

export function Questions({ questions, shown, form, isLocked }: Props): JSX.Element {
  const [present, setPresent] = useState(0);
  return (
    <>
      {questions.map((question, at) => (
        <fieldset key={at} disabled={isLocked} onFocusIn={() => setPresent(at)}>
          <legend>{plain(withDestinations(questionWords(shown?.[at] ?? question)))}</legend>
          <Options
            question={question}
            shown={shown?.[at] ?? question}
            name={`question-${at}`}
            filled={form.filled[at] as Filled}
            hasKeys={at === present}
            fill={(change) => {
              form.fill(at, change);
              if (change.labels?.length && !question.multiSelect) setPresent(Math.min(at + 1, questions.length - 1));
            }}
          />
        </fieldset>
      ))}
    </>
  );
}
