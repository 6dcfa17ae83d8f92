import { version } from '../../../package.json';
import type { Config } from '../../../schemas/config';
import type { Host, Override } from '../../../schemas/fleet';
import type { Session } from '../../../schemas/session';
import { fingerprint } from '../../domain/hash';
import { type Doubt, type Unverified, unverifiedOf } from '../../domain/proof';
import { isStopped } from '../../domain/sessions/mark';
import { endOfReply } from '../../domain/sessions/replies';
import { rollUp, rollUpProject, type Status } from '../../domain/sessions/roll-up';
import { type Fleet, publishedSessions } from '../../domain/sessions/rows';
import { reportedAt } from '../../domain/sessions/transitions';
import { shellWord } from '../../domain/text/shell-words';
import { iso, millis } from '../../domain/time';
import { hasGitPeer } from '../../peers/peer';
import { type LiveNeeds, liveNeeds } from '../../store/index/needs';
import { sweepStore } from '../../store/index/watch';
import { HOSTS, hostName, OVERRIDES, SNOOZES } from '../../store/kinds/all';
import { sessionName } from '../../store/kinds/sessions';
import { type Word, wordsAmong } from '../../store/proof/proof';
import { Collection, type Damaged, unreadableOf } from '../../store/records/collection';
import { LOST_RULING } from '../../store/records/need-reader';
import { update, withCollection } from '../../store/records/update';
import { storeExists } from '../../store/store';
import { provenReply } from '../../system/state/reply-queue';
import { missedEvents } from '../../system/state/session-notes';
import { everyBoard } from '../board/read';
import type { Context } from '../context/context';
import { type IndexedSessions, include, includeNamed, indexedSessions } from '../sessions/indexed';
import { type ProbeOptions, probe } from '../sessions/probe';
import { withVerifiedDialogs } from '../sessions/records';
import { asKnownHere, indexedReplies } from '../sessions/replies';
import { statesInForce } from '../substates/read';
import { peerGaps } from '../sync/peer-gaps';
import {
  hooksThatCannotRun,
  hostsOnOtherVersions,
  markNotSent,
  needsInTransit,
  outdatedSessions,
  SCAN_OVERDUE,
  stillWaiting,
  unpairedHosts,
} from './blind-spots';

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

/** A dismissal needs no proof where another host dismissed a session of its own, or an agent here dismissed itself. */
function needsProof({ store }: Context, { type, host, stamp }: Override): boolean {
  return type === 'dismissal' && !(stamp?.host === host && (host !== store.host || stamp.by === 'agent'));
}

function unverifiedOn(
  session: string,
  { host, doubt }: { host: string; doubt: Doubt },
  what: string,
  command: string,
): Unverified {
  return { ...unverifiedOf(what, host, doubt, `needs ${command} ${shellWord(session)}`), on: session };
}

/** The person's words on sessions and workspaces that count here, and those that lack their proof. */
function readMarks(
  context: Context,
  sessions: ReadonlyMap<string, Session>,
): Required<Pick<Fleet, 'snoozes' | 'overrides' | 'unverified'>> & { damaged: Damaged[] } {
  const { store } = context;
  const stored = {
    overrides: new Collection(store, OVERRIDES).readAll(),
    snoozes: new Collection(store, SNOOZES).readAll(),
  };
  const snoozes = [...wordsAmong(store, SNOOZES, stored.snoozes.records).values()];
  const overrides = [...wordsAmong(store, OVERRIDES, stored.overrides.records).values()].map(
    (word): Word<Override> =>
      word.doubted && !needsProof(context, word.doubted.record) ? { record: word.doubted.record } : word,
  );
  const isCurrent = ({ host, target, of }: Override): boolean => {
    const session = sessions.get(sessionName(host, target));
    return session !== undefined && reportedAt(session) === of;
  };
  const unverified: Unverified[] = [];
  for (const { doubted } of snoozes) {
    if (doubted && millis(doubted.record.until) > context.now())
      unverified.push(unverifiedOn(doubted.record.sessionId, doubted, 'snooze', 'snooze --until 2h'));
  }
  for (const { doubted } of overrides) {
    if (doubted && isCurrent(doubted.record))
      unverified.push(unverifiedOn(doubted.record.target, doubted, 'dismissal', 'dismiss'));
  }
  return {
    snoozes: snoozes.flatMap(({ record }) => record ?? []),
    overrides: overrides.flatMap(({ record }) => record ?? []),
    unverified,
    damaged: [...stored.overrides.damaged, ...stored.snoozes.damaged],
  };
}

/** The sessions and all that bears on their marks, without the needs or the board. */
export function gatherSessions(context: Context, options: GatherOptions = {}): Fleet {
  const { store } = context;
  const { slow, naming } = options;
  const indexed = indexedSessions(context);
  const read = {
    sessions: indexed,
    hosts: new Collection(store, HOSTS).readAll(),
    marks: readMarks(context, indexed.active),
    replies: indexedReplies(context),
  };
  // Any host's record may have come to us over git, by way of a third.
  const overGit = hasGitPeer(context.config) ? { overGit: true } : {};
  const hosts = [...read.hosts.records.values()].map((host) => ({ ...host, ...overGit }));
  const { snoozes, overrides, unverified } = read.marks;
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
      ...hostsOnOtherVersions(context, whole),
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

const MOST_OPEN_LISTED = 200;

/** Names this host's ntfy topic to the others without giving it away: whoever knows a topic can read it. */
export function topicNameOf({ notify }: Config): string | undefined {
  return notify.ntfy.url ? fingerprint(notify.ntfy.url.replace(/\/$/, ''), 6) : undefined;
}

/** Publishes the health of this host's sessions. It always writes, as other hosts take an old record for silence. */
export function publishHealth(context: Context, live?: LiveNeeds): void {
  const { store } = context;
  const fleet = gatherSessions(context, {
    slow: true,
    onlyCounts: true,
  });
  const now = context.now();
  const open = (live ?? liveNeeds(store, now)).rows.filter(
    ({ status, pane }) => status === 'open' && pane.host === store.host,
  );
  const lost = fleet.unreadable.find(({ cause }) => cause !== undefined);
  const cannotRun = hooksThatCannotRun(context).length > 0;
  withCollection(store, HOSTS, (collection) =>
    update<Host>(collection, hostName(store.host), { by: 'tick', now, startsOver: true }, () => ({
      host: store.host,
      publishedAt: iso(now),
      version,
      ntfy: topicNameOf(context.config),
      overGit: hasGitPeer(context.config) || undefined,
      sessions: publishedSessions(fleet, now),
      open: open
        .map(({ id }) => id)
        .sort()
        .slice(-MOST_OPEN_LISTED),
      blind: cannotRun ? 'the installed hooks cannot run.' : lost && 'a hook could not record an event.',
    })),
  );
}
