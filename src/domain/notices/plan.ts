import type { Host } from '../../../schemas/fleet';
import { fingerprint } from '../hash';
import { identityOf } from '../needs/ids';
import type { NeedRow } from '../needs/view';
import { projectOf } from '../projects';
import type { Status } from '../sessions/roll-up';
import { isListedAsUnread, isOwnAsk, isStuck, type SessionRow, silenceLimitOf } from '../sessions/rows';
import { formatDuration } from '../text/duration';
import { MINUTE, millis } from '../time';
import { gistOf, troubleOf } from '../words/sessions';
import { needPath, sessionPath, waitPath } from './paths';

/** `title` and `message` never contain a command, a question, a diff or a token. */
export interface Notice {
  /** The same on every host, so that ntfy takes a repeat for an update. */
  key: string;
  /** The host where the ask was made. Empty where any host may send it. */
  origin: string;
  dueAt: number;
  project: string;
  /** What it is about, as a noun that can be counted. */
  kind: string;
  message: string;
  /** The command, the question or the error. */
  detail: string;
  /** A need's title, which the desktop always shows. */
  isOfNeed?: true;
  /** Where it leads on the web page. */
  path: string;
  urgency: 'high' | 'usual' | 'low';
}

export interface Timing {
  delay: number;
  beforeDefault: number;
}

function noticeOfNeed(need: NeedRow, { delay, beforeDefault }: Timing, now: number): Notice[] {
  const { id, kind, impact, pane, title } = need;
  if (need.awaitsReply || (need.held && !need.repliedAt)) return [];
  // A need that comes back to the inbox gets a new notice, even from a host that never saw it leave.
  const returned = need.returnsAt ? [need.returnsAt] : [];
  const isUrgent = need.level !== 'optional';
  const common = {
    key: fingerprint([identityOf(need), need.level, ...returned]),
    origin: pane.host,
    project: projectOf(need),
    kind: isUrgent ? 'blocking ask' : 'optional ask',
    detail: title,
    isOfNeed: true,
    path: `/${needPath(id)}`,
    urgency: isUrgent ? 'high' : 'usual',
  } as const;
  // A clock that runs ahead on another host must not delay a notice for hours.
  const delayed = (time: string): number => (millis(time) > now + MINUTE ? 0 : millis(time)) + delay;
  if (need.askedBack) {
    const { repliedAt = '' } = need;
    const message = `An agent on ${pane.host} has ${repliedAt ? 'replied to you' : 'changed what you asked back on'}.`;
    return [{ ...common, key: fingerprint([common.key, repliedAt]), dueAt: delayed(repliedAt), message }];
  }
  if (isUrgent) {
    const message = `An agent on ${pane.host} is blocked: ${kind}, ${impact} impact.`;
    const dueAt = Math.max(delayed(need.createdAt), Math.min(now, millis(need.returnsAt ?? '')));
    return [{ ...common, dueAt, message }];
  }
  const left = millis(need.defaultAt) - now;
  const message =
    left > 0
      ? `Takes its default in ${formatDuration(left)}, unless you rule or hold it.`
      : 'Past its deadline, and still open.';
  const dueAt = Math.max(delayed(need.createdAt), millis(need.defaultAt) - beforeDefault);
  return [{ ...common, dueAt, message }];
}

/** What every notice about a session has. `does` ends the sentence. */
function about(session: SessionRow, does: string): Pick<Notice, 'origin' | 'project' | 'message' | 'path'> {
  const { agent, host, project, loc } = session;
  const message = `${agent === 'other' ? 'An agent' : agent} on ${host}${loc ? ` (${loc})` : ''} ${does}.`;
  return { origin: host, project, message, path: `/${sessionPath(session)}` };
}

