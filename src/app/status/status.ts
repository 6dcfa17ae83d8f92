import { fingerprint } from '../../domain/hash';
import type { Fleet } from '../../domain/sessions/fleet';
import { isStopped } from '../../domain/sessions/mark';
import { rollUpProject } from '../../domain/sessions/one-project';
import { endOfReply } from '../../domain/sessions/replies';
import { rollUp, type Status } from '../../domain/sessions/roll-up';
import { reportedAt } from '../../domain/sessions/transitions';
import { hasGitPeer } from '../../peers/target';
import { liveNeeds } from '../../store/index/need-index';
import { sweepStore } from '../../store/index/watch';
import { HOSTS, OVERRIDES } from '../../store/kinds/fleet';
import { sessionName } from '../../store/kinds/sessions';
import { SNOOZES } from '../../store/kinds/snoozes';
import { Collection, unreadableOf } from '../../store/records/collection';
import { LOST_RULING } from '../../store/records/need-reader';
import { storeExists } from '../../store/store';
import { missedEvents } from '../../system/missed-events';
import { provenReply } from '../../system/reply-queue';
import { everyBoard } from '../board/read';
import type { Context } from '../context/context';
import { type IndexedSessions, include, includeNamed, indexedSessions } from '../sessions/indexed';
import { indexedReplies } from '../sessions/indexed-replies';
import { type ProbeOptions, probe } from '../sessions/probe';
import { asKnownHere } from '../sessions/replies';
import { withVerifiedDialogs } from '../sessions/verified-dialogs';
import { statesInForce } from '../substates/read';
import { peerGaps } from '../sync/peer-gaps';
import { needsInTransit, outdatedSessions, SCAN_OVERDUE } from './blind-spots';
import { hooksThatCannotRun } from './hooks-cannot-run';
import { markNotSent, provenMarks, stillWaiting, unpairedHosts } from './proof';

export interface StatusOptions extends Pick<ProbeOptions, 'slow'> {
  project?: string | undefined;
  /** For a caller that lists no rows. It leaves out the sessions that ended long ago in a stopped workspace. */
  onlyCounts?: boolean;
  /** For a caller that lists no defaults. They are then left out of `defaulted` and `undelivered`, and are in `unlisted`. */
  countsDefaults?: boolean;
}

interface GatherOptions extends StatusOptions {
  /** Also gathers the sessions that this text can name, however long ago they ended. */
  naming?: string;
}

/** A session that ended long ago still counts where another record speaks of it. */
function includeMentioned(
  { env, store }: Context,
  indexed: IndexedSessions,
  { hosts, replies = [] }: Pick<Fleet, 'hosts' | 'replies'>,
): void {
  const told = hosts.flatMap(({ host, sessions }) =>
    host === store.host ? [] : sessions.map(({ id }) => sessionName(host, id)),
  );
  const repliedTo = replies.map(({ host, sessionId }) => sessionName(host, sessionId));
  include(
    indexed,
    [...told, ...repliedTo].map((name) => ({ name })),
  );
  const missed = new Set(missedEvents(env, store.root).map(([session]) => session));
  if (missed.size > 0)
    include(
      indexed,
      [...indexed.outlines()].filter(({ id }) => missed.has(fingerprint(id))),
    );
}

/** The sessions of a stopped workspace are listed for as long as they are stored. */
function includeStopped(indexed: IndexedSessions, overrides: Fleet['overrides']): void {
  const workspaces = overrides.filter(({ type, host }) => type === 'workspace' && indexed.summary.hosts.includes(host));
  if (workspaces.some(({ state }) => state === 'stopped'))
    include(
      indexed,
      [...indexed.outlines()].filter((outline) => isStopped(workspaces, outline)),
    );
}

