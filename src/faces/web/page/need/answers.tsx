import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { NeedView } from '../../../../domain/needs/view';
import { needsConfirmation } from '../../../../domain/rulings/offers';
import { type Choice, choicesOf } from '../../../words/choices';
import { optionTags } from '../../../words/needs';
import { ErrorNotice, plain, Tag } from '../parts';
import type { Part } from './part';
import type { Actions } from './use-actions';

const CONFIRMATIONS: Record<string, string> = { spend: 'This is about money.', irreversible: 'This is irreversible.' };

export interface AnswerProps {
  need: NeedView;
  actions: Actions;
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
  const { need, actions, part, isLocked } = props;
  const { note } = actions;
  const change = need.status === 'ruled';
  // Not tied to focus, which Safari does not give to a tapped button.
  const [armed, arm] = useState<string>();
  useEffect(() => arm(undefined), [isLocked, need.digest, need.evidenceState, part.taken]);
  const confirmation = needsConfirmation(need) ? (CONFIRMATIONS[need.kind] ?? 'This may be risky.') : undefined;
  const confirmed = (
    key: string,
    warning: string | undefined,
    act: () => void,
  ): Pick<ButtonProps, 'warning' | 'onClick'> => ({
    warning: armed === key && !isLocked ? warning : undefined,
    onClick: () => (warning && armed !== key ? arm(key) : act()),
  });
  const option = ({ press, option: { key, label, consequence } }: Choice): JSX.Element => {
    const applies = key === need.applyOn;
    const isStale = applies && need.evidenceState === 'stale';
    const isRecommended = key === need.recommendation;
    const only = applies ? part.only : undefined;
    const tags = optionTags(isStale || only ? { ...need, applyOn: '' } : need, key);
    if (only) tags.push(`applies ${part.taken?.length} of ${part.total} hunks`);
    const warning = [isStale && 'Its diff no longer applies.', confirmation].filter(Boolean).join(' ') || undefined;
    return (
      <AnswerButton
        key={key}
        label={label}
        consequence={consequence}
        tone={isRecommended && !isStale && need.status === 'open' ? 'recommended' : ''}
        // In the terminal y and n take and leave hunks, so that habit must rule nothing here.
        keys={part.taken ? [] : [press, ...(isRecommended ? ['R'] : [])]}
        obstacle={applies ? obstacleToApplying(props) : undefined}
        isLocked={isLocked}
        {...confirmed(key, warning, () => actions.rule({ key, only, change }, label))}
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
  const hasWords = note.trim() !== '';
  return (
    <>
      <textarea
        rows={2}
        aria-label="A note for the agent"
        aria-keyshortcuts={hasWords ? 'm' : 'm c'}
        placeholder="A note to go with your choice, a question, or an answer of your own"
        value={note}
        onInput={(event) => actions.setNote(event.currentTarget.value)}
      />
      {hasWords && (
        <div class="pair">
          {need.status === 'open' && (
            <AnswerButton
              label="Ask back"
              consequence="Decides nothing. It stays open."
              keys={['c']}
              isLocked={isLocked}
              onClick={actions.askBack}
            />
          )}
          <AnswerButton
            label="Answer in words"
            consequence="Closes it, with no option chosen."
            isLocked={isLocked}
            {...confirmed('', confirmation, () => actions.rule({ change }))}
          />
        </div>
      )}
      <ErrorNotice failure={actions.failureOf('words')} />
      {choicesOf(need).map(option)}
      <ErrorNotice failure={actions.failureOf('options')} />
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
