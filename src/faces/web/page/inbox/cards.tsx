import type { JSX, RenderableProps } from 'preact';
import { type Card, itemOf } from '../../../../domain/inbox/item';
import type { Section } from '../../../../domain/inbox/sections';
import { pathOf, type Subject, sessionRef } from '../../../../domain/inbox/subject';
import type { NeedRow } from '../../../../domain/needs/view';
import { MOST_AT_ONCE, standingOf, whyLeftOut } from '../../../../domain/rulings/offers';
import { isGone } from '../../../../domain/sessions/replies';
import { cannotWrite } from '../fleet';
import { useRunner } from '../kit/actions';
import { Button, ErrorNotice, plain } from '../kit/controls';
import { MarkSign, Tags } from '../kit/item';
import { kept, sayDone } from '../kit/memory';
import { endMarking, MARKED_PATH, markedSessions, marks } from './marked';

function markOf(need: NeedRow): NeedRow | undefined {
  return marks.get()?.find(({ id }) => id === need.id);
}

function toggleMark(need: NeedRow): void {
  const marked = marks.get() ?? [];
  if (markOf(need)) marks.set(marked.filter(({ id }) => id !== need.id));
  else if (marked.length < MOST_AT_ONCE) marks.set([...marked, need]);
  else sayDone({ text: `At most ${MOST_AT_ONCE} can be marked at once.` });
}

function isMarked({ need, session }: Subject): boolean {
  if (need) return markOf(need) !== undefined;
  return markedSessions.get().some((each) => session && sessionRef(each) === sessionRef(session));
}

function toggle(subject: Subject): void {
  const { need, session } = subject;
  if (need) toggleMark(need);
  if (!session) return;
  const others = markedSessions.get().filter((each) => sessionRef(each) !== sessionRef(session));
  markedSessions.set(isMarked(subject) ? others : [...others, session]);
  marks.set(marks.get() ?? []);
}

/** What marking this ask would do. The review knows more: a row does not have its diff. */
function Recommendation({ need }: { need: NeedRow }): JSX.Element {
  const shown = markOf(need) ?? need;
  const why = whyLeftOut({ ...need, evidenceState: 'none' }, shown.digest, standingOf(shown));
  if (why) return <small>Will be left out, as {why}.</small>;
  const option = need.options.find(({ key }) => key === need.recommendation);
  return (
    <span class="would-take">
      Recommended: <b>{plain(option?.label ?? '')}</b>. {plain(option?.consequence ?? '')}
    </span>
  );
}

export function MarkBar(): JSX.Element | null {
  const marked = marks.get();
  if (!marked) return null;
  const count = marked.length + markedSessions.get().length;
  const review = (): void => location.assign(MARKED_PATH);
  return (
    <div class="mark-bar">
      <Button label="Cancel" shortcut="Escape" act={endMarking} />
      <Button label={`Review ${count} marked`} tone="primary" shortcut="R" disabled={count === 0} act={review} />
    </div>
  );
}

function Footer({ card, children }: RenderableProps<{ card: Card }>): JSX.Element {
  return (
    <span class="spread">
      <Tags facts={card.tags} />
      <small>{plain(card.byline)}</small>
      {children}
    </span>
  );
}

/** It only leads to the item's page, where all of it is on view. */
function ItemCard({ subject, isMarkable }: { subject: Subject; isMarkable: boolean }): JSX.Element | null {
  const { card } = itemOf(subject, Date.now());
  const { need, session } = subject;
  if (!card) return null;
  const isMarking = isMarkable && marks.get();
  const markByKey = ({ key, repeat, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (isMarkable && key === 'v' && !repeat && !ctrlKey && !metaKey) toggle(subject);
  };
  return (
    <li class="markable">
      {isMarking && (
        <label>
          <input
            type="checkbox"
            aria-label={`Mark: ${plain(card.heading)}`}
            checked={isMarked(subject)}
            onClick={() => toggle(subject)}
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
        {card.task && <small class="task">{plain(card.task)}</small>}
        {card.text && <span class="clamp">{plain(card.text)}</span>}
        {card.note && <small>{plain(card.note)}</small>}
        {isMarking && need && <Recommendation need={need} />}
        <Footer card={card} />
      </a>
    </li>
  );
}

/** A reply can be cleared from the list, where a slip of the thumb is likelier: so that takes a second tap. */
function ReplyCard({ subject }: { subject: Subject }): JSX.Element | null {
  const { card, actions } = itemOf(subject, Date.now());
  const clear = actions.find(({ name, whyNot }) => name === 'clear' && !whyNot);
  const { act, isBusy, failureOf } = useRunner();
  const isLocked = cannotWrite() || isBusy;
  if (!card) return null;
  return (
    <li class="card">
      <a href={pathOf(subject)}>
        <strong>{plain(card.heading)}</strong>
      </a>
      <span class="value">{plain(card.text)}</span>
      {card.note && <small>{plain(card.note)}</small>}
      <Footer card={card}>
        {clear && <Button label="Clear" warning="Really clear this reply" disabled={isLocked} act={() => act(clear)} />}
      </Footer>
      <ErrorNotice failure={failureOf(undefined)} />
    </li>
  );
}

const AT_FIRST = 40;

/** The first cards of a section, and a button for more: a thousand would make a phone crawl. */
export function Cards({ id, type, subjects }: Section): JSX.Element {
  const most = kept(`shown.${id}`, AT_FIRST);
  const left = subjects.length - most.get();
  const draw = (subject: Subject): JSX.Element => {
    if (subject.reply) return <ReplyCard key={subject.ref} subject={subject} />;
    const isMarkable = subject.session ? !isGone(subject.session) && !subject.same : type === 'asks';
    return <ItemCard key={subject.ref} subject={subject} isMarkable={isMarkable && !cannotWrite()} />;
  };
  return (
    <>
      <ul class="cards">{subjects.slice(0, most.get()).map(draw)}</ul>
      {left > 0 && <Button label={`Show more (${left} left)`} tone="wide" act={() => most.set(most.get() * 3)} />}
    </>
  );
}
