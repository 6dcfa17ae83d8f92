import type { JSX, RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { dialogTitle } from '../../../../domain/dialogs/content';
import type { DialogView } from '../../../../domain/dialogs/view';
import type { Action } from '../../../../domain/inbox/action';
import { isFillable, isMode } from '../../../../domain/inbox/actions/dialogs';
import { dialogPath } from '../../../../domain/notices/paths';
import type { Status } from '../../../../domain/sessions/roll-up';
import { HOUR } from '../../../../domain/time';
import { dialogStateWords } from '../../../../domain/words/dialogs';
import { ActionButtons, useRunner } from '../kit/actions';
import { ConfirmButton, ErrorNotice, plain } from '../kit/controls';
import { sayDone } from '../kit/done-bar';
import { callApi } from '../server';
import type { Form } from './form';

const SLACK_PX = 2;
const LEAD_PX = 80;

export interface Seen {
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

let report: (dialog: DialogView) => void = () => undefined;

/** Only the tool's result shows that the pane was first, and that can take long. So it looks ever less often. */
export function followAnswer(id: string, afterMs = 1000): void {
  setTimeout(async () => {
    const dialog = await callApi<DialogView>(`dialogs/${id}`).catch(() => undefined);
    if (dialog?.outcome?.by === 'pane') report(dialog);
    else if (afterMs < HOUR) followAnswer(id, afterMs * 1.5);
  }, afterMs);
}

/** The answers from this page that had no effect. Each stays, in every view, until it is closed. */
export function LostAnswers(): JSX.Element {
  const [lost, setLost] = useState<DialogView[]>([]);
  useEffect(() => {
    report = (dialog) => {
      setLost((before) => [...before, dialog]);
      // The bar may still say that it was answered, and the top of the page may be out of sight.
      sayDone({ text: dialogStateWords(dialog) });
    };
  }, []);
  return (
    <>
      {lost.map((dialog) => (
        <div key={dialog.id} class="notice danger with-button" role="alert">
          <a href={dialogPath(dialog.id)}>
            <strong>{plain(`${dialogTitle(dialog)} (${dialog.host})`)}</strong> {plain(dialogStateWords(dialog))}
          </a>
          <button type="button" onClick={() => setLost(lost.filter((each) => each !== dialog))}>
            Close
          </button>
        </div>
      ))}
    </>
  );
}

interface Props {
  dialog: DialogView;
  /** Those of the dialog itself, made with `note` and the form's picks. */
  actions: Action[];
  status: Status;
  note: string;
  setNote(note: string): void;
  form: Form;
  seen: Seen;
  canWrite: boolean;
}

/** The note and the buttons. It stays when the dialog closes, so that a refusal and an unsent note stay in sight. */
export function Answer({ dialog, actions, status, note, setNote, form, seen, canWrite }: Props): JSX.Element {
  const runner = useRunner(status);
  const answer = async (action: Action): Promise<void> => {
    if (!(await runner.act(action))) return;
    form.clear();
    followAnswer(dialog.id);
  };
  // A form's Send is drawn while it waits for the last answer.
  const choices = actions.filter(({ role, whyNot }) => role === 'answer' && (!whyNot || isFillable(dialog)));
  const isUnread = !seen.isAllSeen && choices.some(({ mustBeSeen }) => mustBeSeen);
  const missing = choices.find(({ whyNot }) => whyNot)?.whyNot;
  const button = (action: Action): JSX.Element => (
    <ConfirmButton
      key={action.name}
      label={plain(action.label)}
      warning={action.confirmation && plain(action.confirmation.brief)}
      tone={action.name === 'allow' ? 'primary' : ''}
      shortcut={action.keys[0]}
      disabled={runner.isBusy || !canWrite || action.whyNot !== undefined || (action.mustBeSeen && isUnread)}
      act={() => answer(action)}
    />
  );
  const modes = choices.filter(isMode);
  return (
    <section class="answer" aria-label="Your answer">
      {(dialog.answerable || note !== '') && (
        <textarea
          rows={2}
          aria-label="A note for the agent"
          aria-keyshortcuts="m"
          placeholder="A note for the agent (optional)"
          readOnly={runner.isBusy}
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
      )}
      <div class="choices">{choices.filter((choice) => !modes.includes(choice)).map(button)}</div>
      <ErrorNotice failure={runner.failureOf('answer')} />
      {missing && <small>{missing}</small>}
      {isUnread && (
        <div class="notice with-button">
          <span>Some of it has not been on your screen, so it cannot be allowed yet.</span>
          <button type="button" onClick={seen.showRest}>
            Show it
          </button>
        </div>
      )}
      {modes.length > 0 && (
        <details>
          <summary>Approve in a permission mode</summary>
          <div class="choices">{modes.map(button)}</div>
        </details>
      )}
      <ActionButtons actions={actions} runner={runner} isLocked={!canWrite} />
    </section>
  );
}
