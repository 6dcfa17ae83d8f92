import { messageOf } from '../../domain/errors';
import { type LoggedError, logError } from '../../system/state/logs';
import type { Context } from '../context/context';
import type { Job } from '../context/jobs';
import { takeLinkedDialog } from '../hooks/take-dialog';
import { sendNotices } from '../notices/send';
import { wakeIdleSessions } from '../outbox/carriers';
import { sendChanges } from '../steering/review';
import { giveRemoteVerdict, placeRemotely, sortRemotely } from '../turn-check/remote';
import { tick } from './tick';

const LOGGED_AS: Partial<Record<Job['type'], LoggedError['source']>> = {
  wake: 'wake',
  review: 'wake',
  notify: 'notify',
  dialog: 'hook',
};

export async function runJob(context: Context, job: Job): Promise<void> {
  try {
    if (job.type === 'verdict') await giveRemoteVerdict(context, job);
    else if (job.type === 'place') await placeRemotely(context, job.sessionId);
    else if (job.type === 'dialog') await takeLinkedDialog(context, job);
    else if (job.type === 'review') sendChanges(context, job);
    else if (job.type === 'sort') await sortRemotely(context);
    else if (job.type === 'notify') await sendNotices(context);
    else if (job.type === 'tick') await tick(context);
    else await wakeIdleSessions(context);
  } catch (error) {
    logError(context.env, LOGGED_AS[job.type] ?? 'provider', messageOf(error));
  }
}
