import { messageOf, orNothing } from '../../domain/errors';
import { firstIdOf } from '../../domain/needs/ids';
import { defaultAppliesDiff } from '../../domain/needs/rules';
import { isPastDeadline, isUndelivered, rowOf } from '../../domain/needs/view';
import { whyNoDefault } from '../../domain/rulings/defaults';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { type LiveNeeds, liveNeeds } from '../../store/index/need-index';
import { RULINGS } from '../../store/kinds/needs';
import type { Unreadable } from '../../store/records/collection';
import { NeedReader } from '../../store/records/need-reader';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';
import { unreadableAtPeers } from '../sync/peer-gaps';
import { syncStore } from '../sync/sync';
import { findNeed, withNeed } from './find';
import { whyPersonOnly } from './person-only';
import { announceForeignDefault, recordRuling } from './record-ruling';
import { whyAgainstPerson } from './repeats';
import { startCountingDefaults } from './seen-defaults';
import { evidenceStateHere } from './show';

export interface Defaults {
  taken: { id: string; title: string; key: string }[];
  /** Needs past their deadline that stay open. */
  left: { id: string; title: string; reason: string }[];
  unreadable: Unreadable[];
  storeMissing?: true;
}

/** Why the default may not be taken now; nothing where it may. `atPeers` are the files that a sync could not read. */
export function obstacleToDefault(
  context: Context,
  found: NeedWithRulings,
  atPeers: Unreadable[] = [],
): string | undefined {
  const theirs = atPeers
    .map(({ file }) => file)
    .filter((file) => file.includes(`/${RULINGS.folder}/`) && file.includes(firstIdOf(found.need)));
  const reason = whyNoDefault({ ...found, unreadableRulings: [...found.unreadableRulings, ...theirs] }, () =>
    evidenceStateHere(context, found.need),
  );
  if (reason) return reason;
  const { snoozedUntil, overdue, defaultAt, decideBy } = rowOf(found, context.now());
  if (snoozedUntil) return `the person has snoozed it until ${snoozedUntil}`;
  if (!overdue)
    return defaultAt === decideBy ? 'it is not due' : `the person has until ${defaultAt}, as it had been put off`;
  const guarded = defaultAppliesDiff(found.need) ? whyPersonOnly(context, found.need) : undefined;
  return guarded ?? whyAgainstPerson(context, found.need, found.need.default);
}

/** Checks again under the lock, so that no ruling can slip in. It gives the reason where no default was taken. */
export function takeDefault(context: Context, { need }: NeedWithRulings, atPeers: Unreadable[]): string | undefined {
  // A failure here must not keep the asker waiting, and `tick` tries again.
  orNothing(() => startCountingDefaults(context));
  return withNeed(context, need, (found, { store }) => {
    const obstacle = obstacleToDefault(context, found, atPeers);
    if (!obstacle) recordRuling(context, store, found, { key: found.need.default, note: '', hold: false }, 'default');
    return obstacle;
  });
}

/** Takes the default of each need that is past its deadline, in this store as it stands. */
export function takeDueDefaults(context: Context, atPeers: Unreadable[] = [], live?: LiveNeeds): Defaults {
  const { store, onProgress } = context;
  if (!storeExists(store)) return { taken: [], left: [], unreadable: [], storeMissing: true };
  const now = context.now();
  const { rows, unreadable } = live ?? liveNeeds(store, now, { onProgress });
  const due = rows.filter((row) => row.status === 'open' && isPastDeadline(row, now));
  const report: Defaults = { taken: [], left: [], unreadable: [...unreadable, ...atPeers] };
  const arrived = rows.filter(
    (row) => row.status === 'defaulted' && row.pane.host === store.host && isUndelivered(row, now),
  );
  const needReader = due.length + arrived.length > 0 ? new NeedReader(store) : undefined;
  for (const row of arrived) orNothing(() => announceForeignDefault(context, findNeed(context, row, needReader)));
  for (const row of due) {
    const { id, title } = row;
    let found: NeedWithRulings;
    try {
      found = findNeed(context, row, needReader);
    } catch (error) {
      report.left.push({ id, title, reason: messageOf(error) });
      continue;
    }
    const reason = obstacleToDefault(context, found) ?? takeDefault(context, found, atPeers);
    if (reason) report.left.push({ id, title, reason });
    else report.taken.push({ id, title, key: found.need.default });
  }
  return report;
}

/** The person may have ruled on another machine. A peer that cannot be reached must not strand the asker, though. */
export function tryPeers(context: Context): { unreachable: string[]; unreadable: Unreadable[] } {
  if (context.config.peers.length === 0) return { unreachable: [], unreadable: [] };
  const report = syncStore(context);
  const unreachable = report.peers.filter(({ error }) => error).map(({ dir }) => dir);
  return { unreachable, unreadable: unreadableAtPeers(context, report) };
}

export function takeDefaults(context: Context): Defaults & { unreachable: string[] } {
  const { unreachable, unreadable } = tryPeers(context);
  return { ...takeDueDefaults(context, unreadable), unreachable };
}
