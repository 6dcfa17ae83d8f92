import { dialogsOf, KEYED, picksDigest, wasAnsweredInPane } from '../../domain/sessions/dialogs';
import type { SessionEvent } from '../../domain/sessions/event';
import type { Context } from '../context/context';
import { keyedDigest } from '../sessions/exact-text';
import type { SessionChange } from '../sessions/records';
import { recordOutcome } from './records';

/** Keeps the dialogs' records in step with their session's. */
export function followDialogs(context: Context, event: SessionEvent, { before, after }: SessionChange): void {
  const open = new Set(dialogsOf(after).map(({ id }) => id));
  for (const { id } of dialogsOf(before ?? {})) if (id && !open.has(id)) recordOutcome(context, id, { by: 'pane' });
  if (event.type !== 'tool-end' || !event.call.tool) return;
  const ran = before?.answeredCalls?.filter((call) => !after.answeredCalls?.some(({ id }) => id === call.id)) ?? [];
  const digest = event.picked && picksDigest(event.picked);
  for (const call of ran) {
    const ranWith = call.picks?.startsWith(KEYED) ? keyedDigest(context, digest) : digest;
    if (wasAnsweredInPane(call, ranWith)) recordOutcome(context, call.id, { by: 'pane' }, true);
  }
}
