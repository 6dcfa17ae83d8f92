import { NeedsError, Refused } from '../../domain/errors';
import { parseDeadline } from '../../domain/needs/deadline';
import { type NeedView, rowOf } from '../../domain/needs/view';
import { assertPerson } from '../../domain/rulings/authority';
import { snoozeRemark } from '../../domain/rulings/snooze';
import { quoted } from '../../domain/text/clipped';
import { iso } from '../../domain/time';
import type { Context } from '../context/context';
import { announce } from '../events/announce';
import { type NeedRef, withNeed } from './find';
import { recordRemark, warningOf } from './record-ruling';
import { presentWord } from './show';
import { summaryOf } from './summary';

export interface SnoozeOptions {
  /** Any spelling of a deadline. */
  until?: string | undefined;
  tz?: string | undefined;
  /** Ends the snooze. */
  clear?: boolean | undefined;
}

/** When the snooze is to end; nothing where it is to be cleared. */
export function checkedEnd({ caller, now }: Context, { until, tz, clear }: SnoozeOptions): string | undefined {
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

/** With `digest`, only where the ask still reads as the person saw it. */
export function snoozeNeed(
  context: Context,
  ref: NeedRef,
  options: SnoozeOptions & { digest?: string | undefined },
): NeedView {
  const until = checkedEnd(context, options);
  const snoozed = withNeed(context, ref, (found, { store }) => {
    const { id, status, digest, snoozedUntil } = rowOf(found, context.now());
    if (!until && !snoozedUntil) return found;
    if (status !== 'open') throw new Refused(`${id} is ${status}.`, 'Only an open need can be snoozed.');
    if (until && options.digest !== undefined && options.digest !== digest)
      throw new Refused(`${id} has changed since it was shown.`, 'Read it again.');
    const next = recordRemark(context, store, found, snoozeRemark(found, until, warningOf(context)));
    announce(context, 'need.snoozed', { ...summaryOf(found.need), until: until ?? null });
    return next;
  });
  return presentWord(context, snoozed);
}
