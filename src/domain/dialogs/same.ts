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

/** Takes `group` off each dialog that is in none. */
export function withTrueGroups(sessions: readonly SessionRow[]): SessionRow[] {
  const grouped = new Set([...groupsAmong(sessions).values()].flat().map(({ dialog }) => dialog.id));
  const checked = ({ group, ...dialog }: DialogRow): DialogRow =>
    grouped.has(dialog.id ?? '') ? { ...dialog, group } : dialog;
  return sessions.map((each) => (each.dialogs.length > 0 ? { ...each, dialogs: each.dialogs.map(checked) } : each));
}

/** The group that a dialog is in. */
export function sameAs(id: string, sessions: readonly SessionRow[]): Member[] | undefined {
  return [...groupsAmong(sessions).values()].find((members) => members.some(({ dialog }) => dialog.id === id));
}
