import type { Host } from '../../../schemas/fleet';
import { fingerprint } from '../hash';
import { identityOf } from '../needs/ids';
import type { NeedRow } from '../needs/view';
import type { Status } from '../sessions/roll-up';
import { isOwnAsk, type SessionRow, silenceLimitOf } from '../sessions/rows';
import { formatDuration } from '../text/duration';
import { visible } from '../text/visible';
import { lastPartOf } from '../text/words';
import { MINUTE, millis } from '../time';
import { needPath, sessionPath, waitPath } from './paths';

/** A notice never contains a diff, a token or the text of a turn. */
export interface Notice {
  /** The same on every host, so that ntfy takes a repeat for an update. */
  key: string;
  /** The host where the ask was made. */
  origin: string;
  dueAt: number;
  title: string;
  message: string;
  /** Where it leads on the web page. */
  path: string;
  isUrgent: boolean;
}

export interface Timing {
  delay: number;
  beforeDefault: number;
}

const WAITS_FOR = {
  permission: 'permission',
  form: 'an answer to a form',
  plan: 'approval of a plan',
  turn: 'an answer to a question',
  other: 'you',
} as const;

function noticeOfNeed(need: NeedRow, { delay, beforeDefault }: Timing, now: number): Notice[] {
  const { id, kind, impact, pane, title } = need;
  if (need.awaitsReply || (need.held && !need.repliedAt)) return [];
  // A need that comes back to the inbox gets a new notice, even from a host that never saw it leave.
  const returned = need.returnsAt ? [need.returnsAt] : [];
  const common = {
    key: fingerprint([identityOf(need), need.level, ...returned]),
    origin: pane.host,
    title,
    path: `/${needPath(id)}`,
  };
  // A clock that runs ahead on another host must not delay a notice for hours.
  const delayed = (time: string): number => (millis(time) > now + MINUTE ? 0 : millis(time)) + delay;
  const isUrgent = need.level !== 'optional';
  if (need.askedBack) {
    const { repliedAt = '' } = need;
    const message = `An agent on ${pane.host} has ${repliedAt ? 'replied to you' : 'changed what you asked back on'}.`;
    return [{ ...common, key: fingerprint([common.key, repliedAt]), dueAt: delayed(repliedAt), message, isUrgent }];
  }
  if (isUrgent) {
    const message = `An agent on ${pane.host} is blocked: ${kind}, ${impact} impact.`;
    const dueAt = Math.max(delayed(need.createdAt), Math.min(now, millis(need.returnsAt ?? '')));
    return [{ ...common, dueAt, message, isUrgent }];
  }
  const left = millis(need.defaultAt) - now;
  const message =
    left > 0
      ? `Takes its default in ${formatDuration(left)}, unless you rule or hold it.`
      : 'Past its deadline, and still open.';
  const dueAt = Math.max(delayed(need.createdAt), millis(need.defaultAt) - beforeDefault);
  return [{ ...common, dueAt, message, isUrgent }];
}

/** One for each open dialog, or else one for the session's own wait. */
function noticesOfWait(session: SessionRow, { delay }: Timing): Notice[] {
  const { id, host, agent, since, wait, dialogs, loc, cwd, returnsAt } = session;
  const waits = dialogs.length > 0 ? dialogs : [{ since, type: wait?.type === 'turn' ? 'turn' : 'other' } as const];
  return waits.map(({ since, type }, at) => {
    // Not the dialog's id, which changes when its hook begins to wait. Two dialogs can open in one millisecond.
    const twins = waits.slice(0, at).filter((each) => each.since === since).length;
    return {
      key: fingerprint([host, id, since, ...(twins > 0 ? [twins] : []), ...(returnsAt ? [returnsAt] : [])]),
      origin: host,
      dueAt: Math.max(millis(since) + delay, millis(returnsAt)),
      title: `${agent === 'other' ? 'An agent' : agent} on ${host} waits for ${WAITS_FOR[type]}`,
      message: `In ${visible(loc ?? lastPartOf(cwd))}.`,
      path: `/${dialogs.length > 0 ? waitPath(session, since) : sessionPath(session)}`,
      isUrgent: true,
    };
  });
}

/** True if the turn ended on a blocking need whose ruling is made but not yet delivered. */
function isAnswered({ id, host, since, wait }: SessionRow, undelivered: readonly NeedRow[]): boolean {
  const answers = ({ level, pane, ruling }: NeedRow): boolean =>
    level === 'blocking' && pane.sessionId === id && pane.host === host && millis(ruling?.at) >= millis(since);
  return wait?.type === 'turn' && undelivered.some(answers);
}

/** A notice for each open ask, due or not. One that is missing here has been answered. */
export function noticesOf({ needs, sessions, undelivered }: Status, timing: Timing, now: number): Notice[] {
  const waits = sessions
    .filter((session) => isOwnAsk(session) && !isAnswered(session, undelivered))
    .flatMap((session) => noticesOfWait(session, timing));
  return [...waits, ...needs.flatMap((need) => noticeOfNeed(need, timing, now))];
}

/**
 * Which of the hosts that share an ntfy topic sends a notice: the one where the ask was made, if it was still running
 * when the notice fell due; else the first by name that is running now. `others` share the topic with `here`.
 */
export function senderOf({ origin, dueAt }: Notice, here: string, others: readonly Host[], now: number): string {
  const runningAt = (time: number): string[] => [
    here,
    ...others.filter((other) => millis(other.publishedAt) >= time - silenceLimitOf(other)).map(({ host }) => host),
  ];
  return runningAt(dueAt).includes(origin) ? origin : (runningAt(now).sort()[0] as string);
}

export type Message = Pick<Notice, 'key' | 'title' | 'message' | 'path' | 'isUrgent'>;

/** ntfy takes a text of 4,096 bytes for an attachment. */
const MOST_CHARACTERS = 1300;

/** One message for several notices, with a line for each of those that fit. */
export function batchOf(notices: readonly Notice[]): Message {
  let room = MOST_CHARACTERS;
  const lines = notices
    .map(({ title, message, path }) => (path === '/' ? `${title}. ${message}` : title))
    .filter((line) => {
      room -= line.length + 1;
      return room > 0;
    });
  const more = notices.length - lines.length;
  return {
    key: fingerprint(notices.map(({ key }) => key)),
    title: `${notices.length} things need you`,
    message: [...lines, ...(more > 0 ? [`And ${more} more.`] : [])].join('\n'),
    path: '/',
    isUrgent: notices.some(({ isUrgent }) => isUrgent),
  };
}
