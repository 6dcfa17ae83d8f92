import type { JSX, RenderableProps } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { actionsOf } from '../../../../domain/inbox/item';
import {
  byMark,
  countOf,
  isNarrowed,
  isToLookAt,
  knownQuota,
  projectsOf,
  type Section,
  section,
  sectionsOf,
  subjectsIn,
} from '../../../../domain/inbox/sections';
import type { Subject } from '../../../../domain/inbox/subject';
import { by } from '../../../../domain/order';
import { projectKey } from '../../../../domain/projects';
import { tookTheirDefault } from '../../../../domain/rulings/defaults';
import type { Mark } from '../../../../domain/sessions/mark';
import type { Status } from '../../../../domain/sessions/roll-up';
import { workingMarkOf } from '../../../../domain/sessions/rows';
import { describeQuota } from '../../../../domain/words/sessions';
import { cannotWrite } from '../fleet';
import { ActionButtons, useRunner } from '../kit/actions';
import { Button, bound, ErrorNotice, option, plain, SearchField, Tag } from '../kit/controls';
import { MarkSign } from '../kit/item';
import { inboxView, update } from '../kit/memory';
import { HISTORY_PATH, INBOX_PATH } from '../kit/route';
import { callApi, type Failure, useOnceTyped } from '../server';
import { Cards, MarkBar } from './cards';
import { marks } from './marked';
import { BlindSpots } from './spots';

/** The rows lack an ask's evidence and thread, so the server searches those. */
function useSearch(status: Status): { isPending: boolean; failure: Failure | undefined } {
  const { search } = inboxView.get();
  const words = useOnceTyped(search);
  const [answer, setAnswer] = useState<{ words: string; failure?: Failure }>();
  useEffect(() => {
    if (words.trim() === '') return;
    const stop = new AbortController();
    const take = (ids: string[], failure?: Failure): void => {
      if (stop.signal.aborted || inboxView.get().search !== words) return;
      update(inboxView, { found: new Set(ids) });
      setAnswer({ words, failure });
    };
    callApi<{ ids: string[] }>(`search?${new URLSearchParams({ words })}`, { signal: stop.signal }).then(
      ({ ids }) => take(ids),
      (failure: Failure) => take([], failure),
    );
    return () => stop.abort();
  }, [words, words === search, status]);
  const isCurrent = answer?.words === search;
  return { isPending: search.trim() !== '' && !isCurrent, failure: isCurrent ? answer.failure : undefined };
}

/** One control for both, as a thumb has little room: all, all by project, or one project. */
function ProjectPicker({ status }: { status: Status }): JSX.Element | null {
  const view = inboxView.get();
  const others = projectsOf(status).filter((name) => projectKey(name) !== projectKey(view.project));
  const names = view.project ? [view.project, ...others] : others;
  if (names.length < 2 && !view.project && !view.isGrouped) return null;
  const pick = (value: string): void =>
    update(inboxView, { isGrouped: value === 'grouped', project: value.startsWith('=') ? value.slice(1) : '' });
  const picked = view.project ? `=${view.project}` : view.isGrouped ? 'grouped' : 'all';
  return (
    <select aria-label="Projects" aria-keyshortcuts="P" {...bound(picked, pick)}>
      <option value="all">All projects</option>
      <option value="grouped">By project</option>
      <optgroup label="Only">{names.sort(by(projectKey)).map((name) => option(`=${name}`, name))}</optgroup>
    </select>
  );
}

/** A long column pushes the ones below it out of sight, so each has its count at the top too. */
function Overview({ columns }: { columns: Section[] }): JSX.Element | null {
  if (columns.length < 2) return null;
  const jumpTo = (at: number): void => document.querySelectorAll('.column')[at]?.scrollIntoView();
  return (
    <div class="overview">
      {columns.map(({ id, name, subjects }, at) => (
        <button key={id} type="button" onClick={() => jumpTo(at)}>
          {plain(name)} <Tag tone={subjects.length > 0 ? 'amber' : 'quiet'} text={String(countOf(subjects))} />
        </button>
      ))}
    </div>
  );
}

function Column({ column, nothing }: { column: Section; nothing: string }): JSX.Element {
  const { name, subjects } = column;
  const unsorted = countOf(subjects.filter(({ session }) => session?.notSorted));
  return (
    <section class={subjects.length > 0 ? 'column' : 'column empty'}>
      <h2>
        {plain(name)} <span class="count">{countOf(subjects)}</span>
        {unsorted > 0 && <Tag tone="outline" text={`${unsorted} not sorted`} />}
      </h2>
      {subjects.length > 0 ? <Cards {...column} /> : <p class="muted when-current">{nothing}</p>}
    </section>
  );
}

