import { by } from '../../domain/order';
import type { Fleet } from '../../domain/sessions/fleet';
import { rollUpProject } from '../../domain/sessions/one-project';
import { rollUp, type Status } from '../../domain/sessions/roll-up';
import { millis } from '../../domain/time';
import { hasGitPeer } from '../../peers/target';
import { liveNeeds } from '../../store/index/need-index';
import { HOSTS, OVERRIDES } from '../../store/kinds/fleet';
import { REPLIES } from '../../store/kinds/replies';
import { SESSIONS } from '../../store/kinds/sessions';
import { SNOOZES } from '../../store/kinds/snoozes';
import { Collection, unreadableOf } from '../../store/records/collection';
import { storeExists } from '../../store/store';
import { provenReply } from '../../system/reply-queue';
import { everyBoard } from '../board/read';
import type { Context } from '../context/context';
import { type ProbeOptions, probe } from '../sessions/probe';
import { statesInForce } from '../substates/read';
import { peerGaps } from '../sync/peer-gaps';
import { needsInTransit, outdatedSessions } from './blind-spots';
import { hooksThatCannotRun } from './hooks-cannot-run';

export type StatusOptions = Pick<ProbeOptions, 'slow'> & { project?: string | undefined };

/** The sessions and all that bears on their marks, without the needs or the board. */
export function gatherSessions(context: Context, { slow }: StatusOptions = {}): Fleet {
  const { store } = context;
  const read = {
    sessions: new Collection(store, SESSIONS).readAll(),
    hosts: new Collection(store, HOSTS).readAll(),
    overrides: new Collection(store, OVERRIDES).readAll(),
    snoozes: new Collection(store, SNOOZES).readAll(),
    replies: new Collection(store, REPLIES).readAll(),
  };
  const sessions = [...read.sessions.records.values()];
  // Any host's record may have come to us over git, by way of a third.
  const overGit = hasGitPeer(context.config) ? { overGit: true } : {};
  const hosts = [...read.hosts.records.values()].map((host) => ({ ...host, ...overGit }));
  const replies = [...read.replies.records.values()]
    .filter(({ deliveredAt, clearedAt }) => !deliveredAt && !clearedAt)
    .sort(by(({ at }) => millis(at)));
  const set = statesInForce(context);
  return {
    here: store.host,
    rows: [],
    sessions,
    probed: probe(context, sessions, { slow, published: hosts.find(({ host }) => host === store.host) }),
    hosts,
    overrides: [...read.overrides.records.values()],
    snoozes: [...read.snoozes.records.values()],
    replies,
    provenReplies: new Set(replies.flatMap(({ id }) => provenReply(context.env, id)?.id ?? [])),
    states: set.states,
    board: [],
    unreadable: [
      ...set.unreadable,
      ...outdatedSessions(context, read.sessions.records),
      ...Object.values(read).flatMap(({ damaged }) => damaged.map(unreadableOf)),
    ],
  };
}

/** The answer to "does anything need me?", for every face. */
export function fleetStatus(context: Context, options: StatusOptions = {}): Status {
  const { store, onProgress } = context;
  const now = context.now();
  const fleet = gatherSessions(context, options);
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
    blindSpots: [...hooksThatCannotRun(context), ...peers.blindSpots, ...needsInTransit(context, whole)],
  });
}
