import type { JSX, RenderableProps } from 'preact';
import type { NeedRow } from '../../../../domain/needs/view';
import type { Mark } from '../../../../domain/sessions/mark';
import type { Status } from '../../../../domain/sessions/roll-up';
import { isOwnAsk, type SessionRow, workingMarkOf } from '../../../../domain/sessions/rows';
import { isInColumn } from '../../../../domain/substates/in-column';
import { describeQuota } from '../../../words/sessions';
import { PagedList, plain, Tag, type ViewProps } from '../parts';
import { MarkSign, NeedCard, SessionCard } from './cards';

type Props = ViewProps & { status: Status };

function isNeed(row: NeedRow | SessionRow): row is NeedRow {
  return 'title' in row;
}

function Cards({ rows, ...shared }: ViewProps & { rows: (NeedRow | SessionRow)[] }): JSX.Element {
  const draw = (row: NeedRow | SessionRow): JSX.Element =>
    isNeed(row) ? (
      <NeedCard key={row.id} need={row} now={shared.now} />
    ) : (
      <SessionCard key={`${row.host}:${row.id}`} session={row} {...shared} />
    );
  return <PagedList rows={rows} draw={draw} />;
}

/** A long column pushes the ones below it out of sight, so each has its count at the top too. */
function Overview({ status: { columns } }: Props): JSX.Element | null {
  if (columns.length < 2) return null;
  const jumpTo = (id: string): void => document.querySelector(`[data-column="${id}"]`)?.scrollIntoView();
  return (
    <div class="overview">
      {columns.map(({ id, name, count }) => (
        <button key={id} type="button" class="small" onClick={() => jumpTo(id)}>
          {plain(name)} <Tag tone={count > 0 ? 'amber' : 'quiet'}>{count}</Tag>
        </button>
      ))}
    </div>
  );
}

function Columns({ status, ...shared }: Props): JSX.Element {
  // Waiting sessions are few, and would be lost under a long list of needs.
  const asks = [...status.sessions.filter(isOwnAsk), ...status.needs];
  return (
    <div class="columns">
      {status.columns.map(({ id, name, count }) => {
        const rows = asks.filter((ask) => isInColumn(ask, id));
        const unsorted = rows.filter((row) => !isNeed(row) && row.notSorted).length;
        return (
          <section key={id} class={count > 0 ? 'column' : 'column empty'} data-column={id}>
            <h2>
              {plain(name)} <span class="count">{count}</span>
              {unsorted > 0 && <Tag tone="outline">{unsorted} not sorted</Tag>}
            </h2>
            {count > 0 ? <Cards rows={rows} {...shared} /> : <p class="muted when-current">Nothing here.</p>}
          </section>
        );
      })}
    </div>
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

const GROUPS: [title: string, marks: Mark[]][] = [
  ['Needs a look', ['errored', 'unknown']],
  ['Working', ['working', 'on-its-work']],
  ['Done', ['done']],
  ['The rest', ['needs-you', 'parked', 'idle', 'stopped', 'ended']],
];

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

function BlindSpots({ status: { blindSpots } }: Props): JSX.Element | null {
  if (blindSpots.length === 0) return null;
  return (
    <div class="notice danger">
      <strong>Something may need you that cannot be seen from here.</strong>
      {blindSpots.slice(0, 8).map(({ message, mend }) => (
        <span key={message}>
          {plain(message)} <code>{plain(mend)}</code>
        </span>
      ))}
    </div>
  );
}

export function Inbox(props: Props): JSX.Element {
  const { status, ...shared } = props;
  const others = status.sessions.filter((session) => !isOwnAsk(session));
  return (
    <>
      <BlindSpots {...props} />
      <Overview {...props} />
      <Columns {...props} />
      <div class="groups">
        {GROUPS.map(([title, marks]) => {
          const rows = others.filter(({ mark }) => marks.includes(mark));
          return (
            <Group key={title} title={title} count={rows.length} sign={workingMarkOf(rows)}>
              <Cards rows={rows} {...shared} />
            </Group>
          );
        })}
        <Group title="Ruled, not yet seen" count={status.undelivered.length}>
          <Cards rows={status.undelivered} {...shared} />
        </Group>
        <Quota {...props} />
      </div>
    </>
  );
}
