import type { Ruler } from '../../../schemas/ruling';
import { NeedsError } from '../../domain/errors';
import { type Decision, newRuling } from '../../domain/rulings/decide';
import type { Case } from '../../domain/rulings/standing';
import { trackAsk } from '../../store/asks';
import { RULINGS } from '../../store/kinds/needs';
import type { Store } from '../../store/store';
import { create } from '../../store/update';
import { isIdleCodex, readSession } from '../attention/sessions';
import type { Context } from '../context';
import { announce } from '../events/announce';
import { startJob } from '../jobs';
import { summaryOf } from './summary';

/** Writes a ruling through the locked store from `withCase`, and gives the case with it. */
export function recordRuling(context: Context, locked: Store, found: Case, decision: Decision, by: Ruler): Case {
  const { need } = found;
  const ruling = newRuling(found, decision, by, context.caller, context.now());
  // Another tool may have written the need, and then its session's list does not have it yet.
  trackAsk(locked, { ...need, digest: ruling.digest });
  if (!create(locked, RULINGS, ruling.id, ruling)) {
    throw new NeedsError('fault', `rulings/${ruling.id}.yaml already exists.`, 'Run the command again.');
  }
  const details = { ...summaryOf(need), key: ruling.key, hold: ruling.hold, by };
  announce(context, by === 'default' ? 'need.defaulted' : 'need.ruled', details);
  if (need.pane.sessionId !== '' && isIdleCodex(readSession(context, need.pane.sessionId)))
    startJob(context, { type: 'wake' });
  return { ...found, rulings: [...found.rulings, ruling] };
}
