import { clientNamed } from '../../clients/all';
import type { ClientDialog, LinkedDialog, Payload } from '../../clients/client';
import { messageOf } from '../../domain/errors';
import { dialogsOf, isSameCall } from '../../domain/sessions/dialogs';
import type { Context } from '../context/context';
import { describedDialog } from '../dialogs/open';
import { readSession } from '../sessions/records';
import { hookContext } from './input';
import { takeDescribedDialog } from './take-dialog';

/** Holds a dialog whose answer goes through its client's server. Where that fails, the dialog is still shown, with why. */
export async function holdLinkedDialog(
  { env, caller, store }: Context,
  agent: string,
  payload: Payload,
): Promise<void> {
  const client = clientNamed(agent);
  const event = client?.readEvent(payload, env);
  const told = client?.readDialog?.(payload, env);
  if (!client || event?.change.type !== 'dialog' || !told?.link) return;
  const context = hookContext({ env, cwd: caller.cwd, dir: store.root }, event);
  const dialog = describedDialog(context, event.change.dialog, told.content);
  const asked: ClientDialog & Partial<LinkedDialog> = await told
    .link()
    .catch((error) => ({ content: told.content, whyNot: messageOf(error) }));
  try {
    // Linking takes a moment, in which the pane may have been first.
    const isOpen = dialogsOf(readSession(context, event.sessionId) ?? {}).some((each) => isSameCall(each, dialog));
    if (isOpen) await takeDescribedDialog(context, client, dialog, asked, () => {});
  } finally {
    asked.close?.();
  }
}
