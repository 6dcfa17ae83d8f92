import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Option } from '../../../../../schemas/need';
import type { Action } from '../../../../domain/inbox/action';
import { optionActionName } from '../../../../domain/inbox/actions/needs';
import type { NeedView } from '../../../../domain/needs/view';
import { offeredOptions } from '../../../../domain/rulings/offers';
import { optionTags } from '../../../../domain/words/needs';
import type { Runner } from '../kit/actions';
import { ErrorNotice, plain, Tag } from '../kit/controls';
import type { Part } from './part';

export interface AnswerProps {
  need: NeedView;
  actions: Action[];
  runner: Runner;
  note: string;
  setNote(note: string): void;
  part: Part;
  /** How much of the diff is not open yet. */
  linesLeft: number;
  isLocked: boolean;
}

interface ButtonProps {
  label: string;
  consequence: string;
  tone?: string;
  keys?: string[];
  /** Why it cannot be chosen yet. */
  obstacle?: string | undefined;
  /** What it says while it waits for the second tap. */
  warning?: string | undefined;
  isLocked: boolean;
  onClick(): void;
  children?: ComponentChildren;
}

function AnswerButton(props: ButtonProps): JSX.Element {
  const { label, consequence, tone = '', keys = [], obstacle, warning, isLocked, onClick, children } = props;
  return (
    <button
      type="button"
      class={`option ${warning ? 'danger' : tone}`}
      disabled={isLocked || obstacle !== undefined}
      aria-keyshortcuts={keys.join(' ') || undefined}
      data-key={keys[0]}
      onClick={onClick}
    >
      <strong>{plain(label)}</strong>
      <span>{plain(consequence)}</span>
      {children}
      {obstacle && <b>{obstacle}</b>}
      {warning && <b aria-live="assertive">{warning} Tap again to confirm.</b>}
    </button>
  );
}

function obstacleToApplying({ part, linesLeft }: AnswerProps): string | undefined {
  if (linesLeft > 0) return `Open the rest of the diff first: ${linesLeft} lines are left.`;
  return part.taken?.length === 0 ? 'Tick the hunks to take, in the diff.' : undefined;
}

/** The note, the two things that words alone can do, and the options. */
export function Answers(props: AnswerProps): JSX.Element {
  const { need, actions, runner, note, setNote, part, isLocked } = props;
  // Not tied to focus, which Safari does not give to a tapped button.
  const [armed, arm] = useState<string>();
  useEffect(() => arm(undefined), [isLocked, need.digest, need.evidenceState, part.taken]);
  const taps = (action: Action): Pick<ButtonProps, 'label' | 'warning' | 'isLocked' | 'onClick'> => {
    const { name, label, confirmation } = action;
    const onClick = (): unknown => (confirmation && armed !== name ? arm(name) : runner.act(action, { text: note }));
    return { label, isLocked, warning: armed === name && !isLocked ? confirmation?.brief : undefined, onClick };
  };
  const named = (name: string): Action | undefined => actions.find((action) => action.name === name && !action.whyNot);

  const option = ({ key, consequence }: Option): JSX.Element | null => {
    const action = named(optionActionName(key));
    if (!action) return null;
    const applies = key === need.applyOn;
    const isStale = applies && need.evidenceState === 'stale';
    const only = applies ? part.only : undefined;
    const tags = optionTags(isStale || only ? { ...need, applyOn: '' } : need, key);
    if (only) tags.push(`applies ${part.taken?.length} of ${part.total} hunks`);
    return (
      <AnswerButton
        key={key}
        consequence={consequence}
        tone={key === need.recommendation && !isStale && need.status === 'open' ? 'recommended' : ''}
        // In the terminal y and n take and leave hunks, so that habit must rule nothing here.
        keys={part.taken ? [] : action.keys}
        obstacle={applies ? obstacleToApplying(props) : undefined}
        {...taps(action)}
      >
        <span class="tags">
          {tags.map((tag) => (
            <Tag key={tag}>{tag}</Tag>
          ))}
          {isStale && <Tag tone="danger">its diff is stale</Tag>}
        </span>
      </AnswerButton>
    );
  };
  const [askBack, inWords] = [named('comment'), named('answer')];
  return (
    <>
      <textarea
        rows={2}
        aria-label="A note for the agent"
        aria-keyshortcuts={inWords ? 'm' : 'm c'}
        placeholder="A note to go with your choice, a question, or an answer of your own"
        value={note}
        onInput={(event) => setNote(event.currentTarget.value)}
      />
      {inWords && (
        <div class="pair">
          {askBack && (
            <AnswerButton consequence="Decides nothing. It stays open." keys={askBack.keys} {...taps(askBack)} />
          )}
          <AnswerButton consequence="Closes it, with no option chosen." {...taps(inWords)} />
        </div>
      )}
      <ErrorNotice failure={runner.failureOf('words')} />
      {offeredOptions(need).map(option)}
      <ErrorNotice failure={runner.failureOf('option')} />
      {part.total > 1 && (
        <button
          type="button"
          aria-keyshortcuts="p"
          disabled={isLocked}
          onClick={() => part.setTaken(part.taken ? undefined : [])}
        >
          {part.taken ? 'Go back to the whole diff' : 'Take only part of the diff'}
        </button>
      )}
    </>
  );
}
