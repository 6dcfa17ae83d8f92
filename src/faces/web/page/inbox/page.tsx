import type { JSX, RenderableProps } from 'preact';
import {
  byMark,
  countOf,
  isNarrowed,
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
import type { BlindSpot } from '../../../../domain/sessions/causes';
import type { Mark } from '../../../../domain/sessions/mark';
import type { Status } from '../../../../domain/sessions/roll-up';
import { workingMarkOf } from '../../../../domain/sessions/rows';
import { describeQuota } from '../../../../domain/words/sessions';
import { cannotWrite } from '../fleet';
import { Button, bound, Fold, Notice, option, plain, SearchField, Tag } from '../kit/controls';
import { MarkSign } from '../kit/item';
import { inboxView, update } from '../kit/memory';
import { HISTORY_PATH } from '../kit/route';
import { Cards, MarkBar, marks } from './cards';

const SPOTS_IN_SIGHT = 3;

function spotLine({ message, mend }: BlindSpot, at: number): JSX.Element {
  return (
    <p key={at}>
      {plain(message)} In a terminal: <code>{plain(mend)}</code>
    </p>
  );
}

function BlindSpots({ subjects }: { subjects: Subject[] }): JSX.Element | null {
  const spots = subjects.flatMap(({ spot }) => spot ?? []);
  if (spots.length === 0) return null;
  const rest = spots.slice(SPOTS_IN_SIGHT);
  return (
    <Notice tone="danger blind-spots" heading="Something may need you that cannot be seen from here.">
      {spots.slice(0, SPOTS_IN_SIGHT).map(spotLine)}
      {rest.length > 0 && (
        <Fold name="blind spots" summary={`${rest.length} more`}>
          {rest.map(spotLine)}
        </Fold>
      )}
    </Notice>
  );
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
  const sign = workingMarkOf(subjects.flatMap(({ session }) => session ?? []));
  return (
    <Group key={id} title={name} count={countOf(subjects)} sign={sign}>
      <Cards {...group} />
    </Group>
  );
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
  const sections = sectionsOf(status, view);
  const ofType = (wanted: Section['type']): Section[] => sections.filter(({ type }) => type === wanted);
  const found = ofType('asks').filter(({ subjects }) => subjects.length > 0);
  const columns = view.isGrouped && found.length > 0 ? found : ofType('asks');
  const replies = (areStuck: boolean): Subject[] =>
    subjectsIn(ofType('replies')).filter(({ reply }) => Boolean(reply?.why) === areStuck);
  const queued = section('replies', 'Replies on their way', replies(false));
  const others = [...ofType('put-off'), ...ofType('sessions').flatMap(byMark), queued, ...ofType('unseen')];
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
        <SearchField {...bound(view.search, (search) => update(inboxView, { search }))} />
        <ProjectPicker status={status} />
        {status.needs.length > 1 && (
          <Button label="Mark" disabled={cannotWrite() || marks.get() !== undefined} act={() => marks.set([])} />
        )}
      </div>
      <MarkBar />
      <Overview columns={columns} />
      <div class="columns">
        {columns.map((column) => (
          <Column key={column.id} column={column} nothing={isNarrowed(view) ? 'No ask matches.' : nothing} />
        ))}
      </div>
      <div class="groups">
        {others.map(drawGroup)}
        <Quota quota={status.quota} />
      </div>
    </>
  );
}
