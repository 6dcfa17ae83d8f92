import type { SessionSnooze } from '../../../schemas/snooze';
import { assertPerson } from '../../domain/caller';
import { waitsOf } from '../../domain/deferral';
import { NeedsError, Refused } from '../../domain/errors';
import { parseDeadline } from '../../domain/needs/deadline';
import { type NeedView, rowOf, summaryOf } from '../../domain/needs/view';
import { firstFound, resolveId } from '../../domain/resolve';
import type { SessionRow } from '../../domain/sessions/rows';
import { quoted } from '../../domain/text/on-demand';
import { iso } from '../../domain/time';
import { SNOOZES, snoozeName } from '../../store/kinds/all';
import { say } from '../../store/proof/proof';
import { withCollection } from '../../store/records/update';
import { dismissMissedEvents, missedEvents } from '../../system/state/notes';
import type { Context } from '../context/context';
import { promptNotices } from '../context/jobs';
import { announce } from '../events/events';
import { type NeedRef, recordRuling, warningOf, withNeed } from '../needs/find';
import { presentWord } from '../needs/show';
import { writeOverride } from '../sessions/hosts';
import { findSession, listedSessions } from './status';

// The person's ways of taking something out of the inbox undecided: snoozing a need or a session, and dismissing one.

export interface SnoozeOptions {
  /** Any spelling of a deadline. */
  until?: string | undefined;
  tz?: string | undefined;
  /** Ends the snooze. */
  clear?: boolean | undefined;
}

/** When the snooze is to end; nothing where it is to be cleared. */
function checkedEnd({ caller, now }: Context, { until, tz, clear }: SnoozeOptions): string | undefined {
  assertPerson(caller, 'snooze');
  if (clear && until === undefined) return undefined;
  if (clear || typeof until !== 'string') {
    const hint = 'Give --until 2h to snooze it, or --clear to bring it back.';
    throw new NeedsError('usage', 'A snooze takes one of --until and --clear.', hint);
  }
  const end = parseDeadline(until, now(), tz);
  if ('problem' in end) throw new NeedsError('usage', `Not snoozed: ${end.problem}.`, end.mend);
  if (end.at > now()) return iso(end.at);
  throw new NeedsError(
    'usage',
    `Not snoozed: ${quoted(until)} is not in the future.`,
    'Give a later time, such as 2h.',
  );
}

type Shown = { ifUntil?: string | undefined };

function assertSameSnooze(name: string, until: string | null | undefined, { ifUntil = until ?? '' }: Shown): void {
  if (ifUntil === (until ?? '')) return;
  throw new Refused(`${name} ${until ? 'has been snoozed anew' : 'has come back'} since.`, 'Look at it again.');
}

/** With `digest`, only where the ask still reads as the person saw it. */
export function snoozeNeed(
  context: Context,
  ref: NeedRef,
  options: SnoozeOptions & Shown & { digest?: string | undefined },
): NeedView {
  const until = checkedEnd(context, options);
  const snoozed = withNeed(context, ref, (found, { store }) => {
    const { id, status, digest, snoozedUntil } = rowOf(found, context.now());
    if (!until && !snoozedUntil && (status === 'open' || !options.ifUntil)) return found;
    if (status !== 'open') throw new Refused(`${id} is ${status}.`, 'Only an open need can be snoozed.');
    if (until && options.digest !== undefined && options.digest !== digest)
      throw new Refused(`${id} has changed since it was shown.`, 'Read it again.');
    assertSameSnooze(id, snoozedUntil, options);
    const warningMs = warningOf(context);
    const next = recordRuling(context, store, found, { kind: 'snooze', note: '', until, warningMs });
    announce(context, 'need.snoozed', { ...summaryOf(found.need), until: until ?? null });
    return next;
  });
  return presentWord(context, snoozed);
}

/** `since` is the time of the session's mark as the person saw it. */
function assertNotMovedOn(row: SessionRow, since = row.since): void {
  if (since !== row.since) throw new Refused(`Session ${row.id} has moved on since it was shown.`, 'Look at it again.');
}

/** With `since`, only where the session still shows what the person saw. */
export function snoozeSession(
  context: Context,
  text: string,
  options: SnoozeOptions & Shown & { since?: string | undefined },
): SessionRow {
  const until = checkedEnd(context, options);
  const find = (): SessionRow => resolveId('session', listedSessions(context), text);
  const row = find();
  if (until) assertNotMovedOn(row, options.since);
  if (until || row.snoozedUntil) assertSameSnooze(`Session ${row.id}`, row.snoozedUntil, options);
  if (until && row.mark !== 'needs-you' && !row.stalled)
    throw new Refused(`Session ${row.id} is not waiting for you.`, 'Only a waiting or stalled session can be snoozed.');
  // The session and the need that it waits on count as one ask.
  if (row.foldedInto) snoozeNeed(context, row.foldedInto, options);
  else if (until || row.snoozedUntil) {
    const { host, id: sessionId } = row;
    const now = context.now();
    const snooze: SessionSnooze = { host, sessionId, waits: waitsOf(row), until: until ?? iso(now), cleared: !until };
    withCollection(context.store, SNOOZES, (collection) => say(collection, snoozeName(snooze), now, snooze));
    announce(context, 'session.snoozed', { sessionId, sessionHost: host, until: until ?? null });
    promptNotices(context);
  }
  return find();
}

/** Snoozes the need that `text` names, or else the session. */
export function snooze(context: Context, text: string, options: SnoozeOptions): NeedView | SessionRow {
  const lookUps = [() => snoozeNeed(context, text, options), () => snoozeSession(context, text, options)];
  return firstFound<NeedView | SessionRow>(lookUps, { kinds: 'need or session', text });
}

function writeDismissal(context: Context, { host, id, since }: SessionRow, state: string): SessionRow {
  writeOverride(context, { type: 'dismissal', host, target: id, state, of: since });
  return findSession(context, `${host}:${id}`).row;
}

/** Clears a session's mark until its next event. With `since`, only where it still shows what the person saw. */
export function dismissSession(context: Context, text: string, since?: string): SessionRow {
  const { row } = findSession(context, text);
  const isOwn = row.id === context.caller.sessionId && row.host === context.caller.host;
  if (!isOwn) assertPerson(context.caller, "dismiss another agent's session");
  assertNotMovedOn(row, since);
  return row.dismissed ? row : writeDismissal(context, row, row.mark);
}

/** Takes a dismissal back. Its record stays and names no mark, as sync would bring a deleted record back. */
export function undismissSession(context: Context, text: string, since?: string): SessionRow {
  assertPerson(context.caller, 'take a dismissal back');
  const { row } = findSession(context, text);
  assertNotMovedOn(row, since);
  return row.dismissed ? writeDismissal(context, row, 'none') : row;
}

/** The person has looked at the panes, so the events that hooks lost here no longer hide anything. */
export function dismissLostEvents({ env, store, caller }: Context, shown = missedEvents(env, store.root)): void {
  assertPerson(caller, 'dismiss lost events');
  dismissMissedEvents(env, store.root, shown);
}
