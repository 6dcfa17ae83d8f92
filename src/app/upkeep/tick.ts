import type { Session } from '../../../schemas/session';
import { asNeedsError, Refused } from '../../domain/errors';
import { sessionRows } from '../../domain/sessions/rows';
import { reportedAt } from '../../domain/sessions/transitions';
import { millis, WEEK } from '../../domain/time';
import { withLock } from '../../store/files/write';
import { type IndexedNeeds, type LiveNeeds, liveNeeds, watchedNeedFiles } from '../../store/index/needs';
import { RepeatIndex } from '../../store/index/repeats';
import { pruneSessionIndex, restoreSessionIndex } from '../../store/index/session-needs';
import { largeFeeds } from '../../store/index/watch';
import { NEEDS } from '../../store/kinds/all';
import { SESSIONS, sessionName } from '../../store/kinds/sessions';
import { forgetOldStances } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { NeedReader } from '../../store/records/need-reader';
import { update } from '../../store/records/update';
import { tidyRecords } from '../../store/records/upkeep';
import { storeExists } from '../../store/store';
import { logError } from '../../system/state/logs';
import { forgetOldSessions } from '../../system/state/session-folder';
import type { Context } from '../context/context';
import { promptNotices } from '../context/jobs';
import { forgetEndedDialogs } from '../dialogs/show';
import { type Defaults, gapsIn, type PeerGaps, takeDueDefaults } from '../needs/defaults';
import { startCountingDefaults } from '../needs/shown';
import { wakeIdleSessions } from '../outbox/carriers';
import { setWorkspaceState, sharedNames } from '../sessions/hosts';
import { ownSessions } from '../sessions/indexed';
import { forgetReadTurns } from '../status/looks';
import { fleetStatus, gatherSessions, publishHealth } from '../status/status';
import { sortWaits } from '../substates/place';
import { syncStore } from '../sync/sync';
import { publishKey } from '../trust/keys';
import { judgeForgottenTurns } from '../turn-check/verdict';

/** A crashed session never reports its end, so this records it. The record can then expire on every host. */
function endForgottenSessions(context: Context): void {
  const isOld = (session: Session): boolean =>
    session.state !== 'ended' && millis(reportedAt(session)) < context.now() - WEEK;
  const oldIds = new Set(ownSessions(context).flatMap((session) => (isOld(session) ? session.id : [])));
  if (oldIds.size === 0) return;
  const { store } = context;
  const names = sessionRows(gatherSessions(context, { onlyCounts: true }), [], context.now())
    // A wait whose process cannot be seen may still be open.
    .filter(
      ({ id, host, health, mark }) =>
        host === store.host && oldIds.has(id) && health !== 'alive' && mark !== 'needs-you',
    )
    .map(({ host, id }) => sessionName(host, id));
  const { others } = new Collection(store, SESSIONS);
  const end = (session?: Session): Session | undefined =>
    session && isOld(session) ? { ...session, state: 'ended', dialog: undefined, wait: undefined } : undefined;
  // A lock for each, so that no hook waits for them all, and one listing for all.
  for (const name of names) {
    withLock(store, SESSIONS.folder, (locked) => {
      const collection = new Collection(locked, SESSIONS, SESSIONS.folder, others);
      update(collection, name, { by: 'agent', now: context.now(), startsOver: true }, end);
    });
  }
}

/** Looks at the files whose turn has come, for changes that another program has made in place. */
function scan({ store, now }: Context): IndexedNeeds {
  for (const feed of largeFeeds(store)) {
    if (feed.kind === NEEDS) feed.check(watchedNeedFiles(store)());
    feed.takeTurns();
  }
  return liveNeeds(store, now());
}

/** Lists each live need for its session, however it got here, and forgets those long closed. */
function repairSessionIndex({ store, now }: Context, { rows }: LiveNeeds = liveNeeds(store, now())): void {
  restoreSessionIndex(store, rows);
  pruneSessionIndex(store, new Set(rows.flatMap(({ id, firstId }) => [id, firstId ?? id])), now());
}

