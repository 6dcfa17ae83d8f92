import { version } from '../../../package.json';
import type { Config } from '../../../schemas/config';
import type { Host } from '../../../schemas/fleet';
import type { ReplyRecord } from '../../../schemas/reply';
import type { Session } from '../../../schemas/session';
import { limitsOf } from '../../clients/all';
import { hoursOfLastDay } from '../../domain/allow/rule';
import { fingerprint } from '../../domain/hash';
import { resolveId } from '../../domain/resolve';
import { blindSpot } from '../../domain/sessions/causes';
import { isStopped } from '../../domain/sessions/mark';
import { endOfReply } from '../../domain/sessions/replies';
import { rollUp, rollUpProject, type Status } from '../../domain/sessions/roll-up';
import { type Fleet, publishedSessions, type SessionRow, sessionRows } from '../../domain/sessions/rows';
import { isStop, standing } from '../../domain/sessions/stops';
import { withoutLogin } from '../../domain/text/url-login';
import { iso } from '../../domain/time';
import { hasGitPeer } from '../../peers/peer';
import { type LiveNeeds, liveNeeds } from '../../store/index/needs';
import { sweepStore } from '../../store/index/watch';
import { HOSTS, hostName, TALLIES } from '../../store/kinds/all';
import { sessionName } from '../../store/kinds/sessions';
import { Collection, unreadableOf } from '../../store/records/collection';
import { LOST_RULING } from '../../store/records/need-reader';
import { update, withCollection } from '../../store/records/update';
import { storeExists } from '../../store/store';
import { missedEvents } from '../../system/state/notes';
import { provenReply } from '../../system/state/reply-queue';
import { everyBoard } from '../board/read';
import type { Context } from '../context/context';
import { withActivity } from '../sessions/activity';
import { liftOutlivedStops, noteHeartbeat, publishMachine, readLooks, readMarks, sharedNames } from '../sessions/hosts';
import { readWhereInView } from '../sessions/in-view';
import { type IndexedSessions, include, includeNamed, includeWhere, indexedSessions } from '../sessions/indexed';
import { type ProbeOptions, probe } from '../sessions/probe';
import { withVerifiedDialogs } from '../sessions/records';
import { asKnownHere, indexedReplies } from '../sessions/replies';
import { statesInForce } from '../substates/read';
import { peerGaps } from '../sync/peer-gaps';
import { whyNotTrusted } from '../trust/keys';
import { blindSpotsElsewhere, hooksThatCannotRun, markNotSent, outdatedSessions, unpairedHosts } from './blind-spots';

interface StatusOptions extends Pick<ProbeOptions, 'slow'> {
  project?: string | undefined;
  /** For a caller that lists no rows. It leaves out the sessions that ended long ago in a stopped workspace. */
  onlyCounts?: boolean;
  /** For a caller that lists no defaults. They are then left out of `defaulted` and `undelivered`, and are in `unlisted`. */
  countsDefaults?: boolean;
  /** A finished turn whose pane is in view is marked as read. */
  looksAtPanes?: boolean;
  /** What the caller could not read, among records that the status may not look at. */
  alsoUnreadable?: Fleet['unreadable'];
}

/** A session that ended long ago still counts where another record speaks of it. */
function includeMentioned(
  { env, store }: Context,
  indexed: IndexedSessions,
  hosts: Host[],
  replies: ReplyRecord[],
): void {
  const others = hosts.filter(({ host }) => host !== store.host);
  const told = others.flatMap(({ host, sessions }) => sessions.map(({ id }) => sessionName(host, id)));
  const repliedTo = replies.map(({ host, sessionId }) => sessionName(host, sessionId));
  include(indexed, [...told, ...repliedTo]);
  const missed = new Set(missedEvents(env, store.root));
  if (missed.size > 0) includeWhere(indexed, ({ id }) => missed.has(fingerprint(id)));
}

/** The sessions of a stopped workspace are listed for as long as they are stored. */
function includeStopped(indexed: IndexedSessions, overrides: Fleet['overrides']): void {
  const workspaces = overrides.filter(({ type, host }) => type === 'workspace' && indexed.summary.hosts.includes(host));
  if (workspaces.some(isStop)) includeWhere(indexed, (outline) => isStopped(workspaces, outline));
}

