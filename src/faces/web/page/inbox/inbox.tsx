import type { JSX, RenderableProps } from 'preact';
import { projectKey } from '../../../../domain/projects';
import { otherSessions } from '../../../../domain/sessions/listing';
import type { Mark } from '../../../../domain/sessions/mark';
import type { Status } from '../../../../domain/sessions/roll-up';
import { workingMarkOf } from '../../../../domain/sessions/rows';
import { hasEveryWord } from '../../../../domain/text/words';
import { describeQuota } from '../../../words/sessions';
import { PagedList, plain, Tag, type ViewProps } from '../parts';
import { MarkSign, NeedCard, ReplyCard, SessionCard } from './cards';
import {
  countOf,
  type Item,
  inView,
  isNarrowed,
  type ListedReply,
  needItem,
  repliesOf,
  type Section,
  sectionsOf,
  sessionItems,
  waitItems,
} from './items';
import { MarkBar, type Marks, useMarks } from './marks';
import { useCardKeys } from './move';
import { BlindSpots, NewDefaults } from './notices';
import { ProjectPicker, SearchField } from './tools';
import { changeView, currentView } from './view';

type Props = ViewProps & { status: Status };

function Cards({ name, items, now, marks }: { name: string; items: Item[]; now: number; marks?: Marks }): JSX.Element {
  const draw = (item: Item): JSX.Element =>
    item.type === 'need' ? (
      <NeedCard key={item.path} {...item} now={now} marks={marks} />
    ) : (
      <SessionCard key={item.path} {...item} now={now} />
    );
  return <PagedList name={name} rows={items} draw={draw} />;
}

/** A long column pushes the ones below it out of sight, so each has its count at the top too. */
function Overview({ sections }: { sections: Section[] }): JSX.Element | null {
  if (sections.length < 2) return null;
  const jumpTo = (at: number): void => document.querySelectorAll('.column')[at]?.scrollIntoView();
  return (
    <div class="overview">
      {sections.map(({ id, name, items }, at) => (
        <button key={id} type="button" class="small" onClick={() => jumpTo(at)}>
          {plain(name)} <Tag tone={items.length > 0 ? 'amber' : 'quiet'}>{countOf(items)}</Tag>
        </button>
      ))}
    </div>
  );
}

type ColumnProps = Section & { now: number; marks: Marks | undefined; whenEmpty: string };

function Column({ id, name, items, whenEmpty, ...shared }: ColumnProps): JSX.Element {
  const unsorted = countOf(items.filter((item) => item.type === 'session' && item.session.notSorted));
  return (
    <section class={items.length > 0 ? 'column' : 'column empty'} data-column={id}>
      <h2>
        {plain(name)} <span class="count">{countOf(items)}</span>
        {unsorted > 0 && <Tag tone="outline">{unsorted} not sorted</Tag>}
      </h2>
      {items.length > 0 ? <Cards name={id} items={items} {...shared} /> : <p class="muted when-current">{whenEmpty}</p>}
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

function ItemGroup({ title, all, now }: { title: string; all: Item[]; now: number }): JSX.Element {
  const items = inView(all, currentView());
  const sign = workingMarkOf(items.flatMap((item) => (item.type === 'session' ? item.session : [])));
  return (
    <Group title={title} count={countOf(items)} sign={sign}>
      <Cards name={title} items={items} now={now} />
    </Group>
  );
}

function Replies({ title, replies, ...shared }: ViewProps & { title: string; replies: ListedReply[] }): JSX.Element {
  const draw = (reply: ListedReply): JSX.Element => <ReplyCard key={reply.id} reply={reply} {...shared} />;
  return (
    <Group title={title} count={replies.length}>
      <PagedList name={title} rows={replies} draw={draw} />
    </Group>
  );
}

function Quota({ status: { quota }, now }: Props): JSX.Element {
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

const GROUPS: [title: string, marks: Mark[]][] = [
  ['Needs a look', ['errored', 'unknown']],
  ['Working', ['working', 'on-its-work']],
  ['Done', ['done']],
  ['The rest', ['needs-you', 'parked', 'idle', 'stopped', 'ended']],
];

function isReplyInView({ text, sessionId, host, project = '' }: ListedReply): boolean {
  const view = currentView();
  const isOurs = !view.project || projectKey(project) === projectKey(view.project);
  return isOurs && hasEveryWord([text, sessionId, host, project], view.search);
}

/** What does not need the person now. */
function Groups(props: Props): JSX.Element {
  const { status, now, canWrite } = props;
  const others = otherSessions(status.sessions);
  const snoozed = status.snoozed.flatMap((row) => (row.type === 'need' ? needItem(row) : waitItems(row)));
  const queued = repliesOf(status).filter((reply) => !reply.why && isReplyInView(reply));
  return (
    <div class="groups">
      <ItemGroup title="Snoozed" all={snoozed} now={now} />
      {GROUPS.map(([title, marks]) => {
        const all = others.filter(({ mark }) => marks.includes(mark)).flatMap(sessionItems);
        return <ItemGroup key={title} title={title} all={all} now={now} />;
      })}
      <Replies title="Replies on their way" replies={queued} now={now} canWrite={canWrite} />
      <ItemGroup title="Ruled, not yet seen" all={status.undelivered.map(needItem)} now={now} />
      <Quota {...props} />
    </div>
  );
}

export function Inbox(props: Props): JSX.Element {
  const { status, now, canWrite } = props;
  const view = currentView();
  const marks = useMarks();
  useCardKeys();
  const sections = sectionsOf(status, view);
  const whenEmpty = isNarrowed(view)
    ? 'No ask matches.'
    : status.blindSpots.length > 0
      ? 'No ask that we can see.'
      : 'Nothing here.';
  const undelivered = repliesOf(status).filter(({ why }) => why);
  return (
    <>
      <BlindSpots status={status} />
      <Replies title="Undelivered replies" replies={undelivered} now={now} canWrite={canWrite} />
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
      <MarkBar {...marks} canWrite={canWrite} />
      <Overview sections={sections} />
      <div class="columns">
        {sections.map((section) => (
          <Column key={section.id} {...section} now={now} marks={canWrite ? marks : undefined} whenEmpty={whenEmpty} />
        ))}
      </div>
      <Groups {...props} />
    </>
  );
}
