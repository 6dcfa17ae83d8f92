import type { JSX } from 'preact';
import type { Option } from '../../../../../schemas/need';
import type { Action } from '../../../../domain/inbox/action';
import { optionActionName } from '../../../../domain/inbox/actions/needs';
import type { Fact } from '../../../../domain/inbox/item';
import { needRef } from '../../../../domain/inbox/subject';
import type { NeedView } from '../../../../domain/needs/view';
import { offeredOptions } from '../../../../domain/rulings/offers';
import { optionTags } from '../../../../domain/words/needs';
import type { ActionProps } from '../kit/actions';
import { Button, bound, ErrorNotice, plain, useConfirmation } from '../kit/controls';
import { Tags } from '../kit/item';
import { noteOf } from '../kit/memory';
import type { Part } from './evidence';

interface Props extends ActionProps {
  need: NeedView;
  part: Part;
  /** How much of the diff is not open yet. */
  linesLeft: number;
}

interface Choice {
  consequence: string;
  tone?: string;
  keys?: string[];
  tags?: Fact[];
  /** Why it cannot be chosen yet. */
  obstacle?: string;
}

type ChoiceProps = Choice & { action: Action; isLocked: boolean; choose(): unknown };

function ChoiceButton({
  action,
  isLocked,
  choose,
  consequence,
  tone = '',
  keys = [],
  tags = [],
  obstacle,
}: ChoiceProps): JSX.Element {
  const { label, confirmation, input } = action;
  const [isArmed, tap] = useConfirmation(confirmation?.brief, [isLocked, input], choose);
  return (
    <button
      type="button"
      class={`option ${isArmed ? 'danger' : tone}`}
      disabled={isLocked || obstacle !== undefined}
      aria-keyshortcuts={keys.join(' ') || undefined}
      data-key={keys[0]}
      onClick={tap}
    >
      <strong>{plain(label)}</strong>
      <span>{plain(consequence)}</span>
      <Tags facts={tags} />
      {obstacle && <b>{obstacle}</b>}
      {isArmed && <b aria-live="assertive">{confirmation?.brief} Tap again to confirm.</b>}
    </button>
  );
}

/** The note, the two things that words alone can do, and the options. */
export function Answers({ need, part, linesLeft, actions, runner, isLocked }: Props): JSX.Element {
  const note = noteOf(needRef(need));
  const named = (name: string): Action | undefined => actions.find((action) => action.name === name && !action.whyNot);
  const button = (action: Action, choice: Choice): JSX.Element => (
    <ChoiceButton
      key={action.name}
      action={action}
      isLocked={isLocked}
      choose={() => runner.act(action, { text: note.get() })}
      {...choice}
    />
  );

  const optionButton = ({ key, consequence }: Option): JSX.Element | null => {
    const action = actions.find(({ name }) => name === optionActionName(key));
    if (!action) return null;
    const applies = key === need.applyOn;
    const isStale = applies && need.evidenceState === 'stale';
    const isPart = applies && part.only !== undefined;
    const tags = optionTags(isStale || isPart ? { ...need, applyOn: '' } : need, key).map((text): Fact => ({ text }));
    if (isPart) tags.push({ text: `applies ${part.taken} of ${part.total} hunks` });
    if (isStale) tags.push({ text: 'its diff is stale', tone: 'danger' });
    if (note.get().trim()) tags.push({ text: 'with your note', tone: 'waiting' });
    return button(action, {
      consequence,
      tone: key === need.recommendation && !isStale && need.status === 'open' ? 'recommended' : '',
      // In the terminal y and n take and leave hunks, so that habit must rule nothing here.
      keys: part.only ? [] : action.keys,
      tags,
      obstacle:
        applies && linesLeft > 0 ? `Open the rest of the diff first: ${linesLeft} lines are left.` : action.whyNot,
    });
  };
  const [askBack, inWords] = [named('comment'), named('answer')];
  return (
    <>
      <textarea
        rows={2}
        aria-label="A note for the agent"
        aria-keyshortcuts={inWords ? 'm' : 'm c'}
        placeholder="A note to go with your choice, a question, or an answer of your own"
        {...bound(note.get(), note.set)}
      />
      {inWords && (
        <div class="pair">
          {askBack && button(askBack, { consequence: 'Decides nothing. It stays open.', keys: askBack.keys })}
          {button(inWords, { consequence: 'Closes it, with no option chosen.' })}
        </div>
      )}
      <ErrorNotice failure={runner.failureOf('words')} />
      {offeredOptions(need).map(optionButton)}
      <ErrorNotice failure={runner.failureOf('option')} />
      {(part.total > 1 || part.only) && (
        <Button
          label={part.only ? 'Go back to the whole diff' : 'Take only part of the diff'}
          shortcut="p"
          disabled={isLocked}
          act={() => part.pick(part.only ? undefined : [])}
        />
      )}
    </>
  );
}
