import type { Look } from '../../../schemas/look';
import { assertPerson } from '../../domain/caller';
import { fingerprint } from '../../domain/hash';
import { type SinceYouLeft, sinceYouLeft, troublesIn } from '../../domain/inbox/since';
import { PRESENT_FOR } from '../../domain/notices/quiet';
import { by } from '../../domain/order';
import { resolveId } from '../../domain/resolve';
import { unreadTurnsOf, withTurnsRead } from '../../domain/sessions/conversation';
import type { Unread } from '../../domain/sessions/roll-up';
import { readUpTo, sessionOn } from '../../domain/sessions/rows';
import { HOUR, iso, millis } from '../../domain/time';
import { LOOKS } from '../../store/kinds/all';
import { readWord, say } from '../../store/proof/proof';
import { withCollection } from '../../store/records/update';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';
import { promptNotices } from '../context/jobs';
import { readLooks, readMarks } from '../sessions/hosts';
import { ownSessions } from '../sessions/indexed';
import { changeSession } from '../sessions/records';
import { indexedStatus } from './status';

// What the person has seen of the sessions: which finished turns they have read, and when they last looked.

function changeLook({ store, now }: Context, change: (look: Look) => Partial<Look>): void {
  const name = fingerprint(store.writer);
  withCollection(store, LOOKS, (collection) => {
    const { at, screens = [], troubles = [], read = [] } = readWord(store, LOOKS, name).record ?? {};
    const look = { at, screens: screens.filter(({ until }) => millis(until) > now()), troubles, read };
    say<Look>(collection, name, now(), { ...look, ...change(look) });
  });
}

function screensBut(screen: string, { screens = [] }: Look): NonNullable<Look['screens']> {
  return screens.filter(({ name }) => name !== screen);
}

/** Records that the person has an inbox in front of them, and tells what has happened since they last had. */
export function recordLook(context: Context, screen = ''): SinceYouLeft {
  assertPerson(context.caller, 'record a look at the inbox');
  const status = indexedStatus(context);
  const last = readLooks(context)
    .looks.sort(by(({ at }) => millis(at)))
    .at(-1);
  const now = context.now();
  const renewed = (look: Look): Partial<Look> => ({
    at: iso(now),
    screens: [...screensBut(screen, look), { name: screen, until: iso(now + PRESENT_FOR) }],
    troubles: troublesIn(status),
  });
  if (storeExists(context.store)) changeLook(context, renewed);
  return sinceYouLeft(status, last, now);
}

/** Records that the person has closed a screen, or put it out of sight. The notices that were kept back can then go. */
export function recordLeaving(context: Context, screen = ''): { left: true } {
  assertPerson(context.caller, 'record a look at the inbox');
  if (storeExists(context.store)) {
    changeLook(context, (look) => ({ screens: screensBut(screen, look) }));
    promptNotices(context);
  }
  return { left: true };
}

export interface ShownTurn {
  id: string;
  host?: string | undefined;
  /** The `since` of its unread turns as they were shown. A later turn stays unread. */
  since?: string | undefined;
}

/** Marks these sessions' turns as read, or without `shown` all that are unread. It gives those that were. */
export function markRead(context: Context, shown?: readonly ShownTurn[]): { read: Unread[] } {
  assertPerson(context.caller, 'mark a turn as read');
  const { unread, sessions } = indexedStatus(context, { countsDefaults: true });
  const marked = (shown ?? unread).flatMap(({ id, host, since }) => {
    const named = host ? { id, host } : resolveId('session', sessions, id);
    const row = unread.find((each) => each.id === named.id && each.host === named.host);
    return row ? { row, upTo: since && millis(since) < millis(row.since) ? since : row.since } : [];
  });
  if (marked.length === 0) return { read: [] };
  const fresh = new Set(marked.map(({ row }) => sessionOn(row)));
  // A mark is of no more use once the session's own record has no such turn.
  const kept = new Set(sessions.filter((each) => each.finishedAt && !fresh.has(sessionOn(each))).map(sessionOn));
  const added = marked.map(({ row, upTo }) => ({ host: row.host, sessionId: row.id, upTo, at: iso(context.now()) }));
  changeLook(context, ({ read }) => ({
    read: [...read.filter(({ host, sessionId }) => kept.has(sessionOn({ host, id: sessionId }))), ...added],
  }));
  return { read: marked.map(({ row }) => row) };
}

/** For `tick`. A turn stays whole and listed for an hour after it was opened, as the person may still be reading it. */
export function forgetReadTurns(context: Context): void {
  const holding = ownSessions(context).filter((session) => unreadTurnsOf(session).length > 0);
  if (holding.length === 0) return;
  const isOld = (at: string | undefined): boolean => millis(at) < context.now() - HOUR;
  const looks = readLooks(context).looks.map((look) => ({ ...look, read: look.read.filter(({ at }) => isOld(at)) }));
  const overrides = readMarks(context, new Map()).overrides.filter(({ stamp }) => isOld(stamp?.at));
  const read = readUpTo({ looks, overrides });
  for (const { host, id } of holding) {
    const upTo = read.get(`${host}:${id}`);
    if (upTo) changeSession(context, id, (session) => session && withTurnsRead(session, upTo));
  }
}
