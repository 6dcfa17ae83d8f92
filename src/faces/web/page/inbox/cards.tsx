import type { JSX } from 'preact';
import type { NeedRow } from '../../../../domain/needs/view';
import { DISMISSABLE } from '../../../../domain/sessions/dismissable';
import type { Mark } from '../../../../domain/sessions/mark';
import { isHealthInDoubt, type SessionRow } from '../../../../domain/sessions/rows';
import { lastPartOf } from '../../../../domain/text/words';
import { ageOf, originOf, stateOf } from '../../../words/needs';
import { explain, MARK_WORDS, WAIT_WORDS } from '../../../words/sessions';
import { usageParts } from '../../../words/usage';
import { ErrorNotice, plain, Tag, useWriter, type ViewProps } from '../parts';

function toneOf({ status, held, level, overdue }: NeedRow): string {
  if (status !== 'open' || held) return 'quiet';
  return level === 'blocking' || overdue ? 'amber' : 'outline';
}

export function NeedTags({ need, now }: { need: NeedRow; now: number }): JSX.Element {
  return (
    <span class="tags">
      <Tag tone={toneOf(need)}>{stateOf(need, now)}</Tag>
      <Tag>{need.kind}</Tag>
      {need.impact !== 'low' && <Tag tone={need.impact === 'high' ? 'danger' : 'quiet'}>{need.impact} impact</Tag>}
    </span>
  );
}

export function NeedCard({ need, now }: { need: NeedRow; now: number }): JSX.Element {
  return (
    <li>
      <a class="card" href={`#/need/${need.id}`} data-need={need.id}>
        <strong>{plain(need.title)}</strong>
        <span class="clamp">{plain(need.why)}</span>
        <span class="spread">
          <NeedTags need={need} now={now} />
          <small>
            {originOf(need)} · {ageOf(need.createdAt, now)}
          </small>
        </span>
      </a>
    </li>
  );
}

export function MarkSign({ mark }: { mark: Mark }): JSX.Element {
  if (mark !== 'on-its-work') return <span class={`sign ${mark}`} aria-hidden="true" />;
  return (
    <svg class="hourglass" viewBox="0 0 16 16" role="img">
      <title>Waits on its own background work, not on you</title>
      <path d="M3.5 1.5h9m-9 13h9M4.5 1.5c0 5 7 8 7 13m0-13c0 5-7 8-7 13" />
    </svg>
  );
}

function usageOf(session: SessionRow): string {
  if (session.contextUsedPercent === null && session.cost === null) return '';
  return ` · ${usageParts(session).join(' · ')}`;
}

export function SessionCard({ session, now, canWrite }: ViewProps & { session: SessionRow }): JSX.Element {
  const { id, host, agent, mark, since, wait, notSorted } = session;
  const { write, isBusy, failure } = useWriter();
  const dismiss = (): unknown => write(`sessions/${encodeURIComponent(id)}/dismiss`, { host, since });
  return (
    <li class="card" data-session={id} data-mark={mark}>
      <span class="spread">
        <strong class="who">
          <MarkSign mark={mark} />
          {plain(`${host} ${session.loc ?? lastPartOf(session.cwd)}`)}
        </strong>
        {canWrite && DISMISSABLE.includes(mark) && (
          <button type="button" class="small" disabled={isBusy} onClick={dismiss}>
            Dismiss
          </button>
        )}
      </span>
      {explain(session) && <span class="clamp">{plain(explain(session))}</span>}
      {notSorted && <small>Not sorted: {plain(notSorted)}</small>}
      <span class="spread">
        <span class="tags">
          <Tag tone={wait ? 'amber' : mark === 'errored' ? 'danger' : 'quiet'}>
            {wait ? (WAIT_WORDS[wait.type] ?? wait.type) : MARK_WORDS[mark]}
          </Tag>
          {notSorted && <Tag tone="outline">Not sorted</Tag>}
          {isHealthInDoubt(session) && <Tag tone="outline">health unknown</Tag>}
        </span>
        <small>
          {plain(agent)} · {ageOf(since, now)}
          {usageOf(session)}
        </small>
      </span>
      <ErrorNotice failure={failure} />
    </li>
  );
}
