import type { JSX } from 'preact';
import { ENTRY_STATUSES } from '../../../../domain/history/entries';
import { Fold, SearchField } from '../inbox/tools';
import { plain } from '../parts';

export const NO_FILTER = { search: '', project: '', host: '', status: '', since: '' };
export type Filter = typeof NO_FILTER;

const SPANS = { '': 'Any time', '1d': 'The last day', '7d': 'The last week', '30d': 'The last 30 days' };
const OUTCOMES = { '': 'Any', ...Object.fromEntries(ENTRY_STATUSES.map((status) => [status, status])) };

interface Props {
  filter: Filter;
  setFilter(filter: Filter): void;
  /** Names to suggest. An older entry may have another, so any can be typed. */
  known: Record<'project' | 'host', string[]>;
}

export function Filters({ filter, setFilter, known }: Props): JSX.Element {
  const bound = (
    name: keyof Filter,
  ): { value: string; onInput(event: { currentTarget: { value: string } }): void } => ({
    value: filter[name],
    onInput: ({ currentTarget }) => setFilter({ ...filter, [name]: currentTarget.value }),
  });
  const typed = (label: string, name: 'project' | 'host'): JSX.Element => (
    <label>
      {label}
      <input list={`known-${name}`} autocapitalize="off" {...bound(name)} />
      <datalist id={`known-${name}`}>
        {[...new Set(known[name])].map((each) => (
          <option key={each} value={plain(each)} />
        ))}
      </datalist>
    </label>
  );
  const picked = (label: string, name: keyof Filter, options: Record<string, string>): JSX.Element => (
    <label>
      {label}
      <select {...bound(name)}>
        {Object.entries(options).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
  const { search, ...rest } = filter;
  const inUse = Object.values(rest).filter(Boolean);
  return (
    <div>
      <SearchField value={search} change={(value) => setFilter({ ...filter, search: value })} />
      <Fold name="history filters" summary={inUse.length > 0 ? `Filters: ${inUse.join(', ')}` : 'Filters'}>
        <div class="filters">
          {typed('Project', 'project')}
          {typed('Host', 'host')}
          {picked('Outcome', 'status', OUTCOMES)}
          {picked('When', 'since', SPANS)}
        </div>
      </Fold>
    </div>
  );
}