/** The sessions and all that bears on their marks, without the needs or the board. `naming` is for `findSession`. */
export function gatherSessions(context: Context, options: StatusOptions = {}, naming?: string): Fleet {
  const { store } = context;
  const { slow } = options;
  const indexed = indexedSessions(context);
  const published = new Collection(store, HOSTS).readAll();
  const { damaged, ...marks } = readMarks(context, indexed.active);
  const stored = indexedReplies(context);
  // Any host's record may have come to us over git, by way of a third.
  const overGit = hasGitPeer(context.config) ? { overGit: true } : {};
  const hosts = [...published.records.values()].map((host) => ({ ...host, ...overGit }));
  const replies = asKnownHere(context, [...stored.active.values()]).filter((reply) => !endOfReply(reply));
  includeMentioned(context, indexed, hosts, replies);
  if (!options.onlyCounts) includeStopped(indexed, marks.overrides);
  if (naming !== undefined) includeNamed(indexed, naming);
  const sessions = [...indexed.active.values()];
  const probed = probe(context, sessions, { slow, published: hosts.find(({ host }) => host === store.host) });
  // The pane of a session that is gone shows something else.
  const live = sessions.filter(({ id, state }) => state !== 'ended' && probed.get(id)?.health === 'alive');
  if (options.looksAtPanes && readWhereInView(context, live)) return gatherSessions(context, options, naming);
  const set = statesInForce(context);
  const hostNames = [...new Set(options.onlyCounts ? [] : sessions.map(({ host }) => host))];
  const notTrusted = new Map(hostNames.map((host) => [host, whyNotTrusted(context, host)]));
  return {
    here: store.host,
    obstacles: { ofHost: (host) => notTrusted.get(host), ofClient: limitsOf },
    rows: [],
    sessions: options.onlyCounts ? sessions : sessions.map((session) => withVerifiedDialogs(context, session)),
    olderQuota: indexed.summary.quota,
    probed: withActivity(context, sessions, probed),
    ...(sessions.some(({ exchanges }) => exchanges) && readLooks(context)),
    hosts,
    ...marks,
    overrides: standing(marks.overrides, { hosts, sessions, rows: [] }),
    replies,
    provenReplies: new Set(replies.flatMap(({ id }) => provenReply(context.env, id)?.id ?? [])),
    states: set.states,
    board: [],
    unreadable: [
      ...set.unreadable,
      ...outdatedSessions(context, indexed.active),
      ...[...indexed.damaged, ...published.damaged, ...damaged, ...stored.damaged].map(unreadableOf),
    ],
  };
}

export function gatherRows(context: Context): SessionRow[] {
  return sessionRows(gatherSessions(context), [], context.now());
}

/** The session that `text` names, however long ago it ended. */
export function findSession(context: Context, text: string): { row: SessionRow; record: Session; fleet: Fleet } {
  const fleet = gatherSessions(context, {}, text);
  const row = resolveId('session', sessionRows(fleet, [], context.now()), text);
  const record = fleet.sessions.find(({ id, host }) => id === row.id && host === row.host) as Session;
  return { row, record, fleet };
}

const SCAN_OVERDUE = 'No tick has checked the closed needs for ten minutes, so one that was edited may have reopened.';

