import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Option } from '../../../../../schemas/need';
import type { Action } from '../../../../domain/inbox/action';
import { optionActionName } from '../../../../domain/inbox/actions/needs';
import type { Fact } from '../../../../domain/inbox/item';
import { needRef } from '../../../../domain/inbox/subject';
import type { NeedView } from '../../../../domain/needs/view';
import { offeredOptions } from '../../../../domain/rulings/offers';
import { optionTags } from '../../../../domain/words/needs';
import type { ActionProps } from '../kit/actions';
import { Button, bound, ErrorNotice, plain } from '../kit/controls';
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

function obstacleToApplying(part: Part, linesLeft: number): string | undefined {
  if (linesLeft > 0) return `Open the rest of the diff first: ${linesLeft} lines are left.`;
  return part.taken?.length === 0 ? 'Tick the hunks to take, in the diff.' : undefined;
}

/** The note, the two things that words alone can do, and the options. */
export function Answers({ need, part, linesLeft, actions, runner, isLocked }: Props): JSX.Element {
  const note = noteOf(needRef(need));
  // Not tied to focus, which Safari does not give to a tapped button.
  const [armed, arm] = useState<string>();
  useEffect(() => arm(undefined), [isLocked, need.digest, need.evidenceState, part.taken]);
  const named = (name: string): Action | undefined => actions.find((action) => action.name === name && !action.whyNot);

  const button = (action: Action, { consequence, tone = '', keys = [], tags = [], obstacle }: Choice): JSX.Element => {
    const { name, label, confirmation } = action;
    const warning = armed === name && !isLocked && confirmation?.brief;
    return (
      <button
        key={name}
        type="button"
        class={`option ${warning ? 'danger' : tone}`}
        disabled={isLocked || obstacle !== undefined}
        aria-keyshortcuts={keys.join(' ') || undefined}
        data-key={keys[0]}
        onClick={() => (confirmation && armed !== name ? arm(name) : runner.act(action, { text: note.get() }))}
      >
        <strong>{plain(label)}</strong>
        <span>{plain(consequence)}</span>
        <Tags facts={tags} />
        {obstacle && <b>{obstacle}</b>}
        {warning && <b aria-live="assertive">{warning} Tap again to confirm.</b>}
      </button>
    );
  };

  const optionButton = ({ key, consequence }: Option): JSX.Element | null => {
    const action = named(optionActionName(key));
    if (!action) return null;
    const applies = key === need.applyOn;
    const isStale = applies && need.evidenceState === 'stale';
    const only = applies ? part.only : undefined;
    const tags = optionTags(isStale || only ? { ...need, applyOn: '' } : need, key).map((text): Fact => ({ text }));
    if (only) tags.push({ text: `applies ${part.taken?.length} of ${part.total} hunks` });
    if (isStale) tags.push({ text: 'its diff is stale', tone: 'danger' });
    return button(action, {
      consequence,
      tone: key === need.recommendation && !isStale && need.status === 'open' ? 'recommended' : '',
      // In the terminal y and n take and leave hunks, so that habit must rule nothing here.
      keys: part.taken ? [] : action.keys,
      tags,
      obstacle: applies ? obstacleToApplying(part, linesLeft) : undefined,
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
      {part.total > 1 && (
        <Button
          label={part.taken ? 'Go back to the whole diff' : 'Take only part of the diff'}
          shortcut="p"
          disabled={isLocked}
          act={() => part.setTaken(part.taken ? undefined : [])}
        />
      )}
    </>
  );
}
