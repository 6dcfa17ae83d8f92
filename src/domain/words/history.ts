import type { HistoryEntry } from '../history/entries';

const RULERS = { person: 'the person', agent: 'an agent', default: 'default' };

/** What came of it, in a few words. */
export function outcomeOf({ type, status, chosen }: HistoryEntry): string {
  if (type === 'reply') return 'reply';
  if (status === 'closed') return `too late: ${chosen}`;
  return status === 'withdrawn' ? status : chosen || 'answered in words';
}

/** Whether it reached the agent, and the files. */
function fateOf({ type, status, seen, appliedAt }: HistoryEntry): string {
  if (type === 'reply') return status;
  if (status === 'closed') return 'its pane was first';
  const applied = appliedAt === undefined ? '' : appliedAt ? 'applied' : 'not applied';
  const told = status === 'withdrawn' ? '' : seen ? 'seen by the agent' : 'not seen by the agent';
  return [told, applied].filter(Boolean).join(', ');
}

export function accountOf(entry: HistoryEntry): string {
  const outcome = entry.by
    ? `${outcomeOf(entry)}, by ${RULERS[entry.by]}`
    : 'ruled in another tool, or on a host not trusted here';
  return [outcome, fateOf(entry)].filter(Boolean).join(' · ');
}

export function whoseOf({ project, host }: HistoryEntry): string {
  return project ? `${project} on ${host}` : host;
}

/** By the local clock. */
export function whenOf({ at }: HistoryEntry): string {
  const time = new Date(at);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}
