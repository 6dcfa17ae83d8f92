import type { DialogOutcome, DialogRecord } from '../../../schemas/dialog';
import { dialogIdOf } from '../../domain/dialogs/content';
import { Refused } from '../../domain/errors';
import { namedBy, noMatch, resolveId } from '../../domain/resolve';
import { dialogsOf, KEYED, picksDigest, type SessionEvent, wasAnsweredInPane } from '../../domain/sessions/transitions';
import { iso } from '../../domain/time';
import { DIALOGS } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { unreadableError, update, withCollection } from '../../store/records/update';
import type { Context } from '../context/context';
import { announce } from '../events/events';
import { noteDialogStances } from '../needs/dialog-stances';
import { forgetExactText, keyedDigest } from '../sessions/exact-text';
import type { SessionChange } from '../sessions/records';

/** It refuses a copy whose content is not what its id was made from, as a sandboxed agent can write to the store. */
export function findDialog(context: Context, text: string): DialogRecord {
  const dialogs = new Collection(context.store, DIALOGS);
  const { record, damaged } = dialogs.read(resolveId('dialog', namedBy(dialogs.names()), text).id);
  if (!record) throw damaged[0] ? unreadableError(damaged[0]) : noMatch('dialog', text);
  if (dialogIdOf(record) === record.id) return record;
  throw new Refused(
    `The stored copy of ${record.id} was changed, so it is not what the client asked.`,
    `Read it in its pane: \`needs jump ${record.sessionId}\`.`,
  );
}

/** Records how a dialog of this host ended, and gives the record if it changed. `correcting` replaces a wrong outcome. */
export function recordOutcome(
  context: Context,
  id: string,
  outcome: Pick<DialogOutcome, 'by' | 'answer' | 'from'>,
  correcting = false,
): DialogRecord | undefined {
  let ended: DialogRecord | undefined;
  const signer = { by: outcome.by, now: context.now() };
  withCollection(context.store, DIALOGS, (collection) =>
    update(collection, id, signer, (record) => {
      if (record && (correcting || !record.outcome))
        ended = { ...record, outcome: { ...record.outcome, ...outcome, at: iso(signer.now) } };
      return ended;
    }),
  );
  if (ended?.content.masked) forgetExactText(context, ended.id);
  if (!ended?.outcome?.answer) return ended;
  const {
    sessionId,
    content,
    outcome: { answer, by },
  } = ended;
  announce(context, 'dialog.answered', { id, sessionId, dialog: content.type, decision: answer.decision, by });
  return ended;
}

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
