import { dialogsOf, KEYED, picksDigest, wasAnsweredInPane } from '../../domain/sessions/dialogs';
import type { SessionEvent } from '../../domain/sessions/event';
import type { Context } from '../context/context';
import { noteDialogStances } from '../needs/dialog-stances';
import { keyedDigest } from '../sessions/exact-text';
import type { SessionChange } from '../sessions/records';
import { recordOutcome } from './records';

/** Keeps the dialogs' records in step with their session's. */
export function followDialogs(context: Context, event: SessionEvent, { before, after }: SessionChange): void {
  const open = new Set(dialogsOf(after).map(({ id }) => id));
  for (const { id } of dialogsOf(before ?? {})) {
    const ended = id && !open.has(id) ? recordOutcome(context, id, { by: 'pane' }) : undefined;
    // No client reports a no in its pane. A dialog that is still open when its turn is over was not allowed.
    if (ended && ['prompt', 'turn-end', 'end'].includes(event.type))
      noteDialogStances(context, ended.id, ended.content, 'deny');
  }
  if (event.type !== 'tool-end' || !event.call.tool) return;
  const ran = before?.answeredCalls?.filter((call) => !after.answeredCalls?.some(({ id }) => id === call.id)) ?? [];
  const digest = event.picked && picksDigest(event.picked);
  for (const call of ran) {
    const ranWith = call.picks?.startsWith(KEYED) ? keyedDigest(context, digest) : digest;
    if (wasAnsweredInPane(call, ranWith)) recordOutcome(context, call.id, { by: 'pane' }, true);
  }
}
