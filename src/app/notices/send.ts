import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../domain/errors';
import { BURST_WINDOW } from '../../domain/notices/pace';
import { batchOf, type Notice, noticesOf, senderOf, type Timing } from '../../domain/notices/plan';
import { tookTheirDefault } from '../../domain/rulings/defaults';
import { parseDuration } from '../../domain/text/duration';
import { MINUTE, millis } from '../../domain/time';
import { HOSTS } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { type Notifier, notifiersOf } from '../../system/network/notifiers';
import { logError } from '../../system/state/logs';
import type { Context } from '../context/context';
import { noteFirstShown } from '../needs/shown';
import { fleetStatus, publishHealth, topicNameOf } from '../status/status';
import { Channel } from './channel';

/** A longer backlog goes out over the next ticks. */
const MOST_AT_ONCE = 20;
/** More than these at once go to ntfy as one message. */
const MOST_APART = 2;

/** One request. It looks at the sent log again, which another process may have changed since it was planned. */
type Step = () => Promise<void>;

function timingOf({ config: { notify } }: Context): Timing {
  return { delay: parseDuration(notify.delay) ?? 0, beforeDefault: parseDuration(notify.beforeDefault) ?? 0 };
}

/** Hosts can share an ntfy topic, and then only one sends each notice. This tells which are ours. */
function shareOf(context: Context, notifier: Notifier): (notice: Notice) => boolean {
  const { store } = context;
  const topic = topicNameOf(context.config);
  if (notifier.name !== 'ntfy' || !topic) return () => true;
  const hosts = new Collection(store, HOSTS).records();
  const own = hosts.find(({ host }) => host === store.host);
  // Without a tick nothing else tells the others that this host sends its own notices.
  if (own?.ntfy !== topic || millis(own.publishedAt) < context.now() - 2 * MINUTE) publishHealth(context);
  const others = hosts.filter((each) => each !== own && each.ntfy === topic);
  return (notice) => senderOf(notice, store.host, others, context.now()) === store.host;
}

function sending(channel: Channel, due: readonly Notice[], defaulted: number): Step {
  const { sentLog } = channel;
  return async () => {
    const fresh = due.filter(({ key }) => sentLog.isNew(key));
    const [first] = fresh;
    if (!first || channel.delay() > 0) return;
    const isBatch = channel.limit !== undefined && fresh.length > (channel.isScarce() ? 1 : MOST_APART);
    const notice = isBatch ? batchOf(fresh) : first;
    // A default is no reason to disturb the person, so it only rides on a notice that goes anyway.
    const rider = defaulted > 0 ? `\n${tookTheirDefault(defaulted)}.` : '';
    const handle = await channel.send({ ...notice, message: notice.message + rider });
    for (const { key } of isBatch ? fresh : [first]) sentLog.markSent(key, handle);
  };
}

function clearing(channel: Channel, answered: readonly string[]): Step {
  const { sentLog } = channel;
  return async () => {
    for (const key of answered.filter((each) => sentLog.isAt(each, 'sent'))) {
      if (channel.isPaused()) return;
      const handle = sentLog.handleOf(key);
      // The notices of a batch share a handle, and the last of them to be answered clears it.
      const isShared =
        handle !== '' && sentLog.keysAt('sent').some((other) => other !== key && sentLog.handleOf(other) === handle);
      const isCleared = !isShared && !channel.isScarce();
      if (isCleared) await channel.clear(key, handle);
      sentLog.markDone(key);
      if (isCleared) return;
    }
  };
}

/** The next request, notices before clears; or how long until a notice that has to wait may go. */
function nextStep(context: Context, channel: Channel): Step | number {
  const { sentLog } = channel;
  // Read the sent log before the status, or a notice that another process sends in between would seem answered.
  const sent = sentLog.keysAt('sent');
  const status = fleetStatus(context);
  if (status.storeMissing) return 0;
  const isOurs = shareOf(context, channel.notifier);
  const open = noticesOf(status, timingOf(context), context.now());
  const due = open.filter(({ key, dueAt }) => dueAt <= context.now() && sentLog.isNew(key));
  for (const { key } of due.filter((notice) => !isOurs(notice))) sentLog.markDone(key);
  const ours = due.filter(isOurs);
  const delay = ours.length > 0 ? channel.delay() : 0;
  if (ours.length > 0) noteFirstShown(context, status.needs);
  if (ours.length > 0 && delay === 0) return sending(channel, ours, status.defaulted.length);
  // An ask that cannot be read has not been answered.
  if (channel.isPaused() || status.unreadable.some(({ file }) => /^(needs|sessions)\//.test(file))) return delay;
  const unanswered = new Set(open.map(({ key }) => key));
  sentLog.forgetAllBut(unanswered);
  const answered = sent.filter((key) => !unanswered.has(key));
  return answered.length > 0 ? clearing(channel, answered) : delay;
}

/** One process sends at a time. It plans again after each request, so a second process can leave the work to it. */
async function drain(context: Context, channel: Channel): Promise<void> {
  for (let steps = 0; steps < MOST_AT_ONCE; steps++) {
    const step = nextStep(context, channel);
    if (typeof step === 'number') {
      if (step <= 0 || step > BURST_WINDOW) return;
      await sleep(step + 5);
      continue;
    }
    const release = channel.sentLog.claimSending();
    if (!release) return;
    await step().finally(release);
  }
}

/** A notifier stops at its first failure, and what it has not sent stays due for the next try. */
async function catchUp(context: Context): Promise<void> {
  for (const notifier of notifiersOf(context.config, context.env)) {
    try {
      await drain(context, new Channel(context, notifier));
    } catch (error) {
      logError(context.env, 'notify', `${messageOf(error)}; a later tick tries again.`);
    }
  }
}

/** Sends what is due and clears what is answered; then stays for the asks that are still within their delay. */
export async function sendNotices(context: Context): Promise<void> {
  const timing = timingOf(context);
  const start = context.now();
  const times = noticesOf(fleetStatus(context), timing, start).map(({ dueAt }) => dueAt);
  const soon = times.filter((dueAt) => dueAt > start && dueAt <= start + Math.min(timing.delay, MINUTE));
  await catchUp(context);
  if (soon.length === 0) return;
  // Each ask starts a process of its own, so this one stays for the newest alone.
  await sleep(soon.reduce((a, b) => Math.max(a, b)) - context.now() + 5);
  await catchUp(context);
}
