import type { Health, Host, Observation } from '../../../schemas/fleet';
import type { Session, Wait } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import type { LiveStatus, Payload } from '../../clients/client';
import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { openDialogsOf } from '../../domain/sessions/mark';
import { redactedStart } from '../../domain/sessions/message';
import { SILENT_AFTER } from '../../domain/sessions/rows';
import { reportedAt } from '../../domain/sessions/transitions';
import { iso, millis } from '../../domain/time';
import { healthOfProcess } from '../../system/programs/processes';
import { goneCheck, type PaneCheck } from '../../system/programs/tmux';
import { claimOnce } from '../../system/state/folder';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';

/** File times come from a coarser clock than ours, so a status file can seem this much older than it is. */
const CLOCK_GRAIN_MS = 10;
const STATUS_LAG_MS = 5000;

export interface ProbeOptions {
  /** Also asks the client where that is slow, which a command that a person waits on must not. */
  slow?: boolean | undefined;
  /** Leaves the client's server alone, for a process that has its own connection to it. */
  withoutServer?: boolean | undefined;
  /** This host's last publication, which may have what the slow way found. */
  published?: Host | undefined;
}

function healthOf({ env }: Context, { isReplaced, process, pane, state }: Session, isGone: PaneCheck): Health {
  if (isReplaced) return 'dead';
  const health = process ? healthOfProcess(process, env) : 'unknown';
  if (health === 'dead' || (health === 'alive' && !process?.isShared)) return health;
  return state !== 'ended' && pane && isGone(pane) ? 'dead' : 'unknown';
}

function withLiveStatus(now: number, session: Session, status: LiveStatus, earlier?: Observation['live']): Observation {
  const of = reportedAt(session);
  const isNewer = status.at >= millis(of) - CLOCK_GRAIN_MS;
  // Its process has gone on with another session, and no hook said so.
  if (status.sessionId !== '' && status.sessionId !== session.id) return { health: isNewer ? 'dead' : 'alive', of };
  // Other work fires hooks while a dialog is open, so an older "waiting" holds, unless we have just seen that dialog end.
  const mayLag = Math.abs(now - millis(session.dialogEndedAt)) < STATUS_LAG_MS;
  if (!status.status || !(isNewer || (status.status === 'waiting' && !mayLag))) return { health: 'alive', of };
  const since = earlier?.status === status.status ? earlier.since : iso(Math.floor(status.at));
  const live = { status: status.status, since, waitingFor: status.waitingFor };
  if (!status.hasFailed) return { health: 'alive', of, live };
  const { error, resetsAt } = status;
  const failure = { error: error && redactedStart(error, 500), resetsAt: orNothing(() => iso(resetsAt ?? Number.NaN)) };
  return { health: 'alive', of, live: { ...live, hasFailed: true, ...failure } };
}

/** A job reads and records the dialog. It is tried once, until the session changes. */
function readUnannounced(context: Context, { id, agent, stamp }: Session, payload: Payload, at: number): void {
  if (orNothing(() => claimOnce(context.env, 'requests', fingerprint([context.store.root, id, stamp, at]))))
    startJob(context, { type: 'dialog', agent, payload, isUnannounced: true });
}

/** The health and live status of this host's sessions, by id. It writes nothing to the store itself. */
export function probe(
  context: Context,
  sessions: readonly Session[],
  { slow, withoutServer, published }: ProbeOptions = {},
): Map<string, Observation> {
  const isFresh = published !== undefined && context.now() - millis(published.publishedAt) < SILENT_AFTER;
  const isGone = goneCheck(context.env);
  const observe = (session: Session): Observation => {
    const plain = { health: healthOf(context, session, isGone), of: reportedAt(session) };
    const { askServer, liveStatus } = clientNamed(session.agent) ?? {};
    if (plain.health === 'unknown' && !withoutServer && session.state !== 'ended') {
      const told = askServer?.(session, context.env);
      if (told === 'gone') return { ...plain, health: 'dead' };
      if (told?.unannounced) readUnannounced(context, session, told.unannounced, told.at);
      if (told) return withLiveStatus(context.now(), session, told);
    }
    if (plain.health !== 'alive' || !liveStatus) return plain;
    const read = liveStatus.read(session, context.env);
    if (read) return withLiveStatus(context.now(), session, read);
    const earlier = published?.sessions.find(({ id, of }) => id === session.id && of === plain.of)?.live;
    if (!slow) return isFresh && earlier ? { ...plain, live: earlier } : plain;
    const told = liveStatus.ask?.(session, context.env);
    return told ? withLiveStatus(context.now(), session, told, earlier) : plain;
  };
  const own = sessions.filter(({ host }) => host === context.store.host);
  return new Map(own.map((session) => [session.id, observe(session)]));
}

/** The dialogs on a session's screen, as far as its record and its client's live status show. */
export function dialogsOnScreen(context: Context, session: Session | undefined, options?: ProbeOptions): Wait[] {
  const observation = session && probe(context, [session], options).get(session.id);
  return session && observation?.health !== 'dead' ? openDialogsOf(session, observation?.live) : [];
}
