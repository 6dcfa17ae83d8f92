// The marked asks, each with all that its own page would show, above the one button that rules them.
import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Action } from '../../../../domain/inbox/action';
import { type Planned, planFor, takeRecommendations } from '../../../../domain/inbox/actions/marked';
import { replyToMarked } from '../../../../domain/inbox/actions/steering';
import { needRef, sessionRef } from '../../../../domain/inbox/subject';
import type { NeedRow, NeedView } from '../../../../domain/needs/view';
import { needPath } from '../../../../domain/notices/paths';
import { standingOf } from '../../../../domain/rulings/offers';
import type { Status } from '../../../../domain/sessions/roll-up';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { rowOf } from '../../../../domain/text/visible';
import { compact, originOf } from '../../../../domain/words/needs';
import { explain, sessionName } from '../../../../domain/words/sessions';
import { cannotWrite } from '../fleet';
import { type Runner, useRunner } from '../kit/actions';
import { Button, bound, ErrorNotice, Notice, plain } from '../kit/controls';
import { useDiff } from '../kit/diff';
import { SubView } from '../kit/item';
import { draft, draftOf, kept } from '../kit/memory';
import { INBOX_PATH } from '../kit/route';
import { UnseenNotice, useSeen } from '../kit/seen';
import { Evidence, namedFiles } from '../need/evidence';
import { unreadChange } from '../need/reading';
import { callApi } from '../server';

export const MARKED_PATH = '#/marked';

/** Each ask as it was shown, so that one which changes afterwards is left out. Absent while none is being marked. */
export const marks = kept<NeedRow[] | undefined>('marks', undefined);

export const markedSessions = kept<SessionRow[]>('marked-sessions', []);

export function endMarking(): void {
  marks.set(undefined);
  markedSessions.set([]);
}

function ReplyToMarked({ sessions }: { sessions: SessionRow[] }): JSX.Element {
  const [runner, text] = [useRunner(), draft('reply.marked')];
  const send = async (action: Action): Promise<void> => {
    if (!(await runner.act(action, { text: text.get(), leadsTo: INBOX_PATH }))) return;
    text.set('');
    markedSessions.set([]);
    if (marks.get()?.length === 0) endMarking();
  };
  const isLocked = cannotWrite() || runner.isBusy || text.get().trim() === '';
  return (
    <section class="answer" aria-label="Reply to the marked sessions">
      {sessions.map((session) => (
        <p key={sessionRef(session)}>
          {plain(compact(sessionName(session), rowOf(session.task), explain(session, Date.now())).join(' · '))}
        </p>
      ))}
      <textarea rows={3} aria-label="Your reply" placeholder="Your reply to each" {...bound(text.get(), text.set)} />
      <div class="choices">
        {replyToMarked(sessions).map((action) => (
          <Button key={action.name} label={action.label} disabled={isLocked} act={() => send(action)} />
        ))}
      </div>
      <ErrorNotice failure={runner.failureOf('reply')} />
    </section>
  );
}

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
    if (await runner.act(action, { leadsTo: INBOX_PATH })) marks.set(markedSessions.get().length > 0 ? [] : undefined);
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
  const sessions = markedSessions.get();
  return (
    <SubView
      back={{ path: INBOX_PATH, label: 'Inbox' }}
      title={
        marks.get()?.length ? 'The marked asks' : sessions.length > 0 ? 'The marked sessions' : 'No ask is marked.'
      }
    >
      {sessions.length > 0 && <ReplyToMarked sessions={sessions} />}
      {plans ? <Review plans={plans} runner={runner} /> : <p class="muted">Looking…</p>}
      <ErrorNotice failure={runner.failureOf(undefined)} />
    </SubView>
  );
}
