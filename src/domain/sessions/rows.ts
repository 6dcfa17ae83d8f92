import {
  type Activity,
  type Health,
  type Host,
  type Observation,
  type Override,
  observationSchema,
  type Stall,
} from '../../../schemas/fleet';
import type { Look } from '../../../schemas/look';
import type { ReplyRecord } from '../../../schemas/reply';
import type { AgentState, Changes, Session, Wait } from '../../../schemas/session';
import type { SubState } from '../../../schemas/substates';
import type { BoardRow } from '../board/line';
import { type Deferrals, deferralOfSession, isPutOff, type SessionDeferral } from '../deferral';
import type { NeedRow } from '../needs/view';
import { by } from '../order';
import { projectOf } from '../projects';
import type { Unpaired, Unverified } from '../proof';
import { whyNotUnderstood } from '../shape/validate';
import { type Sorting, sortingOf } from '../substates/columns';
import { MINUTE, millis } from '../time';
import type { BlindSpot } from './causes';
import { unreadTurnsOf } from './conversation';
import { type Failure, failureOf } from './failure';
import { isDismissed, isStopped, type Mark, markOf, openDialogsOf, reportOf, SESSION_MARKS } from './mark';
import { questionNameOf } from './message';
import { type DialogRow, dialogRowOf, hasLongEnded, isDialog, reportedAt, withStandbyVerdict } from './transitions';
import type { QuotaSource } from './usage';

/** What a session's client cannot do from outside, each with the reason. */
export interface Limits {
  /** Why it can be replied to only in its pane. */
  noReply?: string | undefined;
  /** Why no reply reaches it in the middle of a turn. */
  noReplyNow?: string | undefined;
  noStop?: string | undefined;
  noResume?: string | undefined;
}

/** All that the status is worked out from. */
export interface Fleet extends Deferrals {
  /** This host. */
  here: string;
  rows: NeedRow[];
  defaulted?: NeedRow[];
  unlisted?: { defaulted: number; undelivered: number } | undefined;
  /** It may leave out those that ended too long ago to be listed. */
  sessions: Session[];
  /** The quota readings of the sessions that are left out. */
  olderQuota?: QuotaSource[];
  /** The probe's findings on this host's sessions, by id. */
  probed: ReadonlyMap<string, Observation>;
  hosts: Host[];
  overrides: Override[];
  looks?: Look[];
  answeredByRule?: number;
  states: SubState[];
  board: BoardRow[];
  /** One that is not simply a damaged record comes with its own cause, words and mend. */
  unreadable: ({ file: string; problem: string } & Partial<Pick<BlindSpot, 'cause' | 'message' | 'mend' | 'lost'>>)[];
  /** Those that are neither delivered nor cleared. */
  replies?: ReplyRecord[];
  provenReplies?: ReadonlySet<string>;
  unverified?: Unverified[];
  unpaired?: Unpaired[];
  /** Why nothing that the person says here would count on a host, and what a session's client cannot do. */
  obstacles?: {
    ofHost(host: string): string | undefined;
    ofClient(session: Session): Limits & { waitsOutLimits: boolean };
  };
  /** What only I/O could find. */
  blindSpots?: BlindSpot[];
  storeMissing?: true;
}

export interface SessionRow extends Partial<Sorting>, SessionDeferral, Limits {
  id: string;
  host: string;
  agent: string;
  agentState: AgentState | null;
  health: Health;
  mark: Mark;
  since: string;
  contextUsedPercent: number | null;
  cost: number | null;
  cwd: string;
  project: string;
  branch: string | null;
  /** `session:window` in tmux; null where that is not known. */
  loc: string | null;
  /** What it last said, or the start of what it waits for, without credentials. */
  message: string;
  /** The start of the person's last real request. */
  task: string;
  activity: Activity | null;
  stalled: Stall | null;
  /** Present where it is `errored`. */
  failure?: Failure;
  /** Its finished turns that the person has yet to read. `since` is the end of the last. */
  unread?: { since: string; message: string };
  /** When its last finished turn ended, for as long as its record keeps that turn as unread. */
  finishedAt?: string;
  changes?: Changes;
  /** Names its running turn, for a stop. */
  turn?: string;
  /** The person's stop ended its last turn. */
  wasStopped?: true;
  wait: Pick<Wait, 'type' | 'options'> | null;
  /** The open blocking need that this end-of-turn wait is about. The two count as one. */
  foldedInto: string | null;
  dismissed: boolean;
  dialogs: DialogRow[];
  /** Names the question on which its turn ended, if it did. A reply that carries it answers that one and no later. */
  question?: string;
  /** Since its question, a turn that the person did not start runs, or has ended with this message. */
  sideTurn?: { isRunning: boolean; message: string };
  /** The last calls that its client refused by itself. */
  refused?: Session['refused'];
  /** It was dismissed while a dialog or form was open, which still stops it. */
  hidesDialog?: true;
  /** Why its last turn may hide an ask: it could not be read, or `builtin` sees a wait and the provider has yet to say. */
  turnCheck?: 'unread' | 'pending';
}

