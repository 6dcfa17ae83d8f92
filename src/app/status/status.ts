import { fingerprint } from '../../domain/hash';
import { by } from '../../domain/order';
import type { Fleet } from '../../domain/sessions/fleet';
import { isStopped } from '../../domain/sessions/mark';
import { rollUpProject } from '../../domain/sessions/one-project';
import { rollUp, type Status } from '../../domain/sessions/roll-up';
import { millis } from '../../domain/time';
import { hasGitPeer } from '../../peers/target';
import { liveNeeds } from '../../store/index/need-index';
import { HOSTS, OVERRIDES } from '../../store/kinds/fleet';
import { sessionName } from '../../store/kinds/sessions';
import { SNOOZES } from '../../store/kinds/snoozes';
import { Collection, unreadableOf } from '../../store/records/collection';
import { storeExists } from '../../store/store';
import { missedEvents } from '../../system/missed-events';
import { provenReply } from '../../system/reply-queue';
import { everyBoard } from '../board/read';
import type { Context } from '../context/context';
import { replyShelf } from '../replies/shelf';
import { type ProbeOptions, probe } from '../sessions/probe';
import { type SessionShelf, sessionShelf, takeDown, takeDownNamed } from '../sessions/shelf';
import { statesInForce } from '../substates/read';
import { peerGaps } from '../sync/peer-gaps';
import { needsInTransit, outdatedSessions, SCAN_OVERDUE } from './blind-spots';
import { hooksThatCannotRun } from './hooks-cannot-run';

export interface StatusOptions extends Pick<ProbeOptions, 'slow'> {
  project?: string | undefined;
  /** Leaves out the sessions that ended long ago in a stopped workspace, for a face that lists no rows. */
  withoutOldStopped?: boolean;
}

interface GatherOptions extends StatusOptions {
  /** Also gathers the sessions that this text can name, however long ago they ended. */
  naming?: string;
  shelf?: SessionShelf;
}

/** A session that ended long ago still counts where another record speaks of it. */
function takeDownMentioned(
  { env, store }: Context,
  shelf: SessionShelf,
  { hosts, replies = [] }: Pick<Fleet, 'hosts' | 'replies'>,
): void {
  const told = hosts.flatMap(({ host, sessions }) =>
    host === store.host ? [] : sessions.map(({ id }) => sessionName(host, id)),
  );
  const repliedTo = replies.map(({ host, sessionId }) => sessionName(host, sessionId));
  takeDown(
    shelf,
    [...told, ...repliedTo].map((name) => ({ name })),
  );
  const missed = new Set(missedEvents(env, store.root).map(([session]) => session));
  if (missed.size > 0)
    takeDown(
      shelf,
      [...shelf.outlines()].filter(({ id }) => missed.has(fingerprint(id))),
    );
}

/** The sessions of a stopped workspace are listed for as long as they are stored. */
function takeDownStopped(shelf: SessionShelf, overrides: Fleet['overrides']): void {
  const workspaces = overrides.filter(({ type, host }) => type === 'workspace' && shelf.summary.hosts.includes(host));
  if (workspaces.some(({ state }) => state === 'stopped'))
    takeDown(
      shelf,
      [...shelf.outlines()].filter((outline) => isStopped(workspaces, outline)),
    );
}

/** The sessions and all that bears on their marks, without the needs or the board. */
export function gatherSessions(context: Context, options: GatherOptions = {}): Fleet {
  const { store } = context;
  const { slow, naming, shelf = sessionShelf(context) } = options;
  const read = {
    sessions: shelf,
    hosts: new Collection(store, HOSTS).readAll(),
    overrides: new Collection(store, OVERRIDES).readAll(),
    snoozes: new Collection(store, SNOOZES).readAll(),
    replies: replyShelf(context),
  };
  // Any host's record may have come to us over git, by way of a third.
  const overGit = hasGitPeer(context.config) ? { overGit: true } : {};
  const hosts = [...read.hosts.records.values()].map((host) => ({ ...host, ...overGit }));
  const overrides = [...read.overrides.records.values()];
  const replies = [...read.replies.loose.values()]
    .filter(({ deliveredAt, clearedAt }) => !deliveredAt && !clearedAt)
    .sort(by(({ at }) => millis(at)));
  takeDownMentioned(context, shelf, { hosts, replies });
  if (!options.withoutOldStopped) takeDownStopped(shelf, overrides);
  if (naming !== undefined) takeDownNamed(shelf, naming);
  const sessions = [...shelf.loose.values()];
  const set = statesInForce(context);
  return {
    here: store.host,
    rows: [],
    sessions,
    olderQuota: shelf.summary.quota,
    probed: probe(context, sessions, { slow, published: hosts.find(({ host }) => host === store.host) }),
    hosts,
    overrides,
    snoozes: [...read.snoozes.records.values()],
    replies,
    provenReplies: new Set(replies.flatMap(({ id }) => provenReply(context.env, id)?.id ?? [])),
    states: set.states,
    board: [],
    unreadable: [
      ...set.unreadable,
      ...outdatedSessions(context, shelf.loose),
      ...Object.values(read).flatMap(({ damaged }) => damaged.map(unreadableOf)),
    ],
  };
}

function statusWith(context: Context, shelf: SessionShelf, options: StatusOptions): Status {
  const { store, onProgress } = context;
  const now = context.now();
  const fleet = gatherSessions(context, { ...options, shelf });
  const { project } = options;
  const rolledUp = (all: Fleet): Status =>
    project === undefined ? rollUp(all, now) : rollUpProject(all, project, now);
  if (!storeExists(store)) return rolledUp({ ...fleet, rows: [], storeMissing: true });
  const needs = liveNeeds(store, now, { onProgress });
  const board = everyBoard(context);
  const peers = peerGaps(context, fleet.overrides);
  const unreadable = [...needs.unreadable, ...fleet.unreadable, ...board.unreadable, ...peers.unreadable];
  const whole = { ...fleet, rows: needs.rows, defaulted: needs.defaulted, board: board.rows, unreadable };
  return rolledUp({
    ...whole,
    blindSpots: [
      ...hooksThatCannotRun(context),
      ...peers.blindSpots,
      ...needsInTransit(context, whole),
      ...(needs.isUnscanned ? [SCAN_OVERDUE] : []),
    ],
  });
}

/** The answer to "does anything need me?", for every face. */
export function fleetStatus(context: Context, options: StatusOptions = {}): Status {
  const shelf = sessionShelf(context);
  const status = statusWith(context, shelf, options);
  // Another tool may have brought an old session back to life, and its wait would be the only ask.
  return status.allClear && shelf.isOutdated() ? statusWith(context, sessionShelf(context, 'always'), options) : status;
}
