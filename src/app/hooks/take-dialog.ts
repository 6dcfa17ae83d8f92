import type { Client, ClientDialog, Payload } from '../../clients/client';
import type { Dialog, SessionEvent } from '../../domain/sessions/event';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';
import { holdDialog } from '../dialogs/hold';
import { describedDialog, openDialog } from '../dialogs/open';
import { recordAndFollow } from './take-event';

/** Records a dialog. With `print`, the hook may wait, and it then lasts until the dialog is answered or ends. */
export async function takeDescribedDialog(
  context: Context,
  client: Client,
  described: Dialog,
  asked: ClientDialog,
  print?: (text: string) => void,
): Promise<void> {
  const report = (event: SessionEvent): void => recordAndFollow(context, client, event);
  const { dialog, held } = openDialog(context, client, described, asked, print !== undefined);
  report({ type: 'dialog', dialog });
  if (!held || !print) return;
  asked.onWaiting?.();
  await holdDialog(context, { record: held, asked, print, report });
}

export function takeDialog(
  context: Context,
  client: Client,
  announced: Dialog,
  asked: ClientDialog,
  print?: (text: string) => void,
): Promise<void> {
  return takeDescribedDialog(context, client, describedDialog(context, announced, asked.content), asked, print);
}

/** Records the wait at once, and leaves the rest to a job, which can wait without holding up the client. */
export function takeDialogLater(
  context: Context,
  client: Client,
  announced: Dialog,
  asked: ClientDialog,
  payload: Payload,
): void {
  const described = describedDialog(context, announced, asked.content);
  recordAndFollow(context, client, { type: 'dialog', dialog: { ...described, whyNotHeld: 'it is still being read' } });
  startJob(context, { type: 'dialog', agent: client.name, payload });
}