export const SILENT_AFTER = 5 * MINUTE;
/** Over git each heartbeat is a commit, so a host with such a peer is heard less often, and may be silent for longer. */
export const GIT_HEARTBEAT = { every: 10 * MINUTE, silentAfter: 15 * MINUTE };

export function silenceLimitOf(host: Host | undefined): number {
  return host?.overGit ? GIT_HEARTBEAT.silentAfter : SILENT_AFTER;
}

export function isSilent(host: Host | undefined, now: number): boolean {
  const age = now - millis(host?.publishedAt);
  return !host || age > silenceLimitOf(host) || age < -SILENT_AFTER;
}

type Observed = Pick<Observation, 'health' | 'live' | 'activity' | 'stalled'>;

/** Our own probe for this host; for another, what its `tick` last published, while that is fresh. */
function observationOf(fleet: Fleet, session: Session, published: Observation | undefined): Observed {
  if (session.isReplaced) return { health: 'dead' };
  if (session.host === fleet.here) return fleet.probed.get(session.id) ?? { health: 'unknown' };
  if (!published || whyNotUnderstood(observationSchema, published)) return { health: 'unknown' };
  if (published.of === reportedAt(session)) return published;
  // The session changed after its host published. It is still alive, unless that change was its end.
  return { health: published.health === 'alive' && session.state !== 'ended' ? 'alive' : 'unknown' };
}

export function withTrust(row: DialogRow, whyNotTrusted: string | undefined): DialogRow {
  return row.answerable && whyNotTrusted ? { ...row, answerable: false, why: whyNotTrusted } : row;
}

/** Up to when the person has read each session's turns, by `HOST:ID`. Dismissing a turn counts as reading it. */
export function readUpTo({ looks = [], overrides }: Pick<Fleet, 'looks' | 'overrides'>): Map<string, number> {
  const dismissals = overrides.filter(({ type, state }) => type === 'dismissal' && state !== 'none');
  const marks = [
    ...looks.flatMap(({ read }) => read),
    ...dismissals.map(({ host, target, of }) => ({ host, sessionId: target, upTo: of })),
  ];
  const times = marks.map(({ host, sessionId, upTo }) => [`${host}:${sessionId}`, millis(upTo)] as const);
  return new Map(times.sort(by(([, upTo]) => upTo)));
}

function readingOf(session: Session, mark: Mark, upTo = 0): Pick<SessionRow, 'unread' | 'finishedAt'> {
  const [finishedAt, turns] = [unreadTurnsOf(session).at(-1)?.at, unreadTurnsOf(session, upTo)];
  if (!finishedAt) return {};
  // A session that waits is an item already.
  if (turns.length === 0 || mark === 'needs-you') return { finishedAt };
  return { finishedAt, unread: { since: finishedAt, message: turns.map(({ text }) => text).join('\n\n---\n\n') } };
}

