import type { JSX } from 'preact';
import type { NeedRow } from '../../../../domain/needs/view';
import { sessionPath } from '../../../../domain/notices/paths';
import type { Mark } from '../../../../domain/sessions/mark';
import { isHealthInDoubt, isOwnAsk, type SessionRow } from '../../../../domain/sessions/rows';
import { rowOf } from '../../../../domain/text/visible';
import { fateOfReply } from '../../../words/done';
import { ageOf, originOf, stateOf, withBranch } from '../../../words/needs';
import { explain, MARK_WORDS, waitWord } from '../../../words/sessions';
import { timeLeft } from '../../../words/snooze';
import { usageParts } from '../../../words/usage';
import { ConfirmButton, ErrorNotice, plain, Tag, useWriter, type ViewProps } from '../parts';
import type { Item, ListedReply } from './items';
import { type Marks, markOf, Recommendation, toggleMark } from './marks';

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

function timeOf(since: string, snoozedUntil: string | null | undefined, now: number): string {
  return snoozedUntil ? `back in ${timeLeft(snoozedUntil, now)}` : ageOf(since, now);
}

type CardProps<Type> = Item & { type: Type; now: number };

/** With `marks`, it can be marked. */
export function NeedCard({ need, path, now, marks }: CardProps<'need'> & { marks: Marks | undefined }): JSX.Element {
  const markByKey = ({ key, repeat, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (marks && key === 'v' && !repeat && !ctrlKey && !metaKey) toggleMark(marks, need);
  };
  return (
    <li class="markable">
      {marks?.marked && (
        <label>
          <input
            type="checkbox"
            aria-label={`Mark: ${plain(need.title)}`}
            checked={markOf(marks, need) !== undefined}
            onClick={() => toggleMark(marks, need)}
          />
        </label>
      )}
      <a class="card" href={path} data-need={need.id} onKeyDown={markByKey}>
        <strong>{plain(need.title)}</strong>
        <span class="clamp">{plain(need.why)}</span>
        {marks?.marked && <Recommendation need={need} marks={marks} />}
        <span class="spread">
          <NeedTags need={need} now={now} />
          <small>
            {originOf(need)} · {timeOf(need.createdAt, need.snoozedUntil, now)}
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

/** A session, or one of its dialogs. The card only leads to the page, where all of it is on view. */
export function SessionCard({ session, dialog, path, now }: CardProps<'session'>): JSX.Element {
  const { id, host, agent, mark, loc, project, branch, notSorted, snoozedUntil } = session;
  const text = dialog ? rowOf(dialog.text) : explain(session);
  return (
    <li>
      <a class="card" href={path} data-session={id} data-mark={mark}>
        <strong class="who">
          <MarkSign mark={mark} />
          {plain(`${withBranch(project, branch)} on ${host} ${loc ?? ''}`.trim())}
        </strong>
        {text && <span class="clamp">{plain(text)}</span>}
        {notSorted && <small>Not sorted: {plain(notSorted)}</small>}
        <span class="spread">
          <span class="tags">
            <Tag tone={isOwnAsk(session) ? 'amber' : mark === 'errored' ? 'danger' : 'quiet'}>
              {dialog?.type ?? waitWord(session) ?? MARK_WORDS[mark]}
            </Tag>
            {dialog && !dialog.answerable && <Tag tone="outline">in its pane</Tag>}
            {isHealthInDoubt(session) && <Tag tone="outline">health unknown</Tag>}
          </span>
          <small>
            {plain(agent)} · {timeOf((dialog ?? session).since, snoozedUntil, now)}
            {usageOf(session)}
          </small>
        </span>
      </a>
    </li>
  );
}

export function ReplyCard({ reply, now, canWrite }: ViewProps & { reply: ListedReply }): JSX.Element {
  const { id, host, sessionId, project, text, status, why, at } = reply;
  const { write, isBusy, failure } = useWriter();
  return (
    <li class="card">
      <a href={sessionPath({ host, id: sessionId })}>
        <strong>{plain(`To ${project ?? sessionId} on ${host}`)}</strong>
      </a>
      <span class="value">{plain(text)}</span>
      {status !== 'queued' && <small>{plain(fateOfReply(reply))}</small>}
      <span class="spread">
        <span class="tags">
          <Tag tone={why ? 'danger' : 'quiet'}>{status}</Tag>
          <small>{ageOf(at, now)}</small>
        </span>
        <ConfirmButton
          label="Clear"
          warning="Really clear this reply"
          disabled={!canWrite || isBusy}
          act={() => write(`replies/${id}/clear`, {})}
        />
      </span>
      <ErrorNotice failure={failure} />
    </li>
  );
}
