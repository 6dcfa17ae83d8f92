import type { JSX, RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Question } from '../../../../../schemas/dialog';
import type { DialogView } from '../../../../domain/dialogs/view';
import type { Action } from '../../../../domain/inbox/action';
import {
  firstPickOf,
  isFillable,
  isMode,
  isOptional,
  OPTION_KEYS,
  toggledLabels,
} from '../../../../domain/inbox/actions/dialogs';
import type { InboxItem } from '../../../../domain/inbox/item';
import { withDestinations } from '../../../../domain/text/visible';
import { fieldWords, questionWords } from '../../../../domain/words/dialogs';
import { ActionButtons, useRunner } from '../kit/actions';
import { Button, bound, ErrorNotice, Notice, plain } from '../kit/controls';
import { jsonDraft, type Kept, noteOf } from '../kit/memory';
import { Verbatim } from '../kit/text';
import { followAnswer } from '../notices';

const SLACK_PX = 2;
const LEAD_PX = 80;

interface Seen {
  ref: RefObject<HTMLDivElement>;
  isAllSeen: boolean;
  /** Scrolls to the first line that has not been on the screen. */
  showRest(): void;
}

/** Where the screen ends for the reader: the tabs and the bar may lie over its foot. */
function footOfScreen(): number {
  const covers = [...document.querySelectorAll('nav, .done-bar')].filter(
    (each) => getComputedStyle(each).position === 'fixed',
  );
  return Math.min(innerHeight, ...covers.map((each) => each.getBoundingClientRect().top));
}

/**
 * Whether all of an element has been on the screen, from its top down. A jump to its end leaves a gap, and does not
 * count. `isComplete` is false while the element has more to open.
 */
export function useSeen(isComplete: boolean): Seen {
  const ref = useRef<HTMLDivElement>(null);
  const seenPx = useRef(0);
  const [isAllSeen, setAllSeen] = useState(false);
  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    const look = (): void => {
      const { top, height } = element.getBoundingClientRect();
      if (-top <= seenPx.current + SLACK_PX)
        seenPx.current = Math.max(seenPx.current, Math.min(height, footOfScreen() - top));
      const isAll = isComplete && seenPx.current + SLACK_PX >= height;
      // Lines that were seen stay seen when a turn of the phone wraps them anew.
      if (isAll) seenPx.current = Number.POSITIVE_INFINITY;
      setAllSeen(isAll);
    };
    const sizes = new ResizeObserver(look);
    sizes.observe(element);
    addEventListener('scroll', look, { passive: true });
    addEventListener('resize', look);
    return () => {
      sizes.disconnect();
      removeEventListener('scroll', look);
      removeEventListener('resize', look);
    };
  }, [isComplete]);
  const showRest = (): void => scrollBy(0, (ref.current?.getBoundingClientRect().top ?? 0) + seenPx.current - LEAD_PX);
  return { ref, isAllSeen, showRest };
}

/** What is filled in for one question. Typed text is kept while labels are chosen, and counts where none is. */
interface Filled {
  labels: string[];
  typed: string;
}

const BLANK: Filled = { labels: [], typed: '' };
const NO_ANSWERS: Filled[] = [];

function formOf({ id }: DialogView): Kept<Filled[]> {
  return jsonDraft(`form.${id}`, NO_ANSWERS);
}

function filledIn(dialog: DialogView): Filled[] {
  const filled = formOf(dialog).get();
  const firstOf = (pick: string[] | string): Filled =>
    typeof pick === 'string' ? { labels: [], typed: pick } : { labels: pick, typed: '' };
  return dialog.questions?.map((question, at) => filled[at] ?? firstOf(firstPickOf(question))) ?? [];
}

/** What is filled in, as an answer takes it. */
export function picksOf(dialog: DialogView): (string[] | string)[] {
  return filledIn(dialog).map(({ labels, typed }) => (labels.length > 0 ? labels : typed.trim()));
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
            class={labels.length > 0 ? 'unused' : ''}
            aria-label={question.field ? plain(inWords.question) : 'Your own answer'}
            placeholder={question.field ? undefined : 'Or your own answer'}
            aria-keyshortcuts={place === present ? 't' : undefined}
            {...bound(typed, (text) => fill({ labels: [], typed: text }))}
          />
        )}
        {isOptional(question) && labels.length > 0 && <Button label="Leave it out" act={() => fill(BLANK)} />}
      </fieldset>
    );
  };
  return <>{questions.map(draw)}</>;
}

/** The note and the buttons. It stays when the dialog closes, so that a refusal and an unsent note stay in sight. */
export function Answer({ dialog, item, seen, isLocked }: Props & { item: InboxItem; seen: Seen }): JSX.Element {
  const runner = useRunner();
  const note = noteOf(item.ref);
  const actions = item.actions.filter(({ about }) => about === item.ref);
  const answer = async (action: Action): Promise<void> => {
    if (!(await runner.act(action))) return;
    formOf(dialog).set(NO_ANSWERS);
    followAnswer(dialog.id);
  };
  // A form's Send is drawn while it waits for the last answer.
  const choices = actions.filter(({ role, whyNot }) => role === 'answer' && (!whyNot || isFillable(dialog)));
  const isUnread = !seen.isAllSeen && choices.some(({ mustBeSeen }) => mustBeSeen);
  const missing = choices.find(({ whyNot }) => whyNot)?.whyNot;
  const button = (action: Action): JSX.Element => (
    <Button
      key={action.name}
      label={action.label}
      warning={action.confirmation?.brief}
      tone={action.name === 'allow' ? 'primary' : ''}
      shortcut={action.keys[0]}
      disabled={runner.isBusy || isLocked || action.whyNot !== undefined || (action.mustBeSeen && isUnread)}
      act={() => answer(action)}
    />
  );
  const modes = choices.filter(isMode);
  return (
    <section class="answer" aria-label="Your answer">
      {(dialog.answerable || note.get() !== '') && (
        <textarea
          rows={2}
          aria-label="A note for the agent"
          aria-keyshortcuts="m"
          placeholder="A note for the agent (optional)"
          readOnly={runner.isBusy}
          {...bound(note.get(), note.set)}
        />
      )}
      <div class="choices">{choices.filter((choice) => !isMode(choice)).map(button)}</div>
      <ErrorNotice failure={runner.failureOf('answer')} />
      {missing && <small>{missing}</small>}
      {isUnread && (
        <Notice text="Some of it has not been on your screen, so it cannot be allowed yet.">
          <Button label="Show it" act={seen.showRest} />
        </Notice>
      )}
      {modes.length > 0 && (
        <details>
          <summary>Approve in a permission mode</summary>
          <div class="choices">{modes.map(button)}</div>
        </details>
      )}
      <ActionButtons actions={actions} runner={runner} isLocked={isLocked} />
    </section>
  );
}
