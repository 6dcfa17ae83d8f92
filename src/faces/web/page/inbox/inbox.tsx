import type { JSX, RenderableProps } from 'preact';
import {
  byMark,
  countOf,
  isNarrowed,
  type Section,
  section,
  sectionsOf,
  subjectsIn,
} from '../../../../domain/inbox/sections';
import type { Subject } from '../../../../domain/inbox/subject';
import { tookTheirDefault } from '../../../../domain/rulings/defaults';
import type { Mark } from '../../../../domain/sessions/mark';
import type { Status } from '../../../../domain/sessions/roll-up';
import { type BlindSpot, workingMarkOf } from '../../../../domain/sessions/rows';
import { describeQuota } from '../../../../domain/words/sessions';
import { PagedList, plain, type StatusProps, Tag } from '../kit/controls';
import { useCardKeys } from '../kit/input';
import { MarkSign } from '../kit/item';
import { changeView, currentView } from '../kit/memory';
import { HISTORY_PATH } from '../kit/route';
import { ItemCard, ReplyCard } from './cards';
import { MarkBar, type Marks, useMarks } from './marks';
import { Fold, ProjectPicker, SearchField } from './tools';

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
    <div class="notice danger blind-spots">
      <strong>Something may need you that cannot be seen from here.</strong>
      {spots.slice(0, SPOTS_IN_SIGHT).map(spotLine)}
      {rest.length > 0 && (
        <Fold name="blind spots" summary={`${rest.length} more`}>
          {rest.map(spotLine)}
        </Fold>
      )}
    </div>
  );
}

function NewDefaults({ status: { defaulted } }: { status: Status }): JSX.Element | null {
  if (defaulted.length === 0) return null;
  return (
    <a class="notice new-defaults" href={HISTORY_PATH}>
      <span>
        {tookTheirDefault(defaulted.length)}. <u>See what was chosen</u>
      </span>
    </a>
  );
}

type ListProps = StatusProps & { section: Section; marks?: Marks | undefined };

function Cards({ section: { id, subjects }, marks, ...shared }: ListProps): JSX.Element {
  const draw = (subject: Subject): JSX.Element =>
    subject.reply ? (
      <ReplyCard key={subject.ref} subject={subject} {...shared} />
    ) : (
      <ItemCard key={subject.ref} subject={subject} now={shared.now} marks={marks} />
    );
  return <PagedList name={id} rows={subjects} draw={draw} />;
}

/** A long column pushes the ones below it out of sight, so each has its count at the top too. */
function Overview({ columns }: { columns: Section[] }): JSX.Element | null {
  if (columns.length < 2) return null;
  const jumpTo = (at: number): void => document.querySelectorAll('.column')[at]?.scrollIntoView();
  return (
    <div class="overview">
      {columns.map(({ id, name, subjects }, at) => (
        <button key={id} type="button" class="small" onClick={() => jumpTo(at)}>
          {plain(name)} <Tag tone={subjects.length > 0 ? 'amber' : 'quiet'}>{countOf(subjects)}</Tag>
        </button>
      ))}
    </div>
  );
}

function Column(props: ListProps): JSX.Element {
  const { name, subjects } = props.section;
  const unsorted = countOf(subjects.filter(({ session }) => session?.notSorted));
  const nothing = props.status.blindSpots.length > 0 ? 'No ask that we can see.' : 'Nothing here.';
  return (
    <section class={subjects.length > 0 ? 'column' : 'column empty'}>
      <h2>
        {plain(name)} <span class="count">{countOf(subjects)}</span>
        {unsorted > 0 && <Tag tone="outline">{unsorted} not sorted</Tag>}
      </h2>
      {subjects.length > 0 ? (
        <Cards {...props} />
      ) : (
        <p class="muted when-current">{isNarrowed(currentView()) ? 'No ask matches.' : nothing}</p>
      )}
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

function SectionGroup(props: ListProps): JSX.Element {
  const { name, subjects } = props.section;
  return (
    <Group
      title={name}
      count={countOf(subjects)}
      sign={workingMarkOf(subjects.flatMap(({ session }) => session ?? []))}
    >
      <Cards {...props} />
    </Group>
  );
}

function Quota({ status: { quota }, now }: StatusProps): JSX.Element {
  return (
    <Group title="Quota" count={quota.length}>
      <ul class="card">
        {quota.map((each) => (
          <li key={`${each.host} ${each.window}`} class="quota">
            <span>{plain(`${each.host}: ${describeQuota(each, now)}`)}</span>
            {each.usedPercent !== null && <progress max={100} value={each.usedPercent} aria-label="Quota used" />}
          </li>
        ))}
      </ul>
    </Group>
  );
}

/** The board has a tab of its own, and a silent host is among the blind spots. */
export function Inbox(props: StatusProps): JSX.Element {
  const { status, canWrite } = props;
  const view = currentView();
  const marks = useMarks();
  useCardKeys();
  const sections = sectionsOf(status, view);
  const ofType = (wanted: Section['type']): Section[] => sections.filter(({ type }) => type === wanted);
  const found = ofType('asks').filter(({ subjects }) => subjects.length > 0);
  const columns = view.isGrouped && found.length > 0 ? found : ofType('asks');
  const replies = subjectsIn(ofType('replies'));
  const undelivered = section(
    'replies',
    'Undelivered replies',
    replies.filter(({ reply }) => reply?.why),
    'undelivered',
  );
  const queued = section(
    'replies',
    'Replies on their way',
    replies.filter(({ reply }) => !reply?.why),
  );
  const others = [...ofType('put-off'), ...ofType('sessions').flatMap(byMark), queued, ...ofType('unseen')];
  return (
    <>
      <BlindSpots subjects={subjectsIn(ofType('blind-spots'))} />
      <SectionGroup section={undelivered} {...props} />
      <NewDefaults status={status} />
      <div class="list-tools">
        <SearchField value={view.search} change={(search) => changeView({ search })} />
        <ProjectPicker status={status} view={view} />
        {status.needs.length > 1 && (
          <button type="button" disabled={!canWrite || marks.marked !== undefined} onClick={() => marks.setMarked([])}>
            Mark
          </button>
        )}
      </div>
      <MarkBar {...marks} status={status} canWrite={canWrite} />
      <Overview columns={columns} />
      <div class="columns">
        {columns.map((column) => (
          <Column key={column.id} section={column} marks={canWrite ? marks : undefined} {...props} />
        ))}
      </div>
      <div class="groups">
        {others.map((each) => (
          <SectionGroup key={each.id} section={each} {...props} />
        ))}
        <Quota {...props} />
      </div>
    </>
  );
}
