import type { JSX } from 'preact';
import type { Answered } from '../../../../app/dialogs/answer';
import type { AnswerInput } from '../../../../domain/dialogs/answer';
import { isPlanMissing } from '../../../../domain/dialogs/content';
import { allowNeedsConfirmation, type DialogView } from '../../../../domain/dialogs/view';
import type { Status } from '../../../../domain/sessions/roll-up';
import { type DialogChoice, dialogChoicesOf, mustBeSeenWhole } from '../../../words/dialog-choices';
import { answeredWords, sentWords } from '../../../words/dialogs';
import { sayDone } from '../kit/done-bar';
import { useDraft } from '../kit/use-draft';
import { ConfirmButton, ErrorNotice, plain, useWriter } from '../parts';
import type { Form } from './form';
import { wayOn } from './frame';
import { followAnswer } from './lost-answers';
import type { Seen } from './use-seen';

function labelOf({ label, input }: DialogChoice): string {
  return input.always ? 'Allow always' : plain(label.charAt(0).toUpperCase() + label.slice(1));
}

function warningOf(dialog: DialogView, choice: DialogChoice): string | undefined {
  const { input } = choice;
  if (input.decision === 'deny' || input.picks || !allowNeedsConfirmation(dialog, input)) return undefined;
  const why = dialog.destructive ? 'It is destructive.' : 'This can widen what it may do unasked.';
  return `${isPlanMissing(dialog) ? 'Its text is missing.' : why} ${labelOf(choice)}?`;
}

function doneWords(done: Answered): string {
  return answeredWords(done) + (done.status === 'sent' ? ` ${sentWords(done)}` : '');
}

interface Props {
  dialog: DialogView;
  status: Status;
  form: Form;
  seen: Seen;
  canWrite: boolean;
}

/** The note and the buttons. It stays when the dialog closes, so that a refusal and an unsent note stay in sight. */
export function Answer({ dialog, status, form, seen, canWrite }: Props): JSX.Element {
  const [note, setNote] = useDraft(`note.${dialog.id}`);
  const { write, isBusy, failure } = useWriter();
  const answer = async (input: AnswerInput): Promise<void> => {
    const goOn = wayOn(status);
    const done = await write<Answered>(`dialogs/${dialog.id}/answer`, { ...input, note });
    if (!done) return;
    setNote('');
    form.clear();
    followAnswer(done.id);
    sayDone({ text: doneWords(done) });
    goOn();
  };
  const takesPicks = dialog.type === 'form' && dialog.answerable && !dialog.tooLarge;
  const open = takesPicks ? form.picks.findIndex((pick) => pick.length === 0) : -1;
  const send = { press: 'y', label: 'send', input: { decision: 'allow', picks: form.picks } };
  const choices: DialogChoice[] = [...(takesPicks ? [send] : []), ...dialogChoicesOf(dialog)];
  const isUnread =
    mustBeSeenWhole(dialog) && !seen.isAllSeen && choices.some(({ input }) => input.decision === 'allow');
  const button = (choice: DialogChoice): JSX.Element => (
    <ConfirmButton
      key={choice.press}
      label={labelOf(choice)}
      warning={warningOf(dialog, choice)}
      tone={choice.press === 'y' ? 'primary' : ''}
      shortcut={choice.press}
      disabled={isBusy || !canWrite || (choice.input.decision === 'allow' && (isUnread || open >= 0))}
      act={() => answer(choice.input)}
    />
  );
  const modes = choices.filter(({ input }) => input.mode !== undefined);
  return (
    <section class="answer" aria-label="Your answer">
      {(dialog.answerable || note !== '') && (
        <textarea
          rows={2}
          aria-label="A note for the agent"
          aria-keyshortcuts="m"
          placeholder="A note for the agent (optional)"
          readOnly={isBusy}
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
      )}
      <div class="choices">{choices.filter((choice) => !modes.includes(choice)).map(button)}</div>
      <ErrorNotice failure={failure} />
      {open >= 0 && <small>Question {open + 1} has no answer yet.</small>}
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
    </section>
  );
}
