import type { Ruler } from '../../../schemas/ruling';
import type { HistoryEntry } from '../history/entries';

export function rulesNamed(rules: readonly string[] = []): string {
  return rules.map((words) => ` “${words}”`).join(',');
}

const RULERS = { person: 'the person', agent: 'an agent', default: 'default', rule: 'rule' };

/** What came of it, in a few words. */
export function outcomeOf({ type, status, chosen, ruling }: HistoryEntry): string {
  if (type === 'reply') return chosen || 'reply';
  if (status === 'closed') return `too late: ${chosen}`;
  if (ruling?.only) return `part of ${chosen}`;
  return status === 'withdrawn' ? status : chosen || 'answered in words';
}

/** Whether it reached the agent, and the files. */
function fateOf({ type, status, seen, appliedAt, leftInFiles, ruling }: HistoryEntry): string {
  if (type === 'reply') return status;
  if (status === 'closed') return 'its pane was first';
  const part = ruling?.only ? 'that part ' : '';
  const applied = appliedAt === undefined || leftInFiles ? '' : `${part}${appliedAt ? '' : 'not '}applied`;
  const told = status === 'withdrawn' ? '' : seen ? 'seen by the agent' : 'not seen by the agent';
  return [told, applied].filter(Boolean).join(', ');
}

export function accountOf(entry: HistoryEntry, reader?: Ruler): string {
  const outcome = entry.by
    ? `${outcomeOf(entry)}, by ${entry.by === 'person' && reader === 'person' ? 'you' : RULERS[entry.by]}${rulesNamed(entry.rules)}`
    : 'ruled in another tool, or on a host not trusted here';
  return [outcome, fateOf(entry)].filter(Boolean).join(' · ');
}

export function leftInFilesWords({ id, host, leftInFiles, ruling }: HistoryEntry): string | undefined {
  const what = ruling?.only ? 'Some of what was left' : 'A change that is no longer chosen';
  return (
    leftInFiles && `${what} was applied, and is still in the files. On ${host}, \`needs revert ${id}\` takes it out.`
  );
}

export function whoseOf({ project, host }: HistoryEntry): string {
  return project ? `${project} on ${host}` : host;
}

/** By the local clock. */
export function whenOf({ at }: Pick<HistoryEntry, 'at'>): string {
  const time = new Date(at);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}
