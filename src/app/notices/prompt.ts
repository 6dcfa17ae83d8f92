import type { Config } from '../../../schemas/config';
import { fingerprint } from '../../domain/hash';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';

function sendsNotices({ notify }: Config): boolean {
  return notify.desktop || notify.ntfy.url !== '';
}

/** Names this host's ntfy topic to the others without giving it away: whoever knows a topic can read it. */
export function topicNameOf({ notify }: Config): string | undefined {
  return notify.ntfy.url ? fingerprint(notify.ntfy.url.replace(/\/$/, ''), 6) : undefined;
}

/** Something has been asked or answered. Another process looks into it, so that a slow server delays no command. */
export function promptNotices(context: Context): void {
  if (sendsNotices(context.config)) startJob(context, { type: 'notify' });
}
