import { describeDeferral, isPutOff } from '../../domain/deferral';
import { messageOf, orNothing } from '../../domain/errors';
import { firstIdOf } from '../../domain/needs/ids';
import { defaultAppliesDiff } from '../../domain/needs/rules';
import { isPastDeadline, isUndelivered, rowOf } from '../../domain/needs/view';
import { whyNoDefault } from '../../domain/rulings/defaults';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { type IndexedNeeds, liveNeeds } from '../../store/index/needs';
import { RULINGS } from '../../store/kinds/all';
import type { Unreadable } from '../../store/records/collection';
import { NeedReader } from '../../store/records/need-reader';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';
import { unreadableAtPeers } from '../sync/peer-gaps';
import { type SyncReport, syncStore } from '../sync/sync';
import { announceForeignDefault, findNeed, recordRuling, withNeed } from './find';
import { peerName, peerThatMayHaveRuling } from './other-hosts';
import { whyPersonOnly } from './plain-diff';
import { whyAgainstPerson } from './repeats';
import { evidenceStateHere } from './show';
import { startCountingDefaults } from './shown';

export interface Defaults {
  taken: { id: string; title: string; key: string }[];
  /** Needs past their deadline that stay open. */
  left: {
    id: string;
    title: string;
    reason: string;
    /** A peer or an unverified word is in the way, which the person can mend. */
    isHeldUp?: true;
  }[];
  unreadable: Unreadable[];
  storeMissing?: true;
}

/** What the sync before a default could not learn. */
export interface PeerGaps {
  /** The peers that could not be synced. */
  unreachable: string[];
  /** The files of theirs that could not be read. */
  unreadable: Unreadable[];
}

export function gapsIn(context: Context, report: SyncReport): PeerGaps {
  const unreachable = report.peers.filter(({ error }) => error).map(({ dir }) => dir);
  return { unreachable, unreadable: unreadableAtPeers(context, report) };
}

const NO_GAPS: PeerGaps = { unreachable: [], unreadable: [] };

/** Why the default may not be taken now; nothing where it may. */
export function obstacleToDefault(context: Context, found: NeedWithRulings, gaps = NO_GAPS): string | undefined {
  const theirs = gaps.unreadable
    .map(({ file }) => file)
    .filter((file) => file.includes(`/${RULINGS.folder}/`) && file.includes(firstIdOf(found.need)));
  const reason = whyNoDefault({ ...found, unreadableRulings: [...found.unreadableRulings, ...theirs] }, () =>
    evidenceStateHere(context, found.need),
  );
  if (reason) return reason;
  const row = rowOf(found, context.now());
  const { overdue, defaultAt, decideBy } = row;
  if (isPutOff(row)) return describeDeferral(row);
  if (!overdue)
    return defaultAt === decideBy ? 'it is not due' : `the person has until ${defaultAt}, as it had been put off`;
  const { need } = found;
  const appliesDiff = defaultAppliesDiff(need);
  const against = (appliesDiff && whyPersonOnly(context, need)) || whyAgainstPerson(context, need, need.default);
  if (against || !appliesDiff) return against;
  const peer = peerThatMayHaveRuling(context, need, gaps.unreachable);
  return (
    peer &&
    `it would apply a diff, and the peer ${peerName(peer)}, which may hold the person's ruling, cannot be synced`
  );
}

/** Checks again under the lock, so that no ruling can slip in. It gives the reason where no default was taken. */
export function takeDefault(context: Context, { need }: NeedWithRulings, gaps: PeerGaps): string | undefined {
  // A failure here must not keep the asker waiting, and `tick` tries again.
  orNothing(() => startCountingDefaults(context));
  const unreached = gaps.unreachable.length > 0 ? gaps.unreachable.map(peerName) : undefined;
  return withNeed(context, need, (found, { store }) => {
    const obstacle = obstacleToDefault(context, found, gaps);
    const decision = { kind: 'answer', key: found.need.default, note: '', unreached } as const;
    if (!obstacle) recordRuling(context, store, found, decision, 'default');
    return obstacle;
  });
}

/** Takes the default of each need that is past its deadline, in this store as it stands. */
export function takeDueDefaults(context: Context, gaps = NO_GAPS, live?: IndexedNeeds): Defaults {
  const { store, onProgress } = context;
  if (!storeExists(store)) return { taken: [], left: [], unreadable: [], storeMissing: true };
  const now = context.now();
  const { current, foreignDefaults, unreadable } = live ?? liveNeeds(store, now, { onProgress });
  const due = current.filter((row) => row.status === 'open' && isPastDeadline(row, now));
  const report: Defaults = { taken: [], left: [], unreadable: [...unreadable, ...gaps.unreadable] };
  const arrived = foreignDefaults.filter((row) => row.pane.host === store.host && isUndelivered(row, now));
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
    const obstacle = obstacleToDefault(context, found);
    const reason = obstacle ?? takeDefault(context, found, gaps);
    if (reason) report.left.push({ id, title, reason, ...((!obstacle || row.unverified) && { isHeldUp: true }) });
    else report.taken.push({ id, title, key: found.need.default });
  }
  return report;
}

/** Syncs before a default is taken, as the person may have ruled on another machine. */
export function tryPeers(context: Context): PeerGaps {
  return context.config.peers.length === 0 ? NO_GAPS : gapsIn(context, syncStore(context));
}

export function takeDefaults(context: Context): Defaults & { unreachable: string[] } {
  const gaps = tryPeers(context);
  return { ...takeDueDefaults(context, gaps), unreachable: gaps.unreachable };
}
