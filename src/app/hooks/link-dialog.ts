import { clientNamed } from '../../clients/all';
import type { ClientDialog, LinkedDialog, Payload } from '../../clients/client';
import { messageOf } from '../../domain/errors';
import { dialogsOf, isSameCall } from '../../domain/sessions/dialogs';
import type { Context } from '../context/context';
import { readSession } from '../sessions/records';
import { hookContext } from './input';
import { takeDialog } from './take-dialog';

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
  const { dialog } = event.change;
  const asked: ClientDialog & Partial<LinkedDialog> = await told
    .link()
    .catch((error) => ({ content: told.content, whyNot: messageOf(error) }));
  try {
    // Linking takes a moment, in which the pane may have been first.
    const isOpen = dialogsOf(readSession(context, event.sessionId) ?? {}).some((each) => isSameCall(each, dialog));
    if (isOpen) await takeDialog(context, client, dialog, asked, () => {});
  } finally {
    asked.close?.();
  }
}
