import type { Need } from '../../../schemas/need';
import { LONGEST_WARNING_MS, type Ruler, type Ruling } from '../../../schemas/ruling';
import { NeedsError, orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { identityOf } from '../../domain/needs/ids';
import { type Decision, newRuling } from '../../domain/rulings/decide';
import { partIn } from '../../domain/rulings/part';
import { newRemark, type RemarkContent } from '../../domain/rulings/remarks';
import { digestOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import type { CheckedRuling } from '../../domain/rulings/unverified';
import { parseDuration } from '../../domain/text/duration';
import { addToSessionIndex } from '../../store/index/session-needs';
import { createRuling } from '../../store/proof/rulings';
import { noteStancesOf } from '../../store/proof/stances';
import type { Store } from '../../store/store';
import { claimOnce } from '../../system/once';
import type { Context } from '../context/context';
import { announce } from '../events/announce';
import { requestWake } from '../sessions/request-wake';
import { summaryOf } from './summary';

/** Several hosts may take one default, so only the asker's announces it. */
function announceDefault(context: Context, need: Need): void {
  if (need.pane.host !== context.store.host) return;
  announce(context, 'need.defaulted', { ...summaryOf(need), key: need.default, hold: false, by: 'default' });
}

/** Announces a default that only another host took, the first time that it counts here. */
export function announceForeignDefault(context: Context, found: NeedWithRulings): void {
  const { need } = found;
  const { status, inForce } = needStateOf(found);
  if (status !== 'defaulted' || need.pane.host !== context.store.host || inForce?.host === need.pane.host) return;
  const name = fingerprint([context.store.root, identityOf(need), inForce?.digest]);
  if (orNothing(() => claimOnce(context.env, 'defaulted', name))) announceDefault(context, need);
}

/** How long before a default its notice comes. A snooze or a release records it, so that all hosts wait as long. */
export function warningOf({ config }: Context): number {
  return Math.min(Math.round(parseDuration(config.notify.beforeDefault) ?? 0), LONGEST_WARNING_MS);
}

function write(locked: Store, need: Need, ruling: Ruling): CheckedRuling {
  // Another tool may have written the need, and then its session's list does not have it yet.
  addToSessionIndex(locked, { ...need, digest: digestOf(need) });
  const written = createRuling(locked, ruling);
  if (written) return written;
  throw new NeedsError('fault', `rulings/${ruling.id}.yaml already exists.`, 'Run the command again.');
}

function noted(locked: Store, found: NeedWithRulings, now: number): NeedWithRulings {
  noteStancesOf(locked, found, now);
  return found;
}

/** As `recordRuling`, for a remark. It announces nothing. */
export function recordRemark(
  context: Context,
  locked: Store,
  found: NeedWithRulings,
  said: RemarkContent,
): NeedWithRulings {
  const remark = write(locked, found.need, newRemark(found, said, context.caller, context.now()));
  return noted(locked, { ...found, remarks: [...(found.remarks ?? []), remark] }, context.now());
}

/** Writes a ruling through the locked store from `withNeed`, and gives the need with that ruling added. */
export function recordRuling(
  context: Context,
  locked: Store,
  found: NeedWithRulings,
  decision: Decision,
  by: Ruler,
): NeedWithRulings {
  const { need } = found;
  const ruling = write(locked, need, newRuling(found, decision, by, context.caller, context.now()));
  if (by === 'default') announceDefault(context, need);
  else if (ruling.releases) announce(context, 'need.released', summaryOf(need));
  else if (!ruling.withdraws)
    announce(context, 'need.ruled', { ...summaryOf(need), key: ruling.key, hold: ruling.hold, by, ...partIn(ruling) });
  requestWake(context, [need.pane.sessionId]);
  return noted(locked, { ...found, rulings: [...found.rulings, ruling] }, context.now());
}
