// The marked asks, each with all that its own page would show, above the one button that rules them.
import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { type Planned, planFor, takeRecommendations } from '../../../../domain/inbox/actions/marked';
import { needRef } from '../../../../domain/inbox/subject';
import type { NeedRow, NeedView } from '../../../../domain/needs/view';
import { needPath } from '../../../../domain/notices/paths';
import { standingOf } from '../../../../domain/rulings/offers';
import type { Status } from '../../../../domain/sessions/roll-up';
import { originOf } from '../../../../domain/words/needs';
import { cannotWrite } from '../fleet';
import { type Runner, useRunner } from '../kit/actions';
import { Button, ErrorNotice, Notice, plain } from '../kit/controls';
import { useDiff } from '../kit/diff';
import { SubView } from '../kit/item';
import { draftOf, kept } from '../kit/memory';
import { INBOX_PATH } from '../kit/route';
import { UnseenNotice, useSeen } from '../kit/seen';
import { Evidence, namedFiles } from '../need/evidence';
import { unreadChange } from '../need/reading';
import { callApi } from '../server';

export const MARKED_PATH = '#/marked';

/** Each ask as it was shown, so that one which changes afterwards is left out. Absent while none is being marked. */
export const marks = kept<NeedRow[] | undefined>('marks', undefined);

/** Fetches the asks one by one, and again whenever the status has one of them otherwise. Nothing until all are here. */
function usePlans(marked: NeedRow[], { needs }: Status): Planned[] | undefined {
  const rows = marked.map(({ id }) => needs.find((row) => row.id === id));
  const version = JSON.stringify([cannotWrite(), rows.map((row) => row && [row.digest, standingOf(row)])]);
  const [fetched, setFetched] = useState<{ version: string; asks: (NeedView | undefined)[] }>();
  useEffect(() => {
    const stop = new AbortController();
    (async (): Promise<void> => {
      const asks: (NeedView | undefined)[] = [];
      for (const { id } of marked) {
        asks.push(await callApi<NeedView>(`needs/${id}`, { signal: stop.signal }).catch(() => undefined));
        if (stop.signal.aborted) return;
      }
      setFetched({ version, asks });
    })();
    return () => stop.abort();
  }, [version]);
  if (fetched?.version !== version) return undefined;
  return marked.map((shown, at) => {
    const ask = fetched.asks[at];
    return planFor({ shown, ask, draft: draftOf(needRef(shown)), isUnread: Boolean(ask && unreadChange(ask)) });
  });
}

function WholeAsk({ ask }: { ask: NeedView }): JSX.Element {
  const diff = useDiff(
    useMemo(() => namedFiles(ask), [ask]),
    Number.POSITIVE_INFINITY,
  );
  return <Evidence need={ask} diff={diff} />;
}

function drawPlan(plan: Planned): JSX.Element {
  const { ask, words } = plan;
  return (
    <li key={ask.id} class="card" data-need={ask.id}>
      <a href={needPath(ask.id)}>
        <strong>{plain(ask.title)}</strong>
      </a>
      <small>{plain(originOf(ask))}</small>
      {plan.isTaken && <WholeAsk ask={plan.ask} />}
      <Notice tone={plan.isTaken ? 'takes' : 'danger'} text={words} />
    </li>
  );
}

function Review({ plans, runner }: { plans: Planned[]; runner: Runner }): JSX.Element {
  const seen = useSeen(true);
  const action = takeRecommendations(plans);
  const take = async (): Promise<void> => {
    if (await runner.act(action, { leadsTo: INBOX_PATH })) marks.set(undefined);
  };
  const isLocked = cannotWrite() || runner.isBusy || !seen.isAllSeen;
  return (
    <>
      <div ref={seen.ref}>
        <ul class="cards">{plans.map(drawPlan)}</ul>
      </div>
      {!action.whyNot && <Button label={action.label} tone="primary" shortcut="R" disabled={isLocked} act={take} />}
      {!action.whyNot && <UnseenNotice seen={seen} />}
    </>
  );
}

export function MarkedPage({ status }: { status: Status }): JSX.Element {
  const runner = useRunner();
  const plans = usePlans(marks.get() ?? [], status);
  return (
    <SubView
      back={{ path: INBOX_PATH, label: 'Inbox' }}
      title={marks.get()?.length ? 'The marked asks' : 'No ask is marked.'}
    >
      {plans ? <Review plans={plans} runner={runner} /> : <p class="muted">Looking…</p>}
      <ErrorNotice failure={runner.failureOf(undefined)} />
    </SubView>
  );
}