function sessionRow(
  { states, obstacles }: Fleet,
  { overrides, upTo }: { overrides: Override[]; upTo: number | undefined },
  session: Session,
  { health, live, activity, stalled }: Observed,
  open: readonly NeedRow[],
): SessionRow {
  const { id, host, agent, cwd } = session;
  const report = reportOf(session, live);
  const derived = markOf(report, health, !session.isReplaced && isStopped(overrides, session));
  const dismissed = isDismissed(overrides, session, derived, report.since);
  const isGone = health === 'dead' || derived === 'stopped' || derived === 'ended';
  const mark = dismissed ? (isGone ? 'ended' : 'idle') : derived;
  const wait = mark === 'needs-you' ? report.wait : undefined;
  const isPending = session.awaitsVerdict && session.wait && report.agentState === 'finished' && !isGone && !dismissed;
  const said = report.agentState === session.state || report.after === 'unread' ? session.message : undefined;
  const recorded = openDialogsOf(session, live);
  // The client's live status may tell of a dialog that the record lacks.
  const dialogs = recorded.length === 0 && report.wait?.type === 'dialog' ? [report.wait] : recorded;
  const question = isGone ? undefined : questionNameOf(session);
  const { isRunning = false, message: later = '' } = session.sideTurn ?? {};
  const sideTurn = { isRunning: isRunning && live?.status !== 'idle', message: later };
  const notTrusted = isGone ? undefined : obstacles?.ofHost(host);
  const { waitsOutLimits = false, ...cannot } = obstacles?.ofClient(session) ?? {};
  const failure = mark === 'errored' && failureOf(session, health, live, waitsOutLimits);
  const isAtWork = !isGone && (report.agentState === 'running' || sideTurn.isRunning || dialogs.length > 0);
  const limitOn = (act: keyof Limits): Limits => {
    const why = (cannot as Limits)[act] ?? (notTrusted && `${notTrusted}.`);
    return why ? { [act]: why } : {};
  };
  const lastWords =
    session.state === 'ended' ? session.exchanges?.findLast(({ by }) => by === 'agent')?.text : undefined;
  const isOwn = ({ level, pane }: NeedRow): boolean =>
    level === 'blocking' && pane.sessionId === id && pane.host === host;
  return {
    id,
    host,
    agent,
    agentState: report.agentState,
    health,
    mark,
    since: report.since,
    contextUsedPercent: session.contextUsedPercent ?? null,
    cost: session.cost ?? null,
    ...(mark === 'needs-you' && sortingOf(states, session, wait)),
    cwd,
    project: projectOf(session),
    branch: session.branch ?? null,
    loc: session.pane?.loc.includes(':') ? session.pane.loc : null,
    message: report.wait?.text ?? said ?? lastWords ?? '',
    task: session.task ?? (session.exchanges ? '' : (session.request ?? '')),
    activity: activity ?? null,
    stalled: ((mark === 'working' || mark === 'on-its-work') && stalled) || null,
    ...(failure && { failure }),
    ...readingOf(session, mark, upTo),
    ...(session.changes && { changes: session.changes }),
    ...(isAtWork && { turn: session.turn ?? session.since, ...limitOn('noReplyNow'), ...limitOn('noStop') }),
    ...(session.wasStopped && { wasStopped: true as const }),
    ...(health === 'dead' && limitOn('noResume')),
    wait: wait ? { type: wait.type, options: wait.options } : null,
    foldedInto: (wait?.type === 'turn' && open.find(isOwn)?.id) || null,
    dismissed,
    dialogs: isGone ? [] : dialogs.map((each) => withTrust(dialogRowOf(each), notTrusted)),
    ...limitOn('noReply'),
    ...(dismissed && !isGone && isDialog(report.wait) && { hidesDialog: true as const }),
    ...(mark === 'unknown' && report.after === 'unread' && { turnCheck: 'unread' as const }),
    ...(session.refused && { refused: session.refused }),
    ...(question && { question }),
    ...(question && (sideTurn.isRunning || sideTurn.message) && { sideTurn }),
    ...(isPending && { turnCheck: 'pending' as const }),
  };
}

