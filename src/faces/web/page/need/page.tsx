import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type InboxItem, itemOf } from '../../../../domain/inbox/item';
import { askSubject, needRef } from '../../../../domain/inbox/subject';
import { changesBetween } from '../../../../domain/needs/amendment';
import type { NeedView } from '../../../../domain/needs/view';
import { personMayRule } from '../../../../domain/rulings/offers';
import { describeRuling } from '../../../../domain/rulings/wording';
import { sentence } from '../../../../domain/text/words';
import { ActionButtons, HERE, useRunner } from '../kit/actions';
import { ErrorNotice, plain, type StatusProps } from '../kit/controls';
import { useDiff } from '../kit/diff';
import { Frame, Header, isAlarming, Warnings } from '../kit/item';
import { noteName, useDraft } from '../kit/memory';
import { useResource } from '../server';
import { type AnswerProps, Answers } from './answers';
import { ChangedAsk } from './changes';
import { Evidence } from './evidence';
import { usePart } from './part';

/** The files under a diff can change while the store does not. */
const RECHECK_MS = 10_000;

/** It is green only where the need is ruled and there is nothing to warn of. */
function Result({ need, isSound }: { need: NeedView; isSound: boolean }): JSX.Element {
  const isWithdrawn = need.status === 'withdrawn';
  return (
    <div class={need.status === 'ruled' && isSound ? 'notice good' : 'notice'} role="status">
      <strong>{isWithdrawn ? 'This ask was withdrawn.' : plain(sentence(describeRuling(need, need.ruling)))}</strong>
      {isWithdrawn ? (
        <span>{plain(need.withdrawal?.note ?? '')}</span>
      ) : (
        <span>{need.seen ? 'The agent has seen it.' : 'The agent has not seen it yet.'}</span>
      )}
      {need.notWoken && <span>Its client cannot be woken: it hears of this when you next type in its pane.</span>}
    </div>
  );
}

function Ruling({ item, ...props }: AnswerProps & { item: InboxItem }): JSX.Element {
  const { need, actions, runner, part, isLocked } = props;
  // The options of a ruled need are not drawn until asked for, so no key can replace a ruling that arrived meanwhile.
  const [isChanging, setChanging] = useState(false);
  useEffect(() => setChanging(false), [need.ruling?.at]);
  const hasAnswers = personMayRule(need.status) || (need.status === 'ruled' && isChanging);
  const toggleChanging = (): void => {
    part.setTaken(undefined);
    setChanging(!isChanging);
  };
  return (
    <>
      {need.status !== 'open' && <Result need={need} isSound={!item.warnings.some(isAlarming)} />}
      <Warnings item={item} />
      {hasAnswers ? <Answers {...props} /> : <ErrorNotice failure={runner.failureOf('option', 'words')} />}
      <ActionButtons actions={actions} runner={runner} isLocked={isLocked}>
        {need.status === 'ruled' && (
          <button type="button" aria-expanded={isChanging} onClick={toggleChanging}>
            {isChanging ? 'Keep the ruling' : 'Change the ruling'}
          </button>
        )}
      </ActionButtons>
    </>
  );
}

type AskProps = StatusProps & { need: NeedView; onChange(need?: NeedView): void };

function Ask({ need, status, now, canWrite, onChange }: AskProps): JSX.Element {
  // The form of the ask that the person has read. The page follows the store, so only they may move this on.
  const [accepted, accept] = useState(need);
  const changes = changesBetween(accepted, need);
  const hasChanged = need.digest !== accepted.digest || changes.length > 0;
  const diff = useDiff(need.evidence.files);
  const part = usePart(need);
  const [note, setNote] = useDraft(noteName(needRef(need)));
  const runner = useRunner(status, onChange);
  const item = itemOf(askSubject(need), now, { ...HERE, note, only: part.only });
  const isLocked = hasChanged || !canWrite || runner.isBusy;
  return (
    <>
      <Header item={item} />
      <Evidence need={need} now={now} diff={diff} part={part} />
      <section class="ruling" aria-label="Your ruling">
        {hasChanged && <ChangedAsk before={accepted} after={need} changes={changes} onAccept={() => accept(need)} />}
        <Ruling
          {...{ item, need, runner, note, setNote, part, isLocked }}
          actions={item.actions}
          linesLeft={diff.linesLeft}
        />
      </section>
    </>
  );
}

export function NeedPage({ id, status, now, canWrite }: StatusProps & { id: string }): JSX.Element {
  const [refetches, setRefetches] = useState(0);
  const path = `needs/${encodeURIComponent(id)}`;
  const { value: need, failure, set } = useResource<NeedView>(path, status, refetches, Math.floor(now / RECHECK_MS));
  // A refusal often means that the need has changed, so it is fetched again.
  const onChange = (view?: NeedView): void => (view?.digest ? set(view) : setRefetches(refetches + 1));
  return (
    <Frame status={status} style="need" next={need && need.status !== 'open' ? 'Next' : 'Skip'}>
      <ErrorNotice failure={failure} />
      {need && <Ask need={need} status={status} now={now} canWrite={canWrite && !failure} onChange={onChange} />}
    </Frame>
  );
}
