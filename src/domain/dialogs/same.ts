import { by } from '../order';
import { isOwnAsk, type SessionRow } from '../sessions/rows';
import type { DialogRow } from '../sessions/transitions';
import { millis } from '../time';

// Identical permissions of one project are one item. `groupOf` says which are identical.

export interface Member {
  dialog: DialogRow & { id: string };
  session: SessionRow;
}

/** Each group of two or more, with its oldest dialog first. Only what can be answered, and is not put off, is grouped. */
export function groupsAmong(sessions: readonly SessionRow[]): Map<string, Member[]> {
  const groups = new Map<string, Member[]>();
  for (const session of sessions.filter(isOwnAsk)) {
    for (const dialog of session.dialogs) {
      const { id, group, answerable } = dialog;
      if (!id || !group || !answerable) continue;
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group)?.push({ dialog: { ...dialog, id }, session });
    }
  }
  const oldestFirst = by<Member>(({ dialog }) => millis(dialog.since));
  return new Map([...groups].flatMap(([name, all]) => (all.length > 1 ? [[name, all.sort(oldestFirst)]] : [])));
}

function withGroups(
  sessions: readonly SessionRow[],
  groupFor: (dialog: DialogRow) => string | undefined,
): SessionRow[] {
  const changed = (dialog: DialogRow): DialogRow => {
    const [{ group: _group, ...rest }, group] = [dialog, groupFor(dialog)];
    return group ? { ...rest, group } : rest;
  };
  return sessions.map((each) => (each.dialogs.length > 0 ? { ...each, dialogs: each.dialogs.map(changed) } : each));
}

/**
 * Gives `group` its final value, and takes it off each dialog that is in none. A dialog's origin is dropped from it, so
 * that hosts can share a group, unless one host has two projects of that name.
 */
export function withTrueGroups(sessions: readonly SessionRow[]): SessionRow[] {
  const bare = (group = ''): string => group.split('-')[0] ?? '';
  const [firstOnHost, ambiguous] = [new Map<string, string | undefined>(), new Set<string>()];
  for (const { host, dialogs } of sessions) {
    for (const { group } of dialogs) {
      const name = `${host} ${bare(group)}`;
      if (!firstOnHost.has(name)) firstOnHost.set(name, group);
      else if (firstOnHost.get(name) !== group) ambiguous.add(bare(group));
    }
  }
  const named = withGroups(sessions, ({ group }) => (ambiguous.has(bare(group)) ? group : bare(group)));
  const grouped = new Set([...groupsAmong(named).values()].flat().map(({ dialog }) => dialog.id));
  return withGroups(named, ({ id, group }) => (grouped.has(id ?? '') ? group : undefined));
}

export function hostsOf(members: readonly Member[]): string[] {
  return [...new Set(members.map(({ session }) => session.host))];
}

/** The group that a dialog is in. */
export function sameAs(id: string, sessions: readonly SessionRow[]): Member[] | undefined {
  return [...groupsAmong(sessions).values()].find((members) => members.some(({ dialog }) => dialog.id === id));
}
