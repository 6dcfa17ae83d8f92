import { NeedsError } from '../errors';
import { type InProject, isInProject, projectOf } from '../projects';
import type { Fleet } from './fleet';
import { rollUp, type Status } from './roll-up';

/** One project's asks and sessions. `allClear` and the blind spots stay the fleet's: what we cannot see may be its. */
export function rollUpProject(fleet: Fleet, project: string, now: number): Status {
  const name = project.trim();
  if (name === '') throw new NeedsError('usage', 'The project is empty.', 'Give its name, as `needs status` shows it.');
  const isOurs = (record: InProject): boolean => isInProject(record, name);
  const whole = rollUp(fleet, now);
  const sessions = fleet.sessions.filter(isOurs);
  const defaulted = whole.defaulted.filter(isOurs);
  const part = rollUp({ ...fleet, rows: fleet.rows.filter(isOurs), defaulted, sessions }, now);
  const { allClear, blindSpots, hosts, quota } = whole;
  const replies = whole.replies.filter((reply) =>
    sessions.some(({ id, host }) => id === reply.sessionId && host === reply.host),
  );
  const others = [...whole.needs, ...whole.sessions].filter((record) => !isOurs(record)).map(projectOf);
  const elsewhere = { needsYou: Math.max(0, whole.needsYou - part.needsYou), projects: [...new Set(others)].sort() };
  return { ...part, allClear, blindSpots, hosts, quota, replies, filter: { project: name, elsewhere } };
}
