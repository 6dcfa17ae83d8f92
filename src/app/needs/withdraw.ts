import { Refused } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { assertAskerOrPerson, assertPerson } from '../../domain/rulings/authority';
import { assertRulingsReadable, checkedNote } from '../../domain/rulings/decide';
import { needStateOf } from '../../domain/rulings/state';
import { isWithdrawalInDoubt, SEEN_WITHDRAWAL } from '../../domain/rulings/unverified';
import { describeRuling } from '../../domain/rulings/wording';
import { iso, timeAfter } from '../../domain/time';
import type { Context } from '../context/context';
import { announce } from '../events/announce';
import { type NeedRef, withNeed } from './find';
import { recordRuling } from './record-ruling';
import { presentWord } from './show';
import { summaryOf } from './summary';
import { updateNeed } from './update-need';

export function withdrawNeed(context: Context, ref: NeedRef, options: { note?: string | undefined } = {}): NeedView {
  const { caller } = context;
  const note = checkedNote(options.note);
  if (note) assertPerson(caller, 'withdraw a need with a note');
  const withdrawn = withNeed(context, ref, (found, needReader) => {
    const { need } = found;
    assertAskerOrPerson(need, caller, 'withdraw');
    const { status, inForce, withdrawal } = needStateOf(found);
    if (need.withdrawnAt && status === 'withdrawn') return found;
    if (status !== 'open' && !withdrawal) {
      const message = `${need.id} cannot be withdrawn, as it is settled: ${describeRuling(need, inForce ?? null)}.`;
      throw new Refused(message, `The asker acknowledges that with \`needs ack ${need.id}\`.`);
    }
    assertRulingsReadable(found);
    // The person's withdrawal is also a ruling, which is how it and its note reach the asker.
    const decision = { key: '', note, hold: true, withdraws: true };
    const told =
      caller.role === 'person' && !withdrawal
        ? recordRuling(context, needReader.store, found, decision, 'person')
        : found;
    const closed = updateNeed(context, needReader, told, {
      withdrawnAt: iso(context.now()),
      // Otherwise the asker's own withdrawal could not be told from the unverified one.
      ...(caller.role === 'agent' &&
        isWithdrawalInDoubt(found) && { seenRuling: SEEN_WITHDRAWAL, seenAt: timeAfter(context.now(), [need.seenAt]) }),
    });
    announce(context, 'need.withdrawn', { ...summaryOf(need), by: caller.role });
    return closed;
  });
  return presentWord(context, withdrawn);
}
