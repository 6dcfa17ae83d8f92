import type { Need } from '../../../schemas/need';
import { LONGEST_WARNING_MS, type Ruler } from '../../../schemas/ruling';
import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { identityOf } from '../../domain/needs/ids';
import { summaryOf } from '../../domain/needs/view';
import { newRuling, type Said } from '../../domain/rulings/decide';
import { type Decision, isOutcome, isRemark, keyOf, partIn } from '../../domain/rulings/ruling';
import { digestOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { parseDuration } from '../../domain/text/duration';
import { addToSessionIndex } from '../../store/index/session-needs';
import { createRuling, noteStancesOf } from '../../store/proof/rulings';
import type { Store } from '../../store/store';
import { claimOnce } from '../../system/state/folder';
import type { Context } from '../context/context';
import { announce } from '../events/events';
import { requestWake } from '../sessions/records';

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
