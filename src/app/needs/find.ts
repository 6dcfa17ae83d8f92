import type { Need } from '../../../schemas/need';
import { LONGEST_WARNING_MS, type Ruler } from '../../../schemas/ruling';
import { isAsker } from '../../domain/caller';
import { type NeedsError, orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { firstIdOf, type Identity, identityOf, isSameNeed, WHOLE_ID } from '../../domain/needs/ids';
import { summaryOf } from '../../domain/needs/view';
import { namedBy, noMatch, onlyMatch } from '../../domain/resolve';
import { newRuling, type Said } from '../../domain/rulings/decide';
import { type Decision, isOutcome, isRemark, keyOf, partIn } from '../../domain/rulings/ruling';
import { digestOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { parseDuration } from '../../domain/text/duration';
import { withLock } from '../../store/files/write';
import { addToSessionIndex } from '../../store/index/session-needs';
import { NEEDS } from '../../store/kinds/all';
import { createRuling, noteStancesOf } from '../../store/proof/proof';
import { NeedReader } from '../../store/records/need-reader';
import { unreadableError, update } from '../../store/records/update';
import { type Store, storeExists } from '../../store/store';
import { claimOnce } from '../../system/state/folder';
import type { Context } from '../context/context';
import { announce } from '../events/events';
import { requestWake } from '../sessions/records';

// Finding a need, and writing to it or ruling on it under the lock.

/** An id or a unique part of one; or a need that was found before, which is followed if its id has changed. */
export type NeedRef = string | Identity;

function notFound({ store }: Context, text: string): NeedsError {
  const where = storeExists(store) ? `in ${store.root}` : `as the store ${store.root} is missing`;
  return noMatch('need', text, where);
}

function wholeIdOf(context: Context, needReader: NeedReader, text: string): string {
  if (WHOLE_ID.test(text)) return text;
  const ids = [...new Set(needReader.idsWith(text.trim().toLowerCase()))];
  const match = onlyMatch('need', namedBy(ids), text);
  if (match) return match.id;
  throw notFound(context, text);
}

export function findNeed(context: Context, ref: NeedRef, needReader = new NeedReader(context.store)): NeedWithRulings {
  const id = typeof ref === 'string' ? wholeIdOf(context, needReader, ref) : ref.id;
  const family = needReader.family(id);
  // After an id collision a need has a new id, but its asker still uses the first one.
  const found =
    typeof ref === 'string'
      ? (family.find(({ need }) => firstIdOf(need) === id && isAsker(need, context.caller)) ?? family[0])
      : family.find(({ need }) => isSameNeed(need, ref));
  if (found) return found;
  const [damaged] = needReader.needs.read(id).damaged;
  throw damaged ? unreadableError(damaged) : notFound(context, id);
}

/** Runs `work` on a need while no other process can rule, withdraw or default it. */
export function withNeed<T>(
  context: Context,
  ref: NeedRef,
  work: (found: NeedWithRulings, needReader: NeedReader) => T,
): T {
  if (!storeExists(context.store)) throw notFound(context, typeof ref === 'string' ? ref : ref.id);
  return withLock(context.store, NEEDS.folder, (locked) => {
    const needReader = new NeedReader(locked);
    return work(findNeed(context, ref, needReader), needReader);
  });
}

/** Sets some fields of a need that `withNeed` found. */
export function updateNeed(
  context: Context,
  needReader: NeedReader,
  found: NeedWithRulings,
  fields: Partial<Need>,
): NeedWithRulings {
  const signer = { by: context.caller.role, now: context.now() };
  const need = update(needReader.needs, found.need.id, signer, (current) => ({
    ...(current ?? found.need),
    ...fields,
  }));
  return { ...found, need: need ?? found.need };
}

/** What an event, or a `before:` hook, is told of a decision. */
export function eventOf(need: Need, decision: Decision, by: Ruler): Record<string, unknown> {
  return { ...summaryOf(need), key: keyOf(decision), hold: !isOutcome(decision), by, ...partIn(decision) };
}

/** Several hosts may take one default, so only the asker's announces it. */
function announceDefault(context: Context, need: Need): void {
  if (need.pane.host !== context.store.host) return;
  announce(context, 'need.defaulted', eventOf(need, { kind: 'answer', key: need.default }, 'default'));
}

/** Announces a default that only another host took, the first time that it counts here. */
export function announceForeignDefault(context: Context, found: NeedWithRulings): void {
  const { need } = found;
  const { status, inForce } = needStateOf(found);
  if (status !== 'defaulted' || need.pane.host !== context.store.host || inForce?.host === need.pane.host) return;
  const name = fingerprint([context.store.root, identityOf(need), inForce?.digest]);
  if (orNothing(() => claimOnce(context.env, 'defaulted', name))) announceDefault(context, need);
}

/** How long before a default its notice comes. */
export function warningOf({ config }: Context): number {
  return Math.min(Math.round(parseDuration(config.notify.beforeDefault) ?? 0), LONGEST_WARNING_MS);
}

/** Writes a ruling through the locked store from `withNeed`, and gives the need with that ruling added. */
export function recordRuling(
  context: Context,
  locked: Store,
  found: NeedWithRulings,
  said: Said,
  by: Ruler = context.caller.role,
): NeedWithRulings {
  const { need, rulings, remarks = [] } = found;
  // Another tool may have written the need, and then its session's list does not have it yet.
  addToSessionIndex(locked, { ...need, digest: digestOf(need) });
  const ruling = createRuling(locked, newRuling(found, said, by, context.caller, context.now()));
  const next = isRemark(ruling)
    ? { ...found, remarks: [...remarks, ruling] }
    : { ...found, rulings: [...rulings, ruling] };
  if (by === 'default') announceDefault(context, need);
  else if (said.kind === 'release') announce(context, 'need.released', summaryOf(need));
  else if (said.kind === 'hold' || isOutcome(said)) announce(context, 'need.ruled', eventOf(need, said, by));
  if (!isRemark(said)) requestWake(context, [need.pane.sessionId]);
  noteStancesOf(locked, next, context.now());
  return next;
}
