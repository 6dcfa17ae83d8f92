import type { JSX } from 'preact';
import type { DialogView } from '../../../../domain/dialogs/view';
import type { Action } from '../../../../domain/inbox/action';
import { isFillable, isMode } from '../../../../domain/inbox/actions/dialogs';
import type { InboxItem } from '../../../../domain/inbox/item';
import { ActionButtons, useRunner } from '../kit/actions';
import { Button, bound, ErrorNotice } from '../kit/controls';
import { noteOf } from '../kit/memory';
import { type Seen, UnseenNotice } from '../kit/seen';
import { forgetForm } from './form';

interface Props {
  dialog: DialogView;
  item: InboxItem;
  seen: Record<NonNullable<Action['mustBeSeen']>, Seen>;
  isLocked: boolean;
}

/** The note and the buttons. It stays when the dialog closes, so that a refusal and an unsent note stay in sight. */
export function Answer({ dialog, item, seen, isLocked }: Props): JSX.Element {
  const runner = useRunner();
  const note = noteOf(item.ref);
  const actions = item.actions.filter(({ about }) => about === item.ref);
  const answer = async (action: Action): Promise<void> => {
    if (await runner.act(action)) forgetForm(dialog);
  };
  // A form's Send is drawn while it waits for the last answer.
  const choices = actions.filter(({ role, whyNot }) => role === 'answer' && (!whyNot || isFillable(dialog)));
  const unseenFor = ({ mustBeSeen }: Action): Seen | undefined =>
    mustBeSeen && [seen.body, seen[mustBeSeen]].find(({ isAllSeen }) => !isAllSeen);
  const unseen = choices.map(unseenFor).find(Boolean);
  const missing = choices.find(({ whyNot }) => whyNot)?.whyNot;
  const button = (action: Action): JSX.Element => (
    <Button
      key={action.name}
      label={action.label}
      warning={action.confirmation?.brief}
      meaning={action.input}
      tone={action.name === 'allow' ? 'primary' : ''}
      shortcut={action.keys[0]}
      disabled={runner.isBusy || isLocked || action.whyNot !== undefined || unseenFor(action) !== undefined}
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
      {unseen && <UnseenNotice seen={unseen} />}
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
