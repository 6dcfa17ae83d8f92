import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { changesBetween } from '../../../../domain/needs/changes';
import type { NeedView } from '../../../../domain/needs/view';
import type { Status } from '../../../../domain/sessions/roll-up';
import { ageOf, originOf } from '../../../words/needs';
import { NeedTags } from '../inbox/cards';
import { useDiff } from '../kit/diff';
import { nextPath } from '../kit/queue';
import { listName, listPath } from '../kit/route';
import { useResource } from '../kit/use-resource';
import { ErrorNotice, plain, type ViewProps } from '../parts';
import { ChangedAsk } from './changes';
import { Evidence } from './evidence';
import { usePart } from './part';
import { Ruling } from './ruling';
import { useActions } from './use-actions';

/** The files under a diff can change while the store does not. */
const RECHECK_MS = 10_000;

type Props = ViewProps & { status: Status };

function Heading({ need, now }: { need: NeedView; now: number }): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <header>
      <h2 ref={heading} tabIndex={-1}>
        {plain(need.title)}
      </h2>
      <NeedTags need={need} now={now} />
      <small>
        {need.reversible ? 'Reversible' : <b class="minus">Not reversible</b>} · {originOf(need)} ·{' '}
        {ageOf(need.createdAt, now)} ago · {need.id}
      </small>
    </header>
  );
}

function Ask({
  need,
  status,
  now,
  canWrite,
  onChange,
}: Props & { need: NeedView; onChange(need?: NeedView): void }): JSX.Element {
  // The form of the ask that the person has read. The page follows the store, so only they may move this on.
  const [accepted, accept] = useState(need);
  const changes = changesBetween(accepted, need);
  const hasChanged = need.digest !== accepted.digest || changes.length > 0;
  const diff = useDiff(need.evidence.files);
  const part = usePart(need);
  const actions = useActions(need, status, onChange);
  return (
    <>
      <Heading need={need} now={now} />
      <Evidence need={need} now={now} diff={diff} part={part} />
      <section class="ruling" aria-label="Your ruling">
        {hasChanged && <ChangedAsk before={accepted} after={need} changes={changes} onAccept={() => accept(need)} />}
        <Ruling
          need={need}
          now={now}
          actions={actions}
          part={part}
          linesLeft={diff.linesLeft}
          isLocked={hasChanged || !canWrite || actions.isBusy}
        />
      </section>
    </>
  );
}

export function NeedPage({ id, status, now, canWrite }: Props & { id: string }): JSX.Element {
  const [refusals, setRefusals] = useState(0);
  const path = `needs/${encodeURIComponent(id)}`;
  const { value: need, failure, set } = useResource<NeedView>(path, status, refusals, Math.floor(now / RECHECK_MS));
  // A refusal often means that the need has changed, so it is fetched again.
  const onChange = (view?: NeedView): void => (view ? set(view) : setRefusals(refusals + 1));
  return (
    <article class="need">
      <div class="spread">
        <a class="back" href={listPath()} aria-keyshortcuts="Escape q">
          ← {listName()}
        </a>
        <a class="back" href={nextPath(status)} aria-keyshortcuts="j">
          {need && need.status !== 'open' ? 'Next' : 'Skip'} →
        </a>
      </div>
      <ErrorNotice failure={failure} />
      {need && <Ask need={need} status={status} now={now} canWrite={canWrite && !failure} onChange={onChange} />}
    </article>
  );
}
