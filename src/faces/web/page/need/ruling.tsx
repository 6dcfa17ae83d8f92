import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Option } from '../../../../../schemas/need';
import { overruledWarning } from '../../../../domain/evidence/overruled';
import type { NeedView } from '../../../../domain/needs/view';
import type { Answer } from '../../../../domain/rulings/decide';
import { acceptsDone, personMayRule } from '../../../../domain/rulings/offers';
import { describeRuling } from '../../../../domain/rulings/wording';
import { sentence } from '../../../../domain/text/words';
import { optionTags } from '../../../words/needs';
import { ErrorNotice, plain, Tag, useWriter } from '../parts';

function Outcome({ need }: { need: NeedView }): JSX.Element {
  if (need.status === 'withdrawn') return <strong>This ask was withdrawn.</strong>;
  return (
    <>
      <strong>{plain(sentence(describeRuling(need, need.ruling)))}</strong>
      <span>{need.seen ? 'The agent has seen it.' : 'The agent has not seen it yet.'}</span>
    </>
  );
}

interface Props {
  need: NeedView;
  canWrite: boolean;
  /** The id of the next open need. */
  next: string | undefined;
  onChange(need: NeedView): void;
}

export function Ruling({ need, canWrite, next, onChange }: Props): JSX.Element {
  const [note, setNote] = useState('');
  const { write, isBusy, failure } = useWriter();
  const isLocked = isBusy || !canWrite;
  const onward = useRef<HTMLAnchorElement>(null);
  const [acts, setActs] = useState(0);
  // The focused button has gone, so focus the onward link, where a stray Enter rules nothing.
  useEffect(() => void (acts > 0 && onward.current?.focus({ preventScroll: true })), [acts]);
  const isOpen = need.status === 'open';
  const overruled = overruledWarning(need);
  const mayChoose = personMayRule(need.status);
  const act = async (verb: 'rule' | 'hold', answer: object = {}): Promise<void> => {
    const view = await write<NeedView>(`needs/${need.id}/${verb}`, { ...answer, note, digest: need.digest });
    if (!view) return;
    setNote('');
    onChange(view);
    setActs(acts + 1);
  };
  const button = (label: string, onClick: () => unknown, isOff = false): JSX.Element => (
    <button type="button" disabled={isLocked || isOff} onClick={onClick}>
      {label}
    </button>
  );
  const option = (
    { label, consequence }: Pick<Option, 'label' | 'consequence'>,
    isRecommended: boolean,
    answer: Answer,
  ): JSX.Element => (
    <button
      key={answer.key}
      type="button"
      class={isRecommended ? 'option recommended' : 'option'}
      disabled={isLocked}
      onClick={() => act('rule', answer)}
    >
      <strong>{plain(label)}</strong>
      <span>{plain(consequence)}</span>
      {answer.key !== undefined && (
        <span class="tags">
          {optionTags(need, answer.key).map((tag) => (
            <Tag key={tag}>{tag}</Tag>
          ))}
        </span>
      )}
    </button>
  );
  return (
    <section class="ruling" aria-label="Your ruling">
      <ErrorNotice failure={failure} />
      {!isOpen && (
        <div class={need.status === 'ruled' ? 'notice good' : 'notice'} role="status">
          <Outcome need={need} />
        </div>
      )}
      {acts > 0 && overruled && (
        <p class="notice danger" role="alert">
          {plain(overruled)}
        </p>
      )}
      {mayChoose && need.options.map((each) => option(each, each.key === need.recommendation, { key: each.key }))}
      {isOpen &&
        acceptsDone(need) &&
        option({ label: 'Done', consequence: 'I have taken the step.' }, true, { done: true })}
      {mayChoose && canWrite && (
        <textarea
          rows={2}
          aria-label="A note for the agent"
          placeholder="A note for the agent (optional)"
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
      )}
      <div class="actions">
        {mayChoose && canWrite && button('Send the note alone', () => act('rule'), note.trim() === '')}
        {isOpen && !need.held && button('Hold', () => act('hold'))}
        {!isOpen && need.status !== 'withdrawn' && button('Undo', () => act('hold'))}
        {!isOpen && (
          <a ref={onward} class="button primary" href={next ? `#/need/${next}` : '#/'}>
            {next ? 'Next ask' : 'Back to the inbox'}
          </a>
        )}
      </div>
    </section>
  );
}
