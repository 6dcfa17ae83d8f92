import type { DialogOutcome, DialogRecord } from '../../../schemas/dialog';
import { dialogIdOf } from '../../domain/dialogs/content';
import { NeedsError, Refused } from '../../domain/errors';
import { dialogsOf, KEYED, picksDigest, wasAnsweredInPane } from '../../domain/sessions/dialogs';
import type { SessionEvent } from '../../domain/sessions/event';
import { iso } from '../../domain/time';
import { DIALOGS } from '../../store/kinds/dialogs';
import { Collection } from '../../store/records/collection';
import { unreadableError, update, withCollection } from '../../store/records/update';
import type { Context } from '../context/context';
import { announce } from '../events/announce';
import { noteDialogStances } from '../needs/dialog-stances';
import { forgetExactText, keyedDigest } from '../sessions/exact-text';
import type { SessionChange } from '../sessions/records';

/** The ids that `text` can mean: a whole one, or a prefix or suffix of four characters or more. */
export function dialogIdsMatching({ store }: Context, text: string): string[] {
  const part = text.trim().toLowerCase();
  if (part.length < 4) return [];
  return new Collection(store, DIALOGS).names().filter((id) => id.startsWith(part) || id.endsWith(part));
}

/** It refuses a copy whose content is not what its id was made from, as a sandboxed agent can write to the store. */
export function findDialog(context: Context, text: string): DialogRecord {
  const [id, ...others] = dialogIdsMatching(context, text);
  if (others.length > 0)
    throw new NeedsError('ambiguous', `"${text}" matches ${others.length + 1} dialogs.`, 'Give more of the id.');
  const { record, damaged = [] } = id ? new Collection(context.store, DIALOGS).read(id) : {};
  if (!record && damaged[0]) throw unreadableError(damaged[0]);
  if (!record) throw new NeedsError('not-found', `No dialog matches "${text}".`, '`needs status` shows the open ones.');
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
