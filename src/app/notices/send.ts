import { SERVE_PORT } from '../../../schemas/config';
import { messageOf } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { type Notice, noticesOf, senderOf, type Timing } from '../../domain/notices/plan';
import { parseDuration } from '../../domain/text/duration';
import { redact } from '../../domain/text/secrets';
import { MINUTE, millis } from '../../domain/time';
import { HOSTS } from '../../store/kinds/fleet';
import { Collection } from '../../store/records/collection';
import { logError } from '../../system/error-log';
import { NoticeLedger } from '../../system/notice-ledger';
import { type Notifier, notifiersOf } from '../../system/notifiers';
import type { Context } from '../context/context';
import { publishHealth, topicNameOf } from '../status/publish';
import { fleetStatus } from '../status/status';

/** ntfy allows 60 requests at once. A backlog goes out over the next ticks. */
const MOST_AT_ONCE = 20;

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

async function sendDue(context: Context, notifier: Notifier, ledger: NoticeLedger): Promise<void> {
  const status = fleetStatus(context);
  if (status.storeMissing) return;
  const isOurs = shareOf(context, notifier);
  const isNew = ({ key }: Notice): boolean => !ledger.isAt(key, 'sent') && !ledger.isAt(key, 'done');
  const due = noticesOf(status, timingOf(context), context.now()).filter(
    (notice) => notice.dueAt <= context.now() && isNew(notice),
  );
  const base = context.config.serve.url.replace(/\/$/, '') || `http://127.0.0.1:${SERVE_PORT}`;
  for (const { key } of due.filter((notice) => !isOurs(notice))) ledger.markDone(key);
  for (const notice of due.filter(isOurs).slice(0, MOST_AT_ONCE)) {
    await ledger.alone(notice.key, async () => {
      if (isNew(notice))
        ledger.markSent(
          notice.key,
          await notifier.send({ ...notice, title: redact(notice.title) }, base + notice.path),
        );
    });
  }
}

async function clearAnswered(context: Context, notifier: Notifier, ledger: NoticeLedger): Promise<void> {
  // Read the ledger before the status, or a notice that another process sends in between would seem answered.
  const sent = ledger.keysAt('sent');
  const status = fleetStatus(context);
  // An ask that cannot be read has not been answered.
  if (status.storeMissing || status.unreadable.some(({ file }) => /^(needs|sessions)\//.test(file))) return;
  const unanswered = new Set(noticesOf(status, timingOf(context), context.now()).map(({ key }) => key));
  for (const key of ledger.keysAt('done')) if (!unanswered.has(key)) ledger.forget(key);
  for (const key of sent.filter((each) => !unanswered.has(each)).slice(0, MOST_AT_ONCE)) {
    await ledger.alone(key, async () => {
      if (!ledger.isAt(key, 'sent')) return;
      await notifier.clear(key, ledger.handleOf(key));
      ledger.markDone(key);
    });
  }
}

/** A notifier stops at its first failure, and what it has not sent stays due for the next try. */
async function catchUp(context: Context): Promise<void> {
  for (const notifier of notifiersOf(context.config, context.env)) {
    try {
      const ledger = new NoticeLedger(context.env, `${notifier.name}-${fingerprint(context.store.root)}`);
      await sendDue(context, notifier, ledger);
      await clearAnswered(context, notifier, ledger);
    } catch (error) {
      logError(context.env, 'notify', `${messageOf(error)}; the next tick tries again.`);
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
  await new Promise((resolve) => setTimeout(resolve, soon.reduce((a, b) => Math.max(a, b)) - context.now() + 5));
  await catchUp(context);
}
