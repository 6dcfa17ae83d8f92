import type { JSX, RenderableProps } from 'preact';
import { type Card, itemOf } from '../../../../domain/inbox/item';
import { pathOf, type Subject } from '../../../../domain/inbox/subject';
import { useRunner } from '../kit/actions';
import { ConfirmButton, ErrorNotice, plain, type StatusProps } from '../kit/controls';
import { MarkSign, Tags } from '../kit/item';
import { type Marks, markOf, Recommendation, toggleMark } from './marks';

function Footer({ card, children }: RenderableProps<{ card: Card }>): JSX.Element {
  return (
    <span class="spread">
      <Tags facts={card.tags} />
      <small>{plain(card.byline)}</small>
      {children}
    </span>
  );
}

type CardProps = { subject: Subject; now: number; marks?: Marks | undefined };

/** It only leads to the item's page, where all of it is on view. With `marks`, an ask can be marked. */
export function ItemCard({ subject, now, marks }: CardProps): JSX.Element | null {
  const { card } = itemOf(subject, now);
  const { need, session } = subject;
  if (!card) return null;
  const markByKey = ({ key, repeat, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (need && marks && key === 'v' && !repeat && !ctrlKey && !metaKey) toggleMark(marks, need);
  };
  return (
    <li class="markable">
      {need && marks?.marked && (
        <label>
          <input
            type="checkbox"
            aria-label={`Mark: ${plain(card.heading)}`}
            checked={markOf(marks, need) !== undefined}
            onClick={() => toggleMark(marks, need)}
          />
        </label>
      )}
      <a
        class="card"
        href={pathOf(subject)}
        data-need={need?.id}
        data-session={session?.id}
        data-mark={card.mark}
        onKeyDown={markByKey}
      >
        <strong class={card.mark && 'who'}>
          {card.mark && <MarkSign mark={card.mark} />}
          {plain(card.heading)}
        </strong>
        {card.text && <span class="clamp">{plain(card.text)}</span>}
        {card.note && <small>{plain(card.note)}</small>}
        {need && marks?.marked && <Recommendation need={need} marks={marks} />}
        <Footer card={card} />
      </a>
    </li>
  );
}

/** A reply can be cleared from the list, where a slip of the thumb is likelier: so that takes a second tap. */
export function ReplyCard({ subject, status, now, canWrite }: StatusProps & { subject: Subject }): JSX.Element | null {
  const { card, actions } = itemOf(subject, now);
  const clear = actions.find(({ name, whyNot }) => name === 'clear' && !whyNot);
  const runner = useRunner(status);
  if (!card) return null;
  return (
    <li class="card">
      <a href={pathOf(subject)}>
        <strong>{plain(card.heading)}</strong>
      </a>
      <span class="value">{plain(card.text)}</span>
      {card.note && <small>{plain(card.note)}</small>}
      <Footer card={card}>
        {clear && (
          <ConfirmButton
            label="Clear"
            warning="Really clear this reply"
            disabled={!canWrite || runner.isBusy}
            act={() => runner.act(clear)}
          />
        )}
      </Footer>
      <ErrorNotice failure={runner.failureOf(undefined)} />
    </li>
  );
}
