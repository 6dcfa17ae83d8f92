import { messageOf } from '../../domain/errors';
import { logError } from '../../system/error-log';
import type { Context } from '../context/context';
import type { Job } from '../context/jobs';
import { wakeIdleSessions } from '../delivery/wake';
import { sendNotices } from '../notices/send';
import { giveRemoteVerdict, placeRemotely, sortRemotely } from '../turn-check/remote';

export async function runJob(context: Context, job: Job): Promise<void> {
  try {
    if (job.type === 'verdict') await giveRemoteVerdict(context, job);
    else if (job.type === 'place') await placeRemotely(context, job.sessionId);
    else if (job.type === 'sort') await sortRemotely(context);
    else if (job.type === 'notify') await sendNotices(context);
    else await wakeIdleSessions(context);
  } catch (error) {
    logError(context.env, job.type === 'wake' || job.type === 'notify' ? job.type : 'provider', messageOf(error));
  }
}