/** One for each open dialog, or else one for the session's own wait. */
function noticesOfWait(session: SessionRow, { delay }: Timing): Notice[] {
  const { id, host, since, wait, dialogs, message, returnsAt } = session;
  const waits =
    dialogs.length > 0 ? dialogs : [{ since, type: wait?.type === 'turn' ? 'question' : 'wait', text: message }];
  return waits.map(({ since, type, text }, at) => {
    // Not the dialog's id, which changes when its hook begins to wait. Two dialogs can open in one millisecond.
    const twins = waits.slice(0, at).filter((each) => each.since === since).length;
    return {
      ...about(session, 'waits for you'),
      key: fingerprint([host, id, since, ...(twins > 0 ? [twins] : []), ...(returnsAt ? [returnsAt] : [])]),
      dueAt: Math.max(millis(since) + delay, millis(returnsAt)),
      kind: type,
      detail: dialogs.length > 0 ? text : gistOf(session),
      ...(dialogs.length > 0 && { path: `/${waitPath(session, since)}` }),
      urgency: 'high',
    };
  });
}

const FAILURES = { crash: 'has crashed', limit: 'has met a rate limit', error: 'has stopped on an error' };

function noticeOfTrouble(session: SessionRow, { delay }: Timing, now: number): Notice {
  const { host, id, since, failure, stalled, returnsAt } = session;
  const goesOn = failure?.goesOn ? ', and will go on by itself' : '';
  return {
    ...about(session, failure ? FAILURES[failure.cause] + goesOn : 'has stalled'),
    // The start of a loop moves as its first steps are forgotten.
    key: fingerprint([
      host,
      id,
      stalled?.cause === 'silent' ? stalled.since : since,
      (failure ?? stalled)?.cause,
      returnsAt,
    ]),
    dueAt: millis(stalled?.since ?? since) + delay,
    kind: failure ? 'failure' : 'stall',
    detail: troubleOf(session, now),
    urgency: goesOn ? 'usual' : 'high',
  };
}

/** It names no origin, so that one host sends the finished work of all as one batch. */
function noticeOfWork(session: SessionRow, { delay }: Timing): Notice {
  const since = session.unread?.since;
  const key = fingerprint([session.host, session.id, since, 'finished']);
  const own = { key, origin: '', dueAt: millis(since) + delay, kind: 'finished turn', detail: session.task };
  return { ...about(session, 'has finished'), ...own, urgency: 'low' };
}

/** True if the turn ended on a blocking need whose ruling is made but not yet delivered. */
function isAnswered({ id, host, since, wait }: SessionRow, undelivered: readonly NeedRow[]): boolean {
  const answers = ({ level, pane, ruling }: NeedRow): boolean =>
    level === 'blocking' && pane.sessionId === id && pane.host === host && millis(ruling?.at) >= millis(since);
  return wait?.type === 'turn' && undelivered.some(answers);
}

/** A notice for each open ask, stuck session and unread turn, due or not. One that is missing here has been dealt with. */
export function noticesOf({ needs, sessions, undelivered }: Status, timing: Timing, now: number): Notice[] {
  const waits = sessions
    .filter((session) => isOwnAsk(session) && !isAnswered(session, undelivered))
    .flatMap((session) => noticesOfWait(session, timing));
  return [
    ...waits,
    ...needs.flatMap((need) => noticeOfNeed(need, timing, now)),
    ...sessions.filter(isStuck).map((session) => noticeOfTrouble(session, timing, now)),
    ...sessions.filter(isListedAsUnread).map((session) => noticeOfWork(session, timing)),
  ];
}

/**
 * Which of the hosts that share an ntfy topic sends a notice: the one where the ask was made, if it was still running
 * when the notice could go; else the first by name that is running now. `others` share the topic with `here`, and
 * `hushedAt` is when notices were last kept back. Nothing while it is not known whether that host has outlasted this.
 */
export function senderOf(
  { origin, dueAt }: Notice,
  here: string,
  others: readonly Host[],
  { now, hushedAt }: { now: number; hushedAt: number },
): string | undefined {
  const runningAt = (time: number): string[] => [
    here,
    ...others.filter((other) => millis(other.publishedAt) >= time - silenceLimitOf(other)).map(({ host }) => host),
  ];
  const lastHeard = others.find(({ host }) => host === origin)?.publishedAt;
  // Closing a laptop both ends the person's presence and stops its host.
  const mayHaveStopped = lastHeard !== undefined && dueAt <= hushedAt && millis(lastHeard) < hushedAt + 2 * MINUTE;
  if (mayHaveStopped && runningAt(now).includes(origin)) return undefined;
  return !mayHaveStopped && runningAt(dueAt).includes(origin) ? origin : runningAt(now).sort()[0];
}