type GroupProps = RenderableProps<{ title: string; count: number; sign?: Mark }>;

function Group({ title, count, sign, children }: GroupProps): JSX.Element | null {
  if (count === 0) return null;
  return (
    <section class="group">
      <h2>
        {sign && <MarkSign mark={sign} />}
        {title} <span class="count">{count}</span>
      </h2>
      {children}
    </section>
  );
}

function drawGroup(group: Section): JSX.Element {
  const { id, name, subjects } = group;
  const sign = isToLookAt(group) ? undefined : workingMarkOf(subjects.flatMap(({ session }) => session ?? []));
  return (
    <Group key={id} title={name} count={countOf(subjects)} sign={sign}>
      <Cards {...group} />
      {group.type === 'unread' && <MarkAllRead unread={[group]} />}
    </Group>
  );
}

function MarkAllRead({ unread }: { unread: Section[] }): JSX.Element {
  const actions = subjectsIn(unread)
    .slice(0, 1)
    .flatMap((subject) => actionsOf(subject).filter(({ name }) => name === 'read-all'));
  const runner = useRunner();
  const act: typeof runner.act = (action) => runner.act(action, { leadsTo: INBOX_PATH });
  return <ActionButtons actions={actions} runner={{ ...runner, act }} isLocked={cannotWrite()} />;
}

function Quota({ quota }: Pick<Status, 'quota'>): JSX.Element {
  return (
    <Group title="Quota" count={quota.length}>
      <ul class="card">
        {quota.map((each) => (
          <li key={`${each.host} ${each.window}`} class="quota">
            <span>{plain(`${each.host}: ${describeQuota(each, Date.now())}`)}</span>
            {each.usedPercent !== null && <progress max={100} value={each.usedPercent} aria-label="Quota used" />}
          </li>
        ))}
      </ul>
    </Group>
  );
}

/** The board has a tab of its own, and a silent host is among the blind spots. */
export function Inbox({ status }: { status: Status }): JSX.Element {
  const view = inboxView.get();
  const { isPending, failure } = useSearch(status);
  const sections = sectionsOf(status, view);
  const ofType = (wanted: Section['type']): Section[] => sections.filter(({ type }) => type === wanted);
  const found = ofType('asks').filter(({ subjects }) => subjects.length > 0);
  const columns = view.isGrouped && found.length > 0 ? found : ofType('asks');
  const replies = (areStuck: boolean): Subject[] =>
    subjectsIn(ofType('replies')).filter(({ reply }) => Boolean(reply?.why) === areStuck);
  const queued = section('replies', 'Replies on their way', replies(false));
  const others = [
    ...sections.filter(isToLookAt),
    ...ofType('put-off'),
    ...ofType('sessions').flatMap(byMark),
    queued,
    ...ofType('unseen'),
  ];
  const noMatch = isPending || failure ? 'Looking…' : 'Nothing here matches.';
  const nothing = status.blindSpots.length > 0 ? 'No ask that we can see.' : 'Nothing here.';
  return (
    <>
      <BlindSpots subjects={subjectsIn(ofType('blind-spots'))} />
      {drawGroup(section('replies', 'Undelivered replies', replies(true), 'undelivered'))}
      {status.defaulted.length > 0 && (
        <a class="notice new-defaults" href={HISTORY_PATH}>
          <span>
            {tookTheirDefault(status.defaulted.length)}. <u>See what was chosen</u>
          </span>
        </a>
      )}
      <div class="list-tools">
        <SearchField {...bound(view.search, (search) => update(inboxView, { search, found: undefined }))} />
        <ProjectPicker status={status} />
        {(status.needs.length > 1 || status.sessions.length > 1) && (
          <Button label="Mark" disabled={cannotWrite() || marks.get() !== undefined} act={() => marks.set([])} />
        )}
      </div>
      <ErrorNotice failure={failure} />
      <MarkBar />
      <Overview columns={columns} />
      <div class="columns">
        {columns.map((column) => (
          <Column key={column.id} column={column} nothing={isNarrowed(view) ? noMatch : nothing} />
        ))}
      </div>
      <div class="groups">
        {others.map(drawGroup)}
        <Quota quota={knownQuota(status)} />
      </div>
    </>
  );
}
