import type { DialogContent, DialogRecord } from '../../../schemas/dialog';
import type { Client, ClientDialog } from '../../clients/client';
import { dialogIdOf, excerptOf, isTooLarge, startOf } from '../../domain/dialogs/content';
import { maskedContent, type TagOf } from '../../domain/dialogs/masking';
import { orNothing } from '../../domain/errors';
import { dialogsOf, isSameDialog } from '../../domain/sessions/dialogs';
import type { Dialog } from '../../domain/sessions/event';
import { numbering } from '../../domain/text/masks';
import { iso } from '../../domain/time';
import { DIALOGS } from '../../store/kinds/dialogs';
import { create, firstVersion } from '../../store/records/update';
import { uniqueWord } from '../../system/atomic-write';
import { checkoutOf, projectAndBranch } from '../../system/checkout';
import type { Context } from '../context/context';
import { keepExactText, keyedDigest, keyedHasher } from '../sessions/exact-text';
import { readSession } from '../sessions/records';
import { isAway } from './away';
import { handoffFor } from './handoff';

export const HIDDEN_WHILE_HELD =
  'waiting for an answer would hide it from its pane, which is done only after `needs away on`';

export interface OpenedDialog {
  /** For the session's record. */
  dialog: Dialog;
  /** Present where this process is to wait for the answer. */
  held?: DialogRecord;
}

/** Long enough that no agent finds two values with one tag by trying. */
const TAG_DIGITS = 8;

/** A value gets the same tag in every dialog of this host. Where no key can be kept, the values are numbered. */
export function tagging(context: Context): TagOf {
  const numberOf = numbering();
  const owners = new Map<string, string>();
  let hash: ReturnType<typeof keyedHasher>;
  return (value) => {
    hash ??= keyedHasher(context);
    const whole = hash?.(value) ?? String(numberOf(value));
    const tag = whole.slice(0, TAG_DIGITS);
    if (!owners.has(tag)) owners.set(tag, value);
    return owners.get(tag) === value ? tag : whole;
  };
}

/** A dialog as it may be stored and shown. */
function storable(context: Context, content: DialogContent): DialogContent {
  const masked = (exact: DialogContent): DialogContent => maskedContent(exact, tagging(context));
  return isTooLarge(content) ? startOf(content, masked) : masked(content);
}

/** What the session's record says of a dialog that its client has announced. */
export function describedDialog(context: Context, announced: Dialog, exact: DialogContent): Dialog {
  const content = storable(context, exact);
  const hidesText = content.masked || content.tooLarge;
  return {
    ...announced,
    ...excerptOf(content),
    ...(hidesText && { subject: keyedDigest(context, announced.subject) }),
  };
}

function whyNotHeld(context: Context, client: Client, asked: ClientDialog, mayWait: boolean): string | undefined {
  if (!asked.respond) return asked.whyNot ?? `${client.title} offers no way to answer it from outside`;
  if (!mayWait)
    return `its hook does not wait for answers; run \`needs setup ${client.name}\` on ${context.store.host}`;
  if (handoffFor(context, '').folder.startsWith(`${context.store.root}/`))
    return 'the state folder lies inside the store, where an agent could write the answer';
  return asked.isHiddenWhileHookWaits && !isAway(context) ? HIDDEN_WHILE_HELD : undefined;
}

/** Stores all that a dialog asks, and decides whether this process holds it. `announced` is from `describedDialog`. */
export function openDialog(
  context: Context,
  client: Client,
  announced: Dialog,
  asked: ClientDialog,
  mayWait: boolean,
): OpenedDialog {
  const { store, caller } = context;
  const why = whyNotHeld(context, client, asked, mayWait);
  const open = why ? dialogsOf(readSession(context, caller.sessionId) ?? {}) : [];
  if (open.some((each) => each.id && isSameDialog(each, announced))) return { dialog: announced };
  const now = context.now();
  const fields = {
    host: store.host,
    sessionId: caller.sessionId,
    since: iso(now),
    nonce: uniqueWord(),
    content: storable(context, asked.content),
  };
  const { project } = projectAndBranch(checkoutOf(caller.cwd));
  const record = firstVersion<DialogRecord>(
    store,
    { id: dialogIdOf(fields), ...fields, project },
    { by: 'agent', now },
  );
  // The wait itself must be recorded even where its content cannot be.
  if (!orNothing(() => create(store, DIALOGS, record.id, record))) return { dialog: announced };
  if (record.content.masked) keepExactText(context, record.id, asked.content);
  const dialog = { ...announced, id: record.id };
  if (why) return { dialog: { ...dialog, whyNotHeld: why } };
  // Before the session shows it as answerable, so that no answer finds nobody waiting.
  if (!orNothing(() => handoffFor(context, record.id).open()))
    return { dialog: { ...dialog, whyNotHeld: 'the state folder cannot be written' } };
  return { dialog: { ...dialog, isHeld: true, ...(asked.isHiddenWhileHookWaits && { isHidden: true }) }, held: record };
}