export function sessionRows(fleet: Fleet, open: readonly NeedRow[], now: number): SessionRow[] {
  // What other records say of a session is looked up by key, as there can be thousands of each.
  const heard = fleet.hosts.filter((host) => !isSilent(host, now));
  const published = new Map(heard.map(({ host, sessions }) => [host, new Map(sessions.map((one) => [one.id, one]))]));
  const workspaces = fleet.overrides.filter(({ type }) => type === 'workspace');
  const byTarget = new Map<string, Override[]>();
  for (const each of fleet.overrides) byTarget.set(each.target, [...(byTarget.get(each.target) ?? []), each]);
  const read = readUpTo(fleet);
  const rows = fleet.sessions.map((session) => {
    const observed = observationOf(fleet, session, published.get(session.host)?.get(session.id));
    const overrides = [...workspaces, ...(byTarget.get(session.id) ?? [])];
    const marks = { overrides, upTo: read.get(`${session.host}:${session.id}`) };
    const row = sessionRow(fleet, marks, withStandbyVerdict(session, now), observed, open);
    if (row.mark !== 'needs-you' && !row.stalled) return row;
    const need = row.foldedInto === null ? undefined : open.find(({ id }) => id === row.foldedInto);
    return { ...row, ...deferralOfSession(row, need, fleet, now) };
  });
  return rows.sort(
    by(
      ({ mark }) => SESSION_MARKS.indexOf(mark),
      ({ since }) => millis(since),
      ({ host }) => host,
      ({ id }) => id,
    ),
  );
}

/** The session counts as an ask: it waits for something other than one of its own open needs, and is not put off. */
export function isOwnAsk(session: SessionRow): boolean {
  return session.mark === 'needs-you' && session.foldedInto === null && !isPutOff(session);
}

/** It should be running, and we could not see whether it is. */
export function isHealthInDoubt({ mark, health }: SessionRow): boolean {
  return health === 'unknown' && mark !== 'ended' && mark !== 'stopped';
}

/** A session that may need the person without our knowing. */
export function isUnchecked(session: SessionRow): boolean {
  return session.mark === 'unknown' || session.turnCheck === 'pending' || isHealthInDoubt(session);
}

/** A group shows `on-its-work` only where none of its sessions is `working`. */
export function workingMarkOf(sessions: readonly SessionRow[]): 'working' | 'on-its-work' | undefined {
  return (['working', 'on-its-work'] as const).find((mark) => sessions.some((session) => session.mark === mark));
}

/** As a person reads it. A command takes it too, as a unique suffix. */
export function shortSessionId(id: string): string {
  return id.length > 16 ? id.slice(-8).replace(/^-+/, '') : id;
}

/** Two hosts can have a session with the same id. */
export function sessionOn({ host, id }: { host?: string | undefined; id: string }): string {
  return host ? `${host}:${id}` : id;
}

/** It has failed or stalled, and is not put off. */
export function isStuck(session: SessionRow): boolean {
  return Boolean(session.failure ?? session.stalled) && !isPutOff(session);
}

/** It is listed for its unread turns, and for nothing more pressing. */
export function isListedAsUnread(session: SessionRow): boolean {
  return session.unread !== undefined && !isStuck(session) && !isPutOff(session);
}

/** The sessions that are no item of the inbox for any reason. */
export function otherSessions(sessions: readonly SessionRow[]): SessionRow[] {
  return sessions.filter((each) => !isOwnAsk(each) && !isPutOff(each) && !isStuck(each) && !each.unread);
}

const MOST_DEAD_LISTED = 100;

/** The ids of all but the newest dead sessions that are `errored`, and likewise of those that are `stopped`. */
function surplusDead(fleet: Fleet, now: number): Set<string> {
  const dead = sessionRows(fleet, [], now)
    // One that died while it waited must stay listed, or another host would count it as an ask.
    .filter(({ host, health, agentState }) => host === fleet.here && health === 'dead' && agentState !== 'waiting')
    .sort(by(({ since }) => -millis(since)));
  const surplus = ['errored', 'stopped'].flatMap((mark) =>
    dead.filter((row) => row.mark === mark).slice(MOST_DEAD_LISTED),
  );
  return new Set(surplus.map(({ id }) => id));
}

/**
 * The sessions that this host's record lists. Other hosts take a session that is left out for unknown, which rules out
 * "all clear" unless its own record says that it ended or its workspace is stopped.
 */
export function publishedSessions(fleet: Fleet, now: number): Host['sessions'] {
  const surplus = surplusDead(fleet, now);
  return fleet.sessions.flatMap((session) => {
    const observation = session.host === fleet.here && !surplus.has(session.id) && fleet.probed.get(session.id);
    const isListed = observation && (observation.health === 'alive' || !hasLongEnded(session, now));
    return isListed ? [{ id: session.id, ...observation }] : [];
  });
}
