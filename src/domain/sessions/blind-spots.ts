import type * as z from 'zod/mini';
import { lineSchema } from '../../../schemas/board';
import { type Host, hostSchema, overrideSchema } from '../../../schemas/fleet';
import { sessionSchema } from '../../../schemas/session';
import { subStateSetSchema } from '../../../schemas/substates';
import type { NeedRow } from '../needs/view';
import { whyNotUnderstood } from '../shape/validate';
import { formatDuration } from '../text/duration';
import { shellWord } from '../text/shell-words';
import { DAY, millis } from '../time';
import { UNREAD_MEND } from '../turn-check/verdict';
import { isStopped } from './mark';
import type { ReplyRow } from './replies';
import { type BlindSpot, type Fleet, isSilent, isUnchecked, type SessionRow, shortSessionId } from './rows';
import { reportedAt } from './transitions';

function ofSession(session: SessionRow, here: string): BlindSpot[] {
  const { id, host, mark, turnCheck, hidesDialog } = session;
  const about = `Session ${shortSessionId(id)} on ${host}`;
  const named = shellWord(host === here ? id : `${host}:${id}`);
  const spot = (cause: BlindSpot['cause'], what: string, mend = `needs jump ${named}`): BlindSpot[] => [
    { cause, message: `${about} ${what}`, mend },
  ];
  if (hidesDialog) return spot('dialog-dismissed', 'is dismissed, but its dialog is still open.');
  if (mark === 'errored') return spot('session-errored', 'has errored.', `needs dismiss ${named}`);
  if (turnCheck === 'unread' && !session.message)
    return spot('turn-unread', 'ended its turn, and its last message was not found.');
  if (turnCheck === 'unread')
    return spot(
      'turn-unread',
      `ended its turn in a language that the turn check cannot read. ${UNREAD_MEND}`,
      `needs dismiss ${named}`,
    );
  if (turnCheck === 'pending')
    return spot('verdict-pending', "may have asked something, and the provider's verdict has not come yet.");
  if (mark === 'unknown') return spot('session-unknown', 'has said nothing that shows what it is doing.');
  return isUnchecked(session) ? spot('session-unknown', 'could not be checked: its process cannot be seen.') : [];
}

export function blindSpotOfReply({ id, host, sessionId, status, why, heldBack }: ReplyRow): BlindSpot[] {
  const about = `Your reply to session ${shortSessionId(sessionId)} on ${host}`;
  const clear = `needs reply --clear ${id}`;
  if (!why) return [];
  if (status === 'delivered')
    return [{ cause: 'clear-too-late', message: `${about} was delivered: ${why}.`, mend: clear }];
  if (!heldBack) return [{ cause: 'reply-undelivered', message: `${about} is undelivered: ${why}.`, mend: clear }];
  const message = `${about} is held back: ${why}. Send it anyway, or drop it with \`${clear}\`.`;
  return [{ cause: 'reply-held-back', message, mend: `needs reply --send ${id}` }];
}

/** Whether a host's record has arrived ahead of a session's record that it mentions. */
function hasOvertaken({ host, sessions: told }: Host, { sessions }: Fleet, now: number): boolean {
  const known = new Map(sessions.filter((session) => session.host === host).map((session) => [session.id, session]));
  return told.some(({ id, of, health }) => {
    const session = known.get(id);
    // The record of a session that ended a week ago is removed, and no longer synced.
    if (!session) return health === 'alive' || millis(of) > now - 6 * DAY;
    return Math.max(millis(reportedAt(session)), millis(session.stamp?.at)) < millis(of);
  });
}

function ofHost(record: Host, fleet: Fleet, now: number): BlindSpot[] {
  const { host, publishedAt, blind } = record;
  const isSwitchedOff = isStopped(fleet.overrides, { host });
  if (host === fleet.here || (isSwitchedOff && isSilent(record, now))) return [];
  if (isSilent(record, now)) {
    const age = now - millis(publishedAt);
    const since = age > 0 ? `has been silent for ${formatDuration(age).split(' ')[0]}` : 'has a clock that runs ahead';
    const message = `${host} ${since}. If it is off on purpose, mark it as stopped.`;
    return [{ cause: 'host-silent', message, mend: `needs workspace mark ${shellWord(host)} stopped` }];
  }
  const behind: BlindSpot = {
    cause: 'record-in-transit',
    message: `${host} tells of a session's record that has not arrived here.`,
    mend: 'needs sync',
  };
  const troubled: BlindSpot = {
    cause: 'host-blind',
    message: `On ${host}: ${blind} Mend it there.`,
    mend: 'needs doctor',
  };
  return [...(hasOvertaken(record, fleet, now) ? [behind] : []), ...(blind ? [troubled] : [])];
}

/** A record with a word of a later release may be an ask that this release cannot recognise. */
function ofUnknownValues({ sessions, hosts, overrides, states, board }: Fleet): BlindSpot[] {
  const spot = (what: string, shape: z.core.$ZodType, record: object): BlindSpot[] => {
    const reason = whyNotUnderstood(shape, record);
    if (!reason) return [];
    return [{ cause: 'unknown-value', message: `${what}: ${reason}. Upgrade needs here.`, mend: 'needs check' }];
  };
  return [
    ...sessions.flatMap((session) => spot(`Session ${session.id} on ${session.host}`, sessionSchema, session)),
    ...hosts.flatMap((host) => spot(`Host ${host.host}`, hostSchema, host)),
    ...overrides.flatMap((override) => spot(`A mark on ${override.host}`, overrideSchema, override)),
    ...spot('The set of sub-states', subStateSetSchema, { states }),
    ...board.flatMap((item) => spot(`The board's line ${item.key}`, lineSchema, item)),
  ];
}

/** An open need counts as an ask anyway. On a closed one, an unverified ruling may be the person's change of mind. */
function ofUnverified({ id, status, unverified = [] }: NeedRow): BlindSpot[] {
  const last = status === 'open' ? undefined : unverified.at(-1);
  if (!last) return [];
  const message = `${id} is ${status}, but has an unverified ${last.what}: ${last.why}. Ruling again settles it.`;
  return [{ cause: 'ruling-unverified', message, mend: last.mend }];
}

/** The one list of reasons not to say "all clear", other than an ask. */
export function blindSpotsOf(fleet: Fleet, sessions: readonly SessionRow[], now: number): BlindSpot[] {
  const missing: BlindSpot = {
    cause: 'store-missing',
    message: 'The store is missing. The first ask or hook creates it.',
    mend: 'needs doctor',
  };
  const ofHosts = fleet.hosts.flatMap((host) => ofHost(host, fleet, now));
  // A silent host is one cause, however many sessions it leaves unknown.
  const isExplained = ({ host, mark }: SessionRow): boolean =>
    host !== fleet.here &&
    mark !== 'errored' &&
    fleet.hosts.some(
      (record) => record.host === host && isSilent(record, now) && !isStopped(fleet.overrides, { host }),
    );
  return [
    ...(fleet.storeMissing ? [missing] : []),
    ...(fleet.blindSpots ?? []),
    ...fleet.unreadable.map(({ file, problem, cause = 'unreadable', mend = 'needs check' }) => ({
      cause,
      message: `${file} ${problem}`,
      mend,
    })),
    ...fleet.rows.flatMap(ofUnverified),
    ...ofUnknownValues(fleet),
    ...ofHosts,
    ...sessions.filter((session) => !isExplained(session)).flatMap((session) => ofSession(session, fleet.here)),
  ];
}