function tidy(context: Context): void {
  const { store, now } = context;
  startCountingDefaults(context);
  tidyRecords(store, now());
  forgetEndedDialogs(context);
  forgetOldStances(store, now());
  forgetReadTurns(context);
  forgetOldSessions(
    context.env,
    ownSessions(context).map(({ id }) => id),
    now(),
  );
  // So that no `add` has to read what a large sync brought.
  new RepeatIndex(new NeedReader(store), { mustBeWhole: true });
  // After the removal, so that the next sync carries the end to the peers before the record goes.
  endForgottenSessions(context);
}

export interface Ticked {
  steps: { name: string; ok: boolean; error: string | null }[];
  /** The defaults that it took. */
  taken: Defaults['taken'];
  storeMissing?: true;
}

/** Fills in `gaps`, also where it then fails. */
function sync(context: Context, gaps: PeerGaps): void {
  const report = syncStore(context);
  Object.assign(gaps, gapsIn(context, report));
  const failures = report.peers.flatMap(({ error }) => error?.message ?? []);
  if (failures.length > 0) throw new Error(failures.join(' '));
}

/** A host that is about to go, such as a container, says so, or it would be silent for ever. */
export function signOffHost(context: Context): void {
  const { store, now } = context;
  const isAsking = liveNeeds(store, now()).current.some(
    ({ status, pane }) => status === 'open' && pane.host === store.host,
  );
  const { sessions, blindSpots } = fleetStatus(context);
  const isWaiting = sessions.some(({ host, mark }) => host === store.host && mark === 'needs-you');
  if (isAsking || isWaiting) {
    throw new Refused(
      'This host has an open need or a waiting session, so it did not sign off.',
      'Withdraw or answer it.',
    );
  }
  // Once it is stopped, no other host would hear of these.
  if (blindSpots.some(({ cause }) => cause === 'event-lost') || sharedNames(context).includes(store.host)) {
    const message = 'This host has lost an event, or shares its name with another machine, so it did not sign off.';
    throw new Refused(message, '`needs status` gives the mend.');
  }
  setWorkspaceState(context, store.host, 'stopped');
}

/** The minute's upkeep. One failing step does not stop the rest. */
export async function tick(context: Context, { signOff = false } = {}): Promise<Ticked> {
  const ticked: Ticked = { steps: [], taken: [] };
  const step = async <T>(name: string, work: (context: Context) => T): Promise<Awaited<T> | undefined> => {
    try {
      const result = await work(context);
      ticked.steps.push({ name, ok: true, error: null });
      return result;
    } catch (thrown) {
      const { message } = asNeedsError(thrown);
      logError(context.env, 'tick', `${name}: ${message}`);
      ticked.steps.push({ name, ok: false, error: message });
      return undefined;
    }
  };
  // Until a sync has said otherwise, no peer has been reached.
  const gaps: PeerGaps = { unreachable: context.config.peers, unreadable: [] };
  await step('sync', () => sync(context, gaps));
  // Publishing health would create a missing store, and an empty store would then show as all clear.
  if (!storeExists(context.store)) return { ...ticked, storeMissing: true };
  // The later steps share this reading. Should it fail, each makes its own.
  const live = await step('scan', scan);
  await step('health', () => {
    publishHealth(context, live);
    publishKey(context);
  });
  await step('defaults', () => ticked.taken.push(...takeDueDefaults(context, gaps, live).taken));
  await step('verdicts', judgeForgottenTurns);
  await step('sort', sortWaits);
  await step('asks', () => repairSessionIndex(context, live));
  await step('wake', wakeIdleSessions);
  await step('notify', promptNotices);
  await step('tidy', tidy);
  if (signOff) await step('sign-off', signOffHost);
  // Otherwise the health and the defaults would reach the peers a minute late.
  // A host that signs off has no later tick, so it waits for a git remote's push limit.
  if (context.config.peers.length > 0) await step('share', () => syncStore(context, [], { waitsToPush: signOff }));
  return ticked;
}
