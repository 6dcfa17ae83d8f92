import { readFileSync } from 'node:fs';
import type { DialogContent, DialogOutcome, DialogRecord } from '../../../schemas/dialog';
import { LIMITS } from '../../../schemas/limits';
import { dialogIdOf } from '../../domain/dialogs/content';
import { orNothing, Refused } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { namedBy, noMatch, resolveId } from '../../domain/resolve';
import { keptMessage } from '../../domain/sessions/message';
import { type CallDigests, dialogsOf, KEYED, picksDigest, type SessionEvent } from '../../domain/sessions/transitions';
import { HOUR, iso, millis } from '../../domain/time';
import { DIALOGS } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { unreadableError, update, withCollection } from '../../store/records/update';
import { checkoutOf, projectAndBranch } from '../../system/programs/git';
import { StateFolder } from '../../system/state/folder';
import { crypto } from '../../system/state/keys';
import type { Context } from '../context/context';
import { announce } from '../events/events';
import { noteDialogStances } from '../needs/dialog-stances';
import { notedTask } from '../sessions/changes';
import { readSession, type SessionChange } from '../sessions/records';

// What a masked dialog leaves out of the store: its exact text, and the key behind its masks. Both lie among the host's
// keys in the state folder, which no sync carries and which set-up hides from an agent's sandbox.

const KEY_BYTES = 32;

export function exactTexts({ env }: Context): StateFolder<DialogContent> {
  return new StateFolder(env, 'keys/masked');
}

/** It writes nothing where the state folder lies inside the store, or cannot be written. */
function save(context: Context, name: string, text: string): void {
  const folder = exactTexts(context);
  if (folder.fileOf(name).startsWith(`${context.store.root}/`)) return;
  orNothing(() => folder.writeText(name, text, { onlyIfFree: true }));
}

/** An HMAC in hex, with a key that is made on first use. Nothing where no key can be kept. */
export function keyedHasher(context: Context): ((text: string) => string) | undefined {
  const { createHmac, randomBytes } = crypto();
  const read = (): Buffer | undefined => orNothing(() => readFileSync(exactTexts(context).fileOf('key')));
  if (!read()) save(context, 'key', randomBytes(KEY_BYTES).toString('hex'));
  const key = read();
  if (!key || key.length < KEY_BYTES) return undefined;
  // As JSON, so that two texts which differ only in a lone surrogate differ in their bytes too.
  return (text) => createHmac('sha256', key).update(JSON.stringify(text)).digest('hex');
}

/** A digest of exact text as the store may keep it. Without a key it keeps none. */
export function keyedDigest(context: Context, digest: string | undefined): string | undefined {
  const hash = digest === undefined ? undefined : keyedHasher(context)?.(digest);
  return hash && KEYED + hash.slice(0, 12);
}

export function keyedDigests(context: Context, { subject, input }: CallDigests): CallDigests {
  return { subject: keyedDigest(context, subject), input: keyedDigest(context, input) };
}

export function keepExactText(context: Context, dialogId: string, content: DialogContent): void {
  save(context, `${dialogId}.json`, JSON.stringify(content));
}

export function exactTextOf(context: Context, dialogId: string): DialogContent | undefined {
  return exactTexts(context).read(`${dialogId}.json`);
}

/** A dialog with what led up to it. That is part of its content, so no agent can change it in the store afterwards. */
export function withContext(context: Context, content: DialogContent, said: string | undefined): DialogContent {
  const { sessionId } = context.caller;
  const task = notedTask(context, sessionId)?.task ?? readSession(context, sessionId)?.task;
  const checkout = checkoutOf(context.caller.cwd);
  const { project } = projectAndBranch(checkout);
  return { ...content, project, checkout, task, said: said && keptMessage(said, LIMITS.exchangeBytes) };
}

/** How long a denial is pointed out, where the same thing is asked again in its project. */
const DENIAL_COUNTS_FOR = HOUR;

function denials({ env }: Context): StateFolder<string> {
  return new StateFolder(env, 'denials');
}

/** A description is the agent's own, and changes when it tries again. */
function denialName({ project, tool, command, files, plan, questions, details = [] }: DialogContent): string {
  return fingerprint([
    project,
    tool,
    command ?? files ?? plan ?? questions ?? details.filter(({ name }) => name !== 'description'),
  ]);
}

export function deniedAt(context: Context, asked: DialogContent): string | undefined {
  const at = orNothing(() => denials(context).read(denialName(asked)));
  return millis(at) > context.now() - DENIAL_COUNTS_FOR ? at : undefined;
}

/** Notes the person's answer to a dialog of this host. `exact` is its content with no mask, where that is known. */
export function noteAnswer(context: Context, record: DialogRecord, decision: string, exact = record.content): void {
  noteDialogStances(context, record.id, exact, decision);
  orNothing(() => {
    const notes = denials(context);
    notes.expire(
      ({ mtimeMs }, name) => name === denialName(record.content) || mtimeMs < context.now() - DENIAL_COUNTS_FOR,
    );
    if (decision === 'deny') notes.write(denialName(record.content), iso(context.now()));
  });
}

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
  outcome: Pick<DialogOutcome, 'by' | 'answer' | 'from' | 'rules'>,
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
  if (ended?.content.masked) orNothing(() => exactTexts(context).remove(`${id}.json`));
  if (ended) announceAnswer(context, ended);
  return ended;
}

export function announceAnswer(context: Context, { id, sessionId, content, outcome }: DialogRecord): void {
  const { answer, by } = outcome ?? {};
  if (answer)
    announce(context, 'dialog.answered', { id, sessionId, dialog: content.type, decision: answer.decision, by });
}

/** Keeps the dialogs' records in step with their session's. */
export function followDialogs(context: Context, event: SessionEvent, { before, after }: SessionChange): void {
  const open = new Set(dialogsOf(after).map(({ id }) => id));
  for (const { id } of dialogsOf(before ?? {})) {
    const ended = id && !open.has(id) ? recordOutcome(context, id, { by: 'pane' }) : undefined;
    // No client reports a no in its pane. A dialog that is still open when its turn is over was not allowed.
    if (ended && (['prompt', 'turn-end', 'end'].includes(event.type) || (event.type === 'report' && event.isInterrupt)))
      noteAnswer(context, ended, 'deny');
  }
  if (event.type !== 'tool-end' || !event.call.tool) return;
  const ran = before?.answeredCalls?.filter((call) => !after.answeredCalls?.some(({ id }) => id === call.id)) ?? [];
  const digest = event.picked && picksDigest(event.picked);
  for (const call of ran) {
    const ranWith = call.picks?.startsWith(KEYED) ? keyedDigest(context, digest) : digest;
    // It ran though we denied it, or with other picks than ours: the pane was first, and our answer was ignored.
    if (call.denied || (call.picks && ranWith && call.picks !== ranWith))
      recordOutcome(context, call.id, { by: 'pane' }, true);
  }
}
