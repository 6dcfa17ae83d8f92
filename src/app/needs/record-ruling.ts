import type { Ruler } from '../../../schemas/ruling';
import { NeedsError } from '../../domain/errors';
import { type Decision, newRuling } from '../../domain/rulings/decide';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { addToSessionIndex } from '../../store/index/session-needs';
import { RULINGS } from '../../store/kinds/needs';
import { create } from '../../store/records/update';
import type { Store } from '../../store/store';
import type { Context } from '../context/context';
import { announce } from '../events/announce';
import { requestWake } from '../sessions/request-wake';
import { summaryOf } from './summary';

/** Writes a ruling through the locked store from `withNeed`, and gives the need with that ruling added. */
export function recordRuling(
  context: Context,
  locked: Store,
  found: NeedWithRulings,
  decision: Decision,
  by: Ruler,
): NeedWithRulings {
  const { need } = found;
  const ruling = newRuling(found, decision, by, context.caller, context.now());
  // Another tool may have written the need, and then its session's list does not have it yet.
  addToSessionIndex(locked, { ...need, digest: ruling.digest });
  if (!create(locked, RULINGS, ruling.id, ruling)) {
    throw new NeedsError('fault', `rulings/${ruling.id}.yaml already exists.`, 'Run the command again.');
  }
  const details = { ...summaryOf(need), key: ruling.key, hold: ruling.hold, by };
  announce(context, by === 'default' ? 'need.defaulted' : 'need.ruled', details);
  requestWake(context, [need.pane.sessionId]);
  return { ...found, rulings: [...found.rulings, ruling] };
}
