import { asNeedsError, Refused } from '../../domain/errors';
import { type LiveNeeds, liveNeeds } from '../../store/index/need-index';
import { storeExists } from '../../store/store';
import { logError } from '../../system/state/logs';
import type { Context } from '../context/context';
import { promptNotices } from '../context/jobs';
import { type Defaults, gapsIn, type PeerGaps, takeDueDefaults } from '../needs/defaults';
import { startCountingDefaults } from '../needs/shown';
import { wakeIdleSessions } from '../outbox/carriers';
import { publishMachine, setWorkspaceState } from '../sessions/hosts';
import { fleetStatus, publishHealth } from '../status/status';
import { sortWaits } from '../substates/place';
import { syncStore } from '../sync/sync';
import { publishKey } from '../trust/keys';
import { judgeForgottenTurns } from '../turn-check/verdict';
import { repairSessionIndex, tidyStore } from './tidy';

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
function signOffHost(context: Context): void {
  const { needs, sessions, snoozed } = fleetStatus(context);
  const isOurs = (host: string): boolean => host === context.store.host;
  if (
    needs.some(({ pane }) => isOurs(pane.host)) ||
    snoozed.some((row) => row.type === 'need' && isOurs(row.pane.host)) ||
    sessions.some(({ host, mark }) => isOurs(host) && mark === 'needs-you')
  ) {
    throw new Refused(
      'This host has an open need or a waiting session, so it did not sign off.',
      'Withdraw or answer it.',
    );
  }
  setWorkspaceState(context, context.store.host, 'stopped');
}

/** The minute's upkeep. One failing step does not stop the rest. */
export async function tick(context: Context, { signOff = false } = {}): Promise<Ticked> {
  const ticked: Ticked = { steps: [], taken: [] };
  const step = async (name: string, work: (context: Context) => unknown): Promise<void> => {
    try {
      await work(context);
      ticked.steps.push({ name, ok: true, error: null });
    } catch (thrown) {
      const { message } = asNeedsError(thrown);
      logError(context.env, 'tick', `${name}: ${message}`);
      ticked.steps.push({ name, ok: false, error: message });
    }
  };
  // Until a sync has said otherwise, no peer has been reached.
  const gaps: PeerGaps = { unreachable: context.config.peers, unreadable: [] };
  await step('sync', () => sync(context, gaps));
  // Publishing health would create a missing store, and an empty store would then show as all clear.
  if (!storeExists(context.store)) return { ...ticked, storeMissing: true };
  // The later steps share this reading. Should it fail, each makes its own.
  let live: LiveNeeds | undefined;
  await step('scan', () => {
    live = liveNeeds(context.store, context.now(), { rollingScan: true });
  });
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
  await step('tidy', () => {
    publishMachine(context);
    startCountingDefaults(context);
    tidyStore(context);
  });
  if (signOff) await step('sign-off', signOffHost);
  // Otherwise the health and the defaults would reach the peers a minute late.
  // A host that signs off has no later tick, so it waits for a git remote's push limit.
  if (context.config.peers.length > 0) await step('share', () => syncStore(context, [], { waitsToPush: signOff }));
  return ticked;
}
