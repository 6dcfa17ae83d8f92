import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { itemOf } from '../../../../domain/inbox/item';
import { askSubject, needRef } from '../../../../domain/inbox/subject';
import type { NeedView } from '../../../../domain/needs/view';
import { personMayRule } from '../../../../domain/rulings/offers';
import { describeRuling } from '../../../../domain/rulings/wording';
import type { Status } from '../../../../domain/sessions/roll-up';
import { sentence } from '../../../../domain/text/words';
import { fieldName, linesChanged } from '../../../../domain/words/needs';
import { cannotWrite } from '../fleet';
import { ActionButtons, HERE, type Runner, useRunner } from '../kit/actions';
import { Button, ErrorNotice, Notice, plain } from '../kit/controls';
import { useDiff } from '../kit/diff';
import { drawWarning, Header, isAlarming } from '../kit/item';
import { draftOf } from '../kit/memory';
import { Frame } from '../kit/route';
import { every, useResource } from '../server';
import { Answers } from './answers';
import { Evidence, namedFiles, usePart } from './evidence';
import { noteRead, type Unread, useUnreadChange } from './reading';

/** The files under a diff can change while the store does not. */
const RECHECK_MS = 10_000;
const MOST_LINES = 20;

function Side({ name, lines }: { name: string; lines: string[] }): JSX.Element | null {
  if (lines.length === 0) return null;
  return (
    <p>
      <b>{name} </b>
      {plain(lines.slice(0, MOST_LINES).join('\n'))}
      {lines.length > MOST_LINES && `\n… and ${lines.length - MOST_LINES} more lines`}
    </p>
  );
}

function diffText({ evidence }: NeedView): string {
  return evidence.files.map(({ path, diff }) => `${path}\n${diff.trimEnd()}`).join('\n');
}

/** It stands by the buttons that it locks, so it cannot be missed on the way to them. */
function ChangedAsk({ before, after, changes }: Unread & { after: NeedView }): JSX.Element {
  return (
    <div class="changed" role="alert">
      <strong class="minus">This ask has changed since you read it.</strong>
      {changes.length === 0 && <p>Read all of it again.</p>}
      {changes.map(({ field, from, to }) => {
        const { gone, come } =
          field === 'diff' ? linesChanged(diffText(before), diffText(after)) : linesChanged(from, to);
        return (
          <div key={field}>
            <small>{fieldName(field)}</small>
            <Side name="Was" lines={gone} />
            <Side name="Now" lines={come} />
            {gone.length + come.length === 0 && <p>Replaced or reordered: look at it again.</p>}
          </div>
        );
      })}
      {/* A further change makes it a new button, which takes no tap that was meant for the old one. */}
      <Button
        key={JSON.stringify([after.digest, changes])}
        label="I have read the change"
        act={() => noteRead(after)}
      />
    </div>
  );
}

/** It is green only where the need is ruled and there is nothing to warn of. */
function Result({ need, isSound }: { need: NeedView; isSound: boolean }): JSX.Element {
  if (need.status === 'withdrawn')
    return <Notice role="status" heading="This ask was withdrawn." text={need.withdrawal?.note} />;
  const tone = need.status === 'ruled' && isSound ? 'good' : '';
  return (
    <Notice tone={tone} role="status" heading={sentence(describeRuling(need, need.ruling, 'person'))}>
      <span>{need.seen ? 'The agent has seen it.' : 'The agent has not seen it yet.'}</span>
      {need.notWoken && <span>Its client cannot be woken: it hears of this when you next type in its pane.</span>}
    </Notice>
  );
}

function Ask({ need, runner, isCurrent }: { need: NeedView; runner: Runner; isCurrent: boolean }): JSX.Element {
  const unread = useUnreadChange(need);
  const diff = useDiff(useMemo(() => namedFiles(need), [need]));
  // The options of a ruled need are not drawn until asked for, so no key can replace a ruling that arrived meanwhile.
  const [isChanging, setChanging] = useState(false);
  useEffect(() => setChanging(false), [need.ruling?.at]);
  const hasAnswers = personMayRule(need.status) || (need.status === 'ruled' && isChanging);
  const part = usePart(need, hasAnswers);
  // A note that is not on the screen goes with nothing.
  const draft = { ...draftOf(needRef(need)), ...(!hasAnswers && { note: '' }) };
  const item = itemOf(askSubject(need), Date.now(), { ...HERE, ...draft });
  const isLocked = unread !== undefined || !isCurrent || cannotWrite() || runner.isBusy;
  const controls = { actions: item.actions, runner, isLocked };
  const toggleChanging = (): void => {
    // A ruling that took a part is changed from that part, and not from the whole diff.
    if (!isChanging && !draft.part) part.pick(need.ruling?.only);
    setChanging(!isChanging);
  };
  return (
    <>
      <Header item={item} />
      <Evidence need={need} diff={diff} part={part} />
      <section class="ruling" aria-label="Your ruling">
        {unread && <ChangedAsk {...unread} after={need} />}
        {need.status !== 'open' && <Result need={need} isSound={!item.warnings.some(isAlarming)} />}
        {item.warnings.map(drawWarning)}
        {hasAnswers ? (
          <Answers need={need} part={part} linesLeft={diff.linesLeft} {...controls} />
        ) : (
          <ErrorNotice failure={runner.failureOf('option', 'words')} />
        )}
        <ActionButtons {...controls}>
          {need.status === 'ruled' && (
            <Button
              label={isChanging ? 'Keep the ruling' : 'Change the ruling'}
              isExpanded={isChanging}
              act={toggleChanging}
            />
          )}
        </ActionButtons>
      </section>
    </>
  );
}

export function NeedPage({ id, status }: { id: string; status: Status }): JSX.Element {
  const [refetches, setRefetches] = useState(0);
  const path = `needs/${encodeURIComponent(id)}`;
  const { value: need, failure, set } = useResource<NeedView>(path, status, refetches, every(RECHECK_MS));
  // A refusal often means that the need has changed, so it is fetched again.
  const runner = useRunner((view?: NeedView) => (view?.digest ? set(view) : setRefetches(refetches + 1)));
  return (
    <Frame style="need" next={need && need.status !== 'open' ? 'Next' : 'Skip'}>
      <ErrorNotice failure={failure} />
      {need && <Ask need={need} runner={runner} isCurrent={!failure} />}
    </Frame>
  );
}