/** The sessions and all that bears on their marks, without the needs or the board. */
export function gatherSessions(context: Context, options: GatherOptions = {}): Fleet {
  const { store } = context;
  const { slow, naming } = options;
  const indexed = indexedSessions(context);
  const read = {
    sessions: indexed,
    hosts: new Collection(store, HOSTS).readAll(),
    overrides: new Collection(store, OVERRIDES).readAll(),
    snoozes: new Collection(store, SNOOZES).readAll(),
    replies: indexedReplies(context),
  };
  // Any host's record may have come to us over git, by way of a third.
  const overGit = hasGitPeer(context.config) ? { overGit: true } : {};
  const hosts = [...read.hosts.records.values()].map((host) => ({ ...host, ...overGit }));
  const stored = { snoozes: read.snoozes.records, overrides: read.overrides.records };
  const isCurrent = (host: string, id: string, of: string | undefined): boolean => {
    const session = indexed.active.get(sessionName(host, id));
    return session !== undefined && reportedAt(session) === of;
  };
  const { snoozes, overrides, unverified } = provenMarks(context, stored, isCurrent);
  const replies = asKnownHere(context, [...read.replies.active.values()]).filter((reply) => !endOfReply(reply));
  includeMentioned(context, indexed, { hosts, replies });
  if (!options.onlyCounts) includeStopped(indexed, overrides);
  if (naming !== undefined) includeNamed(indexed, naming);
  const sessions = [...indexed.active.values()];
  const set = statesInForce(context);
  return {
    here: store.host,
    rows: [],
    sessions: options.onlyCounts ? sessions : sessions.map((session) => withVerifiedDialogs(context, session)),
    olderQuota: indexed.summary.quota,
    probed: probe(context, sessions, { slow, published: hosts.find(({ host }) => host === store.host) }),
    hosts,
    overrides,
    snoozes,
    unverified,
    replies,
    provenReplies: new Set(replies.flatMap(({ id }) => provenReply(context.env, id)?.id ?? [])),
    states: set.states,
    board: [],
    unreadable: [
      ...set.unreadable,
      ...outdatedSessions(context, indexed.active),
      ...Object.values(read).flatMap(({ damaged }) => damaged.map(unreadableOf)),
    ],
  };
}

function statusWith(context: Context, options: StatusOptions): Status {
  const { store, onProgress } = context;
  const now = context.now();
  const fleet = gatherSessions(context, options);
  const { project } = options;
  const rolledUp = (all: Fleet): Status =>
    project === undefined ? rollUp(all, now) : rollUpProject(all, project, now);
  if (!storeExists(store)) return rolledUp({ ...fleet, rows: [], storeMissing: true });
  const needs = liveNeeds(store, now, { onProgress, onlyCounts: options.onlyCounts && project === undefined });
  const board = everyBoard(context);
  const peers = peerGaps(context, fleet.overrides);
  const unreadable = [
    ...needs.unreadable.map((each) => (each.problem === LOST_RULING ? { ...each, mend: 'needs sync' } : each)),
    ...fleet.unreadable,
    ...board.unreadable,
    ...peers.unreadable,
  ];
  const unlisted = (options.countsDefaults || options.onlyCounts) && project === undefined ? needs.counted : undefined;
  const [rows, defaulted] = unlisted ? [needs.current, []] : [needs.rows, needs.defaulted];
  markNotSent(context, rows);
  const unpaired = unpairedHosts(context, { ...fleet, rows }, unlisted?.hosts);
  const whole = { ...fleet, unpaired, rows, defaulted, unlisted, board: board.rows, unreadable };
  return rolledUp({
    ...whole,
    blindSpots: [
      ...hooksThatCannotRun(context),
      ...peers.blindSpots,
      ...needsInTransit(context, whole),
      ...stillWaiting(context, rows, unpaired),
      ...(needs.isUnscanned ? [SCAN_OVERDUE] : []),
    ],
  });
}

/** The answer to "does anything need me?", for every face. */
export function fleetStatus(context: Context, options: StatusOptions = {}): Status {
  const status = statusWith(context, options);
  // Another program may have edited a closed need or an old session, which would then be the only ask.
  return status.allClear && sweepStore(context.store) ? statusWith(context, options) : status;
}
