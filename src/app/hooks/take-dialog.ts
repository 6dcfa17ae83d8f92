import { clientNamed } from '../../clients/all';
import type { Client, ClientDialog, LinkedDialog, Payload } from '../../clients/client';
import { messageOf, orNothing } from '../../domain/errors';
import { type Dialog, dialogsOf, isSameCall, type SessionEvent } from '../../domain/sessions/transitions';
import type { Context } from '../context/context';
import { type Job, startJob } from '../context/jobs';
import { withContext } from '../dialogs/records';
import { answerByRule, awaitAnswer, describedDialog, openDialog } from '../dialogs/waiting-hook';
import { readSession } from '../sessions/records';
import { hookContext, recordAndFollow } from './take-event';

/** Records a dialog. With `print`, the hook may wait, and it then lasts until the dialog is answered or ends. */
async function takeDescribedDialog(
  context: Context,
  client: Client,
  described: Dialog,
  plain: ClientDialog,
  payload: Payload,
  print?: (text: string) => void,
): Promise<void> {
  const asked = {
    ...plain,
    content: withContext(
      context,
      plain.content,
      orNothing(() => client.saidBefore?.(payload, context.env)),
    ),
  };
  const report = (event: SessionEvent): void => recordAndFollow(context, client, event);
  const { dialog, awaited } = openDialog(context, client, described, asked, print !== undefined);
  report({ type: 'dialog', dialog });
  if (!awaited || !print) return;
  asked.onWaiting?.();
  await awaitAnswer(context, { record: awaited, asked, print, report });
}

/** For a dialog with a link, the hook records the wait and leaves the rest to a job, which does not block the client. */
export async function takeDialog(
  context: Context,
  client: Client,
  announced: Dialog,
  asked: ClientDialog,
  payload: Payload,
  print?: (text: string) => void,
): Promise<void> {
  const open = print && asked.content.rulesApply ? await answerByRule(context, client, asked, print) : asked;
  if (!open) return;
  const described = describedDialog(context, announced, open.content);
  if (!open.link) return takeDescribedDialog(context, client, described, open, payload, print);
  recordAndFollow(context, client, { type: 'dialog', dialog: { ...described, whyNotHeld: 'it is still being read' } });
  startJob(context, { type: 'dialog', agent: client.name, payload });
}

/** The job: it waits for an answer that goes through the client's server. If it cannot, the dialog shows the reason. */
export async function takeLinkedDialog(
  { env, caller, store }: Context,
  { agent, payload, isUnannounced }: Job & { type: 'dialog' },
): Promise<void> {
  const client = clientNamed(agent);
  const event = client?.readEvent(payload, env);
  const read = client?.readDialog?.(payload, env);
  if (!client || event?.change.type !== 'dialog' || !read?.link) return;
  const context = hookContext({ env, cwd: caller.cwd, dir: store.root }, event);
  const dialog = describedDialog(context, event.change.dialog, read.content);
  const asked: ClientDialog & Partial<LinkedDialog> = await read
    .link()
    .catch((error) => ({ content: read.content, whyNot: messageOf(error) }));
  try {
    // Linking takes a moment, in which the pane may have been first.
    const isOpen = dialogsOf(readSession(context, event.sessionId) ?? {}).some((each) => isSameCall(each, dialog));
    // No hook has recorded an unannounced dialog, so only the server shows that there is one.
    if (isUnannounced ? asked.ended : isOpen)
      await takeDescribedDialog(context, client, dialog, asked, payload, () => {});
  } finally {
    asked.close?.();
  }
}
