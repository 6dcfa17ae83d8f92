import type { Need } from '../../../schemas/need';
import { describeAsker, isAsker } from '../../domain/caller';
import { isPutOff } from '../../domain/deferral';
import { messageOf, NeedsError, Refused } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { isTakenOver } from '../../domain/needs/amendment';
import { isPastDeadline, type NeedView, rowOf } from '../../domain/needs/view';
import { unansweredComments, untoldComments } from '../../domain/rulings/news';
import { describeDoubted, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { describeNews } from '../../domain/rulings/wording';
import { SECOND } from '../../domain/time';
import { liveNeeds } from '../../store/index/needs';
import { watchRecords } from '../../store/index/watch';
import { NEEDS, RULINGS } from '../../store/kinds/all';
import { idOfFile, NeedReader } from '../../store/records/need-reader';
import { type WaitOptions, waitFor } from '../../system/files/poll';
import type { Context } from '../context/context';
import { withUnreadAtPeers } from '../sync/peer-gaps';
import { syncWhileWaiting } from '../sync/while-waiting';
import { acknowledgementOf, recordAcknowledgement } from './asker';
import { obstacleToDefault, takeDefault, tryPeers } from './defaults';
import { announceForeignDefault, findNeed, type NeedRef } from './find';
import { present } from './show';

export interface WaitForRuling extends WaitOptions {
  /** Also returns, with the need still open, on a comment of the person's that the asker had not been told. */
  comments?: boolean | undefined;
  /** Hands over the outcome. The ruling counts as seen only once this has returned. */
  tell?(outcome: NeedView, text: string): void;
}

/** A record that a sync tool is still writing can be unreadable for a moment, and that must not end a long wait. */
const PATIENCE_MS = 5000;

/** A default that waits for a peer is tried again this often, as each try is a sync. */
const RETRY_MS = 10_000;

/** Why a need that has a ruling, a comment or a past deadline is still waited for; nothing for one that has none. */
function whyStillWaiting(context: Context, found: NeedWithRulings, obstacle: string | undefined): string | undefined {
  const { need } = found;
  const [unread] = found.unreadableRulings;
  if (unread) return `${unread} cannot be read, so no outcome of ${need.id} is final until it can.`;
  const { doubted, release } = needStateOf(found);
  if (doubted[0]) return `${need.id} is open: ${describeDoubted(need, doubted[0])}.`;
  const row = rowOf(found, context.now());
  return row.held || row.disputed || isPutOff(row) || row.awaitsReply || (release && !obstacle)
    ? describeNews(found, present(context, found), row.awaitsReply ? unansweredComments(found) : [])
    : obstacle && `${need.id} is past its deadline, and takes no default for now: ${obstacle}.`;
}

function patiently<T>(attempt: () => T | undefined): () => T | undefined {
  let failingSince: number | undefined;
  return () => {
    try {
      const result = attempt();
      failingSince = undefined;
      return result;
    } catch (error) {
      failingSince ??= performance.now();
      if (performance.now() - failingSince > PATIENCE_MS) throw error;
      return undefined;
    }
  };
}

function handOver(context: Context, found: NeedWithRulings, tell: WaitForRuling['tell']): NeedView {
  const acknowledgement = isAsker(found.need, context.caller) ? acknowledgementOf(context, found) : undefined;
  const view = present(context, { ...found, need: { ...found.need, ...acknowledgement } });
  tell?.(view, describeNews(found, view));
  announceForeignDefault(context, found);
  try {
    if (acknowledgement) recordAcknowledgement(context, found.need, acknowledgement);
  } catch (error) {
    context.warn(`The ruling could not be marked as seen: ${messageOf(error)}`);
  }
  return view;
}

/** Waits until the need is ruled, defaulted or withdrawn. Only the asker's wait acknowledges the ruling. */
export async function waitForNeed(context: Context, ref: NeedRef, options: WaitForRuling = {}): Promise<NeedView> {
  const { need } = findNeed(context, ref);
  // A ruling on another caller's ask must not pass for the answer to this one's.
  const isLost = (current: Need): boolean => isAsker(need, context.caller) && isTakenOver(need, current);
  let said: string | undefined;
  let obstacle: string | undefined;
  let retryAt = 0;
  /** Takes the default once it is due, or notes the obstacle. Gives the need as it then stands. */
  const refresh = (): NeedWithRulings => {
    const found = findNeed(context, need);
    const isDue = needStateOf(found).status === 'open' && isPastDeadline(found.need, context.now());
    const reason = isDue ? obstacleToDefault(context, found) : undefined;
    if (!isDue || reason) obstacle = reason;
    if (!isDue || reason || performance.now() < retryAt) return found;
    obstacle = takeDefault(context, found, tryPeers(context));
    retryAt = performance.now() + RETRY_MS;
    return findNeed(context, need);
  };
  const attempt = patiently(() => {
    const current = withUnreadAtPeers(context, refresh());
    const isWhole = current.unreadableRulings.length === 0;
    if ((isWhole && needStateOf(current).status !== 'open') || isLost(current.need)) return current;
    // If a hook has meanwhile told the comment, this wait must still end. So it goes by what was seen at its start.
    const asBefore = { ...current, need: { ...current.need, seenComments: need.seenComments } };
    if (isWhole && options.comments && untoldComments(asBefore).length > 0) return asBefore;
    // A hold or a comment is not recorded as seen: this may run in the background, where nobody reads it until it ends.
    const reason = whyStillWaiting(context, current, obstacle);
    if (reason && reason !== said) context.warn(reason);
    said = reason;
    return undefined;
  });
  const stopSyncing = syncWhileWaiting(context);
  const found = await waitFor(context.store, [NEEDS.folder, RULINGS.folder], attempt, options).finally(stopSyncing);
  if (found && isLost(found.need)) {
    const message = `Your ask was not answered: ${describeAsker(found.need)} replaced it under the key ${need.key}.`;
    throw new Refused(message, 'Ask again under another key, or under none.');
  }
  if (found) return handOver(context, found, options.tell);
  throw new NeedsError('nothing-yet', `${need.id} has no ruling yet.`, `Wait again with \`needs wait ${need.id}\`.`);
}

/** By id. A row also changes with the time, and with whose word counts. */
function liveRows({ store, now }: Context): Map<string, string> {
  return new Map(liveNeeds(store, now()).current.map((row) => [row.id, fingerprint(row)]));
}

/** Calls `watcher` with each need that any process or sync adds or changes. If it throws, that is only a warning. */
export function watchNeeds(context: Context, watcher: (need: NeedView) => unknown): () => void {
  const { store, warn } = context;
  const told = new Map<string, string>();
  const changed = new Set<string>();
  let rows = liveRows(context);
  let trouble = '';
  let isStopped = false;
  const tell = async (need: NeedView): Promise<unknown> => {
    const print = fingerprint(need);
    if (isStopped || told.get(need.id) === print) return;
    told.set(need.id, print);
    return watcher(need);
  };
  const refresh = (files: readonly string[] = []): void => {
    for (const file of files) if (/^(needs|rulings)\//.test(file)) changed.add(idOfFile(file));
    try {
      const latest = liveRows(context);
      for (const id of [...latest.keys(), ...rows.keys()]) if (latest.get(id) !== rows.get(id)) changed.add(id);
      const needReader = new NeedReader(store);
      for (const found of [...changed].flatMap((id) => needReader.family(id))) {
        tell(present(context, found)).catch((error) => warn(`A watcher of needs threw: ${messageOf(error)}`));
      }
      changed.clear();
      rows = latest;
      trouble = '';
    } catch (error) {
      if (trouble !== messageOf(error)) warn(`The needs cannot be watched just now: ${messageOf(error)}`);
      trouble = messageOf(error);
    }
  };
  const stop = watchRecords(store, refresh);
  const timer = setInterval(refresh, SECOND);
  return () => {
    isStopped = true;
    clearInterval(timer);
    stop();
  };
}