/** For a caller that tells nobody that all is calm, and so need not look at every file first. */
export function indexedStatus(context: Context, options: StatusOptions = {}): Status {
  const { store, onProgress } = context;
  const now = context.now();
  const fleet = gatherSessions(context, options);
  const { project } = options;
  const rolledUp = (all: Fleet): Status =>
    project === undefined ? rollUp(all, now) : rollUpProject(all, project, now);
  if (!storeExists(store)) return rolledUp({ ...fleet, storeMissing: true });
  const needs = liveNeeds(store, now, { onProgress, onlyCounts: options.onlyCounts && project === undefined });
  const board = everyBoard(context);
  // `rows` loads every default, so it is read only where an ask could lift a mark.
  const asked = fleet.overrides.some(isStop) ? needs.rows : [];
  const overrides = standing(fleet.overrides, { hosts: [], sessions: [], rows: asked });
  const peers = peerGaps(context, overrides);
  const unreadable = [
    ...needs.unreadable.map((each) => (each.problem === LOST_RULING ? { ...each, mend: 'needs sync' } : each)),
    ...fleet.unreadable,
    ...board.unreadable,
    ...peers.unreadable,
  ];
  for (const each of options.alsoUnreadable ?? [])
    if (!unreadable.some(({ file }) => file === each.file)) unreadable.push(each);
  const unlisted = (options.countsDefaults || options.onlyCounts) && project === undefined ? needs.counted : undefined;
  const [rows, defaulted] = unlisted ? [needs.current, []] : [needs.rows, needs.defaulted];
  markNotSent(context, rows);
  const unpaired = unpairedHosts(context, { ...fleet, rows }, unlisted?.hosts);
  const whole = { ...fleet, overrides, unpaired, rows, defaulted, unlisted, board: board.rows, unreadable };
  return rolledUp({
    ...whole,
    answeredByRule: new Collection(store, TALLIES)
      .records()
      .flatMap((tally) => hoursOfLastDay(tally, now))
      .reduce((sum, [, count]) => sum + count, 0),
    blindSpots: [
      ...hooksThatCannotRun(context),
      ...peers.blindSpots,
      ...blindSpotsElsewhere(context, whole),
      ...(needs.isUnscanned ? [blindSpot('scan-overdue', SCAN_OVERDUE)] : []),
    ],
  });
}

/** The sessions as `status` lists them, each with the need that it waits on. */
export function listedSessions(context: Context): SessionRow[] {
  return indexedStatus(context, { countsDefaults: true }).sessions;
}

/** The answer to "does anything need me?", for every face. */
export function fleetStatus(context: Context, options: StatusOptions = {}): Status {
  const status = indexedStatus(context, { ...options, looksAtPanes: context.caller.role === 'person' });
  // Another program may have edited a closed need or an old session, which would then be the only ask.
  // "No asks for now" and "no asks in this project" are as calm as "all clear".
  const isCalm = status.needsYou === 0 && status.blindSpots.length === 0;
  return isCalm && sweepStore(context.store) ? indexedStatus(context, options) : status;
}

const MOST_OPEN_LISTED = 200;

/** Names this host's ntfy topic to the others without giving it away: whoever knows a topic can read it. */
export function topicNameOf({ notify }: Config): string | undefined {
  return notify.ntfy.url ? fingerprint(withoutLogin(notify.ntfy.url).replace(/\/$/, ''), 6) : undefined;
}

/** Publishes the health of this host's sessions. It always writes, as other hosts take an old record for silence. */
export function publishHealth(context: Context, live?: LiveNeeds): void {
  const { store } = context;
  const fleet = gatherSessions(context, { slow: true, onlyCounts: true, looksAtPanes: true });
  const now = context.now();
  const { rows } = live ?? liveNeeds(store, now);
  const open = rows.filter(({ status, pane }) => status === 'open' && pane.host === store.host).map(({ id }) => id);
  const lost = fleet.unreadable.find(({ cause }) => cause !== undefined);
  const cannotRun = hooksThatCannotRun(context).length > 0;
  withCollection(store, HOSTS, (collection) => {
    update<Host>(collection, hostName(store.host), { by: 'tick', now, startsOver: true }, (last, { at }) => ({
      host: store.host,
      publishedAt: iso(now),
      version,
      ntfy: topicNameOf(context.config),
      overGit: hasGitPeer(context.config) || undefined,
      sessions: publishedSessions(fleet, now),
      open: open.sort().slice(-MOST_OPEN_LISTED),
      blind: cannotRun ? 'the installed hooks cannot run.' : lost && 'a hook could not record an event.',
      machine: noteHeartbeat(context, last, at),
      hasTwin: sharedNames(context).includes(store.host) || undefined,
    }));
  });
  publishMachine(context);
  liftOutlivedStops(context, { ...fleet, rows });
}
